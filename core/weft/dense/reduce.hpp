// Reductions by any reducer, with the same bits on every space. Each runs on its first input's
// space, in one launch. The form that returns a value waits for it, and the form that takes a
// `Scalar` last doesn't. On `Cuda`, a functor needs nvcc, as does any reducer but `Sum`,
// `Product`, `Min`, `Max`, `MinMax`, `ArgMin` and `ArgMax` of the elements' own type.
#pragma once

#include <cstdint>

#include <weft/dense/detail/apply.hpp>
#include <weft/dense/detail/coefficient.hpp>
#include <weft/dense/detail/folds.hpp>
#include <weft/dense/reducer_adaptors.hpp>
#include <weft/dense/scalar.hpp>
#include <weft/dense/sequence.hpp>
#include <weft/primitives/reducers.hpp>
#include <weft/space/detail/await.hpp>

namespace weft {
inline namespace WEFT_DETAIL_COMPILER {

/// Reduces the elements of `x` with `reducer`.
template <Source X, Reducer R>
[[nodiscard]] typename R::value_type reduce(const X& x, const R& reducer) {
  using V = typename R::value_type;
  return detail::await<V>(
      x.space(), [&](V* result) { detail::fold("reduce", detail::input(x), reducer, result); });
}
template <Source X, Reducer R, ScalarLike S>
void reduce(const X& x, const R& reducer, S&& result) {
  detail::fold("reduce", detail::input(x), reducer,
               detail::result_pointer<typename R::value_type>("reduce", result, x.space()));
}

/// Reduces `f(i)` over each `i` in `[0, n)`. `f` is called exactly once for each.
template <ExecutionSpace Space, Reducer R, class F, ScalarLike... S>
  requires(sizeof...(S) <= 1)
[[nodiscard]] auto transform_reduce(Space space, std::int64_t n, const R& reducer, F f,
                                    S&&... result) {
  return weft::reduce(weft::sequence(space, n, f), reducer, result...);
}

/// Reduces `f(x[i])`.
template <VectorLike X, Reducer R, class F, ScalarLike... S>
  requires(sizeof...(S) <= 1)
[[nodiscard]] auto transform_reduce(const X& x, const R& reducer, F f, S&&... result) {
  return weft::transform_reduce(x.space(), x.size(), reducer, detail::apply(f, detail::input(x)),
                                result...);
}

/// Reduces `f(x[i], y[i])`. Throws DimensionError if the sizes disagree.
template <VectorLike X, VectorLike Y, Reducer R, class F, ScalarLike... S>
  requires(sizeof...(S) <= 1)
[[nodiscard]] auto transform_reduce(const X& x, const Y& y, const R& reducer, F f, S&&... result) {
  detail::check_conform("transform_reduce", "x", x.view(), "y", y.view());
  return weft::transform_reduce(x.space(), x.size(), reducer,
                                detail::apply(f, detail::input(x), detail::input(y)), result...);
}

}  // namespace WEFT_DETAIL_COMPILER
}  // namespace weft
