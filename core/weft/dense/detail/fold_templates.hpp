// Reductions and scans of any source by any reducer.
#pragma once

#include <cstdint>

#include <weft/dense/vector_view.hpp>
#include <weft/primitives/backend.hpp>
#include <weft/primitives/order.hpp>
#include <weft/primitives/reducers.hpp>
#include <weft/primitives/segments.hpp>
#include <weft/space/detail/buffer.hpp>

namespace weft::detail {

/// The term that converts each element of `x` to the reducer's `value_type`: see `lift`.
template <Reducer R, class X>
struct Lifted {
  R reducer;
  X x;
  WEFT_HOST_DEVICE typename R::value_type operator()(std::int64_t i) const {
    return lift(reducer, x[i], i);
  }
};

template <class X, Reducer R>
void generic_reduce(const char* op, const X& x, const R& reducer, typename R::value_type* result) {
  Backend<SpaceOf<X>>::reduce(op, x.space(), x.size(), reducer, Lifted<R, X>{reducer, x},
                              StoreTo<typename R::value_type>{result});
}

template <class X, Reducer R, class Out>
void generic_reduce_segments(const char* op, const AnySegments& segments, const X& x,
                             const R& reducer, Out out) {
  Backend<SpaceOf<Out>>::reduce_segments(op, out.space(), segments, reducer,
                                         Lifted<R, X>{reducer, x}, WriteTo{out});
}

/// A reduce-then-scan: totals each leaf, scans the totals recursively, and then scans inside each
/// leaf from its carry.
template <class X, Reducer R, class Out>
void generic_scan(const char* op, bool inclusive, const X& x, const R& reducer, Out out) {
  using V = typename R::value_type;
  using Space = SpaceOf<Out>;
  const Space space = out.space();
  const std::int64_t n = out.size();
  const Lifted<R, X> term{reducer, x};
  const std::int64_t leaves = n > leaf_size ? div_up(n, leaf_size) : 0;
  const Buffer<V, Space> carries(op, space, leaves);
  if (leaves > 0) {
    const VectorView<V, Space> totals(Unchecked{}, space, carries.data(), leaves, 1);
    Backend<Space>::scan_leaves(op, space, n, reducer, term, ScanPass<V>{carries.data()},
                                WriteTo{out});
    generic_scan(op, false, VectorView<const V, Space>(totals), for_lifted(reducer), totals);
  }
  Backend<Space>::scan_leaves(op, space, n, reducer, term,
                              ScanPass<V>{nullptr, carries.data(), inclusive}, WriteTo{out});
}

}  // namespace weft::detail
