// Scans, with the same bits on every space. They keep the operands in order, so a reducer need only
// be associative. Each is queued on its output's space, allocates a value for every 256 elements,
// and doesn't wait. The output may be `x`. On `Cuda`, all but `Sum`, `Min` and `Max` of a vector of
// numbers need nvcc. Sizes that disagree throw DimensionError.
#pragma once

#include <weft/dense/detail/folds.hpp>
#include <weft/dense/sequence.hpp>
#include <weft/primitives/reducers.hpp>

namespace weft {
inline namespace WEFT_DETAIL_COMPILER {

/// out[i] = the reduction of x[0] to x[i].
template <Source X, Reducer R, VectorLike Out>
void inclusive_scan(const X& x, const R& reducer, Out&& out) {
  detail::scan("inclusive_scan", true, detail::input(x), reducer, detail::output(out));
}

/// out[i] = the reduction of x[0] to x[i - 1], so out[0] is the identity.
template <Source X, Reducer R, VectorLike Out>
void exclusive_scan(const X& x, const R& reducer, Out&& out) {
  detail::scan("exclusive_scan", false, detail::input(x), reducer, detail::output(out));
}

/// Inclusive and exclusive prefix sums, in the output's type.
template <Source X, VectorLike Out>
void inclusive_scan(const X& x, Out&& out) {
  weft::inclusive_scan(x, Sum<detail::ValueOf<Out>>{}, out);
}
template <Source X, VectorLike Out>
void exclusive_scan(const X& x, Out&& out) {
  weft::exclusive_scan(x, Sum<detail::ValueOf<Out>>{}, out);
}

}  // namespace WEFT_DETAIL_COMPILER
}  // namespace weft
