// The small projected problems, which the host solves for every space. The batched calls give them
// the same bits everywhere.
#pragma once

#include <cstdint>
#include <span>

#include <weft/dense/array.hpp>
#include <weft/dense/vector.hpp>
#include <weft/space/serial.hpp>

namespace weft::detail::eigen {

template <class T>
using Small = DenseMatrix<T, Serial>;

enum class Flaw : std::uint8_t { none, not_finite, mass_not_definite };

/// Weights C with C' G C = I for a Gram matrix G, by its eigenpairs (SVQB, of Stathopoulos and Wu).
/// Directions that are lost in rounding get no column. If G `should_be_identity`, so is any that
/// has shrunk much.
template <class T>
[[nodiscard]] Small<T> orthonormal_weights(Small<T> G, bool should_be_identity, Flaw& flaw);

/// Whether H is Hermitian, up to a generous allowance for rounding.
template <class T>
[[nodiscard]] bool is_hermitian(const Small<T>& H);

template <class T>
struct RitzPairs {
  Vector<RealOf<T>, Serial> values;  // from the wanted end on, and NaN if H isn't finite
  Small<T> vectors;
};

template <class T>
[[nodiscard]] RitzPairs<T> ritz_pairs(Small<T> H, bool largest);

/// The weights of the next basis: the first `block` Ritz vectors, and then orthonormal directions
/// that span the steps which the `active` ones took (Hetmaniuk and Lehoucq, 2006).
template <class T>
[[nodiscard]] Small<T> next_weights(const Small<T>& ritz_vectors, std::int64_t block,
                                    std::span<const std::int64_t> active);

}  // namespace weft::detail::eigen
