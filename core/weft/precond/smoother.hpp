// A smoother improves a given x for A x = b, and damps the rough part of its error fastest:
//
//   S.smooth(A, b, x, options)
//
// `A` is the matrix that `S` was made from, in any format, or an `Operator` that multiplies by it.
// It comes with each call, so a smoother shares it with the rest of its multigrid level. An
// `Operator` may get x itself, so x must then be contiguous.
//
// The work is queued on x's space. The first call that multiplies by A may allocate a vector and
// wait, and the object serves one thread and stream at a time. Sizes that disagree throw
// DimensionError, and an x that overlaps b or an option out of range ArgumentError.
#pragma once

#include <cstdint>
#include <optional>

#include <weft/dense/vector_view.hpp>
#include <weft/sparse/csr_view.hpp>

namespace weft {

struct SmoothOptions {
  std::int64_t sweeps = 1;
  /// Starts from x = 0 without reading x, which saves a product.
  bool from_zero = false;
  /// The factor on each correction to x. Each smoother has its own default.
  std::optional<double> damping = {};
};

template <class S, class T = typename S::value_type, class Space = typename S::space_type>
concept Smoother = requires(S& smoother, CsrView<const T, Space> A, VectorView<const T, Space> b,
                            VectorView<T, Space> x, SmoothOptions options) {
  smoother.smooth(A, b, x, options);
  smoother.update_values(A);
};

}  // namespace weft
