// The primitives, built on a parallel loop alone. A space supplies `ParallelFor`, `ErrorWatch`, and
// a `Memory` that also has `Scratch` and `PinnedResult`. No primitive waits, and none needs its
// threads to synchronise.
#pragma once

#include <cstddef>
#include <cstdint>

#include <weft/detail/search.hpp>
#include <weft/impl/portable/primitives/order.hpp>
#include <weft/primitives/backend.hpp>
#include <weft/primitives/guard_offsets.hpp>

namespace weft::detail {

/// `run(name, space, n, body)` queues `body(i)` for each `i` below `n`, which is positive.
template <class Space>
struct ParallelFor;

namespace portable {

/// Values that pass between the loops of one call.
template <class V, class Space>
class Scratch {
 public:
  Scratch(const char* op, Space space, std::int64_t count)
      : lease_(space, checked_bytes(op, count, sizeof(V))) {}
  [[nodiscard]] V* data() const { return static_cast<V*>(lease_.data()); }

 private:
  typename Memory<Space>::Scratch lease_;
};

template <class Term, class Store>
struct Map {
  Term term;
  Store store;

  WEFT_DETAIL_CALLS_FUNCTOR
  WEFT_HOST_DEVICE void operator()(std::int64_t i) const { store(i, term(i)); }
};

template <class Finish>
struct FinishAsStore {
  Finish finish;

  WEFT_DETAIL_CALLS_FUNCTOR
  template <class V>
  WEFT_HOST_DEVICE void operator()(std::int64_t /*i*/, const V& value) const {
    finish(value);
  }
};

/// The sum of lane `i` of a long reduction, or the whole of a short one. Neighbouring lanes read
/// neighbouring terms.
template <Reducer R, class Term>
struct LaneOf {
  R reducer;
  Term term;
  std::int64_t n;

  WEFT_HOST_DEVICE typename R::value_type operator()(std::int64_t i) const {
    if (n <= short_length) return serial::left_to_right(0, n, reducer, term);
    return Leaves<R, Term>{reducer, term, 0, n}.at(i / lanes)(i % lanes);
  }
};

/// Reduces the `i`th group of 32 values, as a tree.
template <Reducer R>
struct Subtree {
  R reducer;
  const typename R::value_type* values;
  std::int64_t count;

  WEFT_HOST_DEVICE typename R::value_type operator()(std::int64_t i) const {
    return tree<lane_depth>(min(count - i * lanes, lanes), reducer, ReadFrom{values + i * lanes});
  }
};

/// Reduces the leaves of the long segments, with a thread for each window of `short_length` values.
/// Of the leaves that start in a window, at most one is longer than the window, and at most one is
/// a shorter last leaf. So two slots for each window hold all the results.
template <Segments S, Reducer R, class Term>
struct LongLeaves {
  using V = typename R::value_type;

  S segments;
  R reducer;
  Term term;
  V* slots;

  /// The results of a segment's leaves.
  struct Stored {
    V* slots;
    std::int64_t begin;
    std::int64_t end;

    WEFT_HOST_DEVICE V& operator()(std::int64_t leaf) const {
      const std::int64_t first = begin + leaf * leaf_size;
      return slots[first / short_length * 2 + (end - first > short_length ? 1 : 0)];
    }
  };

  struct EndsAfter {
    const S& segments;
    std::int64_t value;
    WEFT_HOST_DEVICE bool operator()(std::int64_t s) const { return segments.start(s + 1) > value; }
  };

  /// The segment of a short last leaf contains the window's first value, and the segment of a
  /// longer leaf contains its last. So the short segments between them can be skipped.
  WEFT_HOST_DEVICE void operator()(std::int64_t window) const {
    const std::int64_t first = window * short_length;
    const std::int64_t last = first + short_length - 1;
    std::int64_t s = partition_point(segments.count, EndsAfter{segments, first});
    for (; s < segments.count && segments.start(s) <= last; ++s) {
      const std::int64_t begin = segments.start(s), end = segments.start(s + 1);
      if (end - begin <= short_length) {
        s = max(s, partition_point(segments.count, EndsAfter{segments, last}) - 1);
        continue;
      }
      const std::int64_t leaf = div_up(max<std::int64_t>(first - begin, 0), leaf_size);
      if (begin + leaf * leaf_size > min(last, end - 1)) continue;
      Stored{slots, begin, end}(leaf) = Leaves<R, Term>{reducer, term, begin, end}(leaf);
    }
  }
};

template <Segments S, Reducer R, class Term>
struct SegmentOf {
  LongLeaves<S, R, Term> all;

  WEFT_HOST_DEVICE typename R::value_type operator()(std::int64_t s) const {
    const std::int64_t begin = all.segments.start(s), end = all.segments.start(s + 1);
    if (end - begin <= short_length)
      return serial::left_to_right(begin, end, all.reducer, all.term);
    return tree<max_tree_depth>(div_up(end - begin, leaf_size), all.reducer,
                                typename LongLeaves<S, R, Term>::Stored{all.slots, begin, end});
  }
};

template <Reducer R, class Term, class V, class Store>
struct ScanLeaf {
  std::int64_t n;
  R reducer;
  Term term;
  ScanPass<V> pass;
  Store store;

  WEFT_HOST_DEVICE void operator()(std::int64_t leaf) const {
    serial::scan_leaves<R, const Term&, V, const Store&>(leaf, leaf + 1, n, reducer, term, pass,
                                                         store);
  }
};

}  // namespace portable

template <PortableSpace Space>
struct Backend<Space> : DeviceBackend<Space> {
  static void copy_bytes(Space space, const void* from, void* to, std::size_t bytes) {
    Memory<Space>::template copy<Space, Space>(space, from, to, bytes);
  }

  template <class Body>
  static void for_each(const char* name, Space space, std::int64_t n, const Body& body,
                       std::int64_t /*grain*/ = 1) {
    if (n > 0) ParallelFor<Space>::run(name, space, n, body);
  }

  template <class V, class Term, class Store>
  static void map(const char* name, Space space, std::int64_t n, Term term, Store store) {
    for_each(name, space, n, portable::Map<Term, Store>{term, store});
  }

  template <Reducer R, class Term, class Finish>
  static void reduce(const char* name, Space space, std::int64_t n, R reducer, Term term,
                     Finish finish) {
    using V = typename R::value_type;
    std::int64_t count = 1;
    if (n > short_length) {
      const std::int64_t before_last = (n - 1) / leaf_size;
      count = before_last * lanes + lanes_used<R>(leaf_length(n - before_last * leaf_size));
    }
    const portable::Scratch<V, Space> scratch(name, space, count + count / 8 + 1);
    V* level = scratch.data();
    map<V>(name, space, count, portable::LaneOf<R, Term>{reducer, term, n}, WriteTo{level});
    for (; count > lanes; level += count, count = div_up(count, lanes)) {
      map<V>(name, space, div_up(count, lanes), portable::Subtree<R>{reducer, level, count},
             WriteTo{level + count});
    }
    map<V>(name, space, 1, portable::Subtree<R>{reducer, level, count},
           portable::FinishAsStore<Finish>{finish});
  }

  template <Segments S, Reducer R, class Term, class Store>
  static void reduce_segments(const char* name, Space space, S segments, R reducer, Term term,
                              Store store) {
    using V = typename R::value_type;
    const std::int64_t windows =
        segments.values > short_length ? div_up(segments.values, short_length) : 0;
    const portable::Scratch<V, Space> slots(name, space, 2 * windows);
    const portable::Scratch<int, Space> invalid_flag(name, space, needs_guard(segments) ? 1 : 0);
    guard_offsets(name, space, segments, invalid_flag.data());
    const portable::LongLeaves<S, R, Term> leaves{segments, reducer, term, slots.data()};
    for_each(name, space, windows, leaves);
    map<V>(name, space, segments.count, portable::SegmentOf<S, R, Term>{leaves}, store);
  }

  template <Reducer R, class Term, class V, class Store>
  static void scan_leaves(const char* name, Space space, std::int64_t n, R reducer, Term term,
                          ScanPass<V> pass, Store store) {
    for_each(name, space, div_up(n, leaf_size),
             portable::ScanLeaf<R, Term, V, Store>{n, reducer, term, pass, store});
  }
};

}  // namespace weft::detail
