#include <weft/impl/generic/eigen/projected.hpp>

#include <algorithm>
#include <cmath>
#include <utility>

#include <weft/batched/factorisations.hpp>
#include <weft/batched/tall.hpp>
#include <weft/dense/array_ops.hpp>
#include <weft/dense/elementwise.hpp>
#include <weft/dense/reductions.hpp>
#include <weft/detail/arithmetic.hpp>

namespace weft::detail::eigen {

template <class T>
RitzPairs<T> ritz_pairs(Small<T> H, bool largest) {
  using R = RealOf<T>;
  const std::int64_t n = H.rows();
  const R half = largest ? R{-0.5} : R{0.5};
  for (std::int64_t i = 0; i < n; ++i) {
    for (std::int64_t j = 0; j <= i; ++j)
      H(i, j) = add(mul(half, H(i, j)), mul(half, conjugated(H(j, i))));
  }
  Vector<R, Serial> values(Serial{}, n);
  Vector<int, Serial> status(Serial{}, 1);
  const ArrayView<T, 3, Serial> one(Serial{}, H.data(), {1, n, n});
  batched_eigh(one, ArrayView<R, 2, Serial>(Serial{}, values.data(), {1, n}), one, status);
  if (largest) scale(-1, values);
  return {std::move(values), std::move(H)};
}

template <class T>
Small<T> orthonormal_weights(Small<T> G, bool should_be_identity, Flaw& flaw) {
  using R = RealOf<T>;
  const std::int64_t n = G.rows();
  Vector<R, Serial> scales(Serial{}, n);
  for (std::int64_t j = 0; j < n; ++j) {
    const R square = modulus(G(j, j));
    scales[j] = should_be_identity ? 1 : square > 0 ? 1 / std::sqrt(square) : 0;
  }
  for (std::int64_t e = 0; e < n * n; ++e)
    G(e / n, e % n) = mul(scales[e / n], mul(scales[e % n], G(e / n, e % n)));
  if (!is_finite(norm2(G.flat()))) {
    flaw = Flaw::not_finite;
  } else if (!is_hermitian(G)) {
    flaw = Flaw::mass_not_definite;
  }
  const auto [squares, directions] = ritz_pairs(std::move(G), true);
  if (squares[n - 1] < -1 / R{128}) flaw = Flaw::mass_not_definite;

  const R least = should_be_identity ? 1 / R{128} : 4 * epsilon<R> * squares[0];
  const auto kept = std::ranges::count_if(squares, [&](R square) { return square > least; });
  Small<T> weights(Serial{}, {n, kept});
  for (std::int64_t j = 0; j < kept; ++j) {
    for (std::int64_t i = 0; i < n; ++i)
      weights(i, j) = mul(scales[i] / std::sqrt(squares[j]), directions(i, j));
  }
  return weights;
}

template <class T>
bool is_hermitian(const Small<T>& H) {
  const double allowed = 8 * std::sqrt(double{epsilon<RealOf<T>>}) * norm_inf(H.flat());
  for (std::int64_t i = 0; i < H.rows(); ++i) {
    for (std::int64_t j = 0; j <= i; ++j) {
      if (modulus(sub(H(i, j), conjugated(H(j, i)))) > allowed) return false;
    }
  }
  return true;
}

template <class T>
Small<T> next_weights(const Small<T>& ritz_vectors, std::int64_t block,
                      std::span<const std::int64_t> active) {
  const auto Z = ritz_vectors.view();
  const std::int64_t n = Z.rows(), others = n - block, steps = std::min(others, std::ssize(active));
  // The span of the steps and the new vectors holds the old ones. So a step is the part of an old
  // vector along the other Ritz vectors.
  Small<T> parts(Serial{}, {others, steps}), weights(Serial{}, {n, block + steps});
  for (std::int64_t i = 0; i < others; ++i) {
    for (std::int64_t j = 0; j < steps; ++j)
      parts(i, j) = conjugated(Z(active[static_cast<std::size_t>(j)], block + i));
  }
  orthonormalise(parts);
  copy(Z.slice(all, Slice{0, block}), weights.view().slice(all, Slice{0, block}));
  linear_combinations(Z.slice(all, Slice{block, others}), parts,
                      weights.view().slice(all, Slice{block, steps}));
  return weights;
}

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type
#define WEFT_PROJECTED(T)                                       \
  template RitzPairs<T> ritz_pairs(Small<T>, bool);             \
  template Small<T> orthonormal_weights(Small<T>, bool, Flaw&); \
  template bool is_hermitian(const Small<T>&);                  \
  template Small<T> next_weights(const Small<T>&, std::int64_t, std::span<const std::int64_t>)
// NOLINTEND(bugprone-macro-parentheses)
WEFT_PROJECTED(float);
WEFT_PROJECTED(double);
WEFT_PROJECTED(Complex<float>);
WEFT_PROJECTED(Complex<double>);
#undef WEFT_PROJECTED

}  // namespace weft::detail::eigen
