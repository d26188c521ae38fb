// The order of weft/primitives/order.hpp, in pieces that one thread of any device can take.
#pragma once

#include <cstdint>

#include <weft/detail/slot.hpp>
#include <weft/impl/serial/primitives/loops.hpp>
#include <weft/macros.hpp>
#include <weft/primitives/order.hpp>
#include <weft/primitives/reducers.hpp>

namespace weft::detail::portable {

/// Joins `part(0)` up to `part(count)`, at least one and fewer than `2^Depth`, as a binary tree. It
/// uses a stack in place of recursion, with one finished subtree for each set bit in the count
/// so far.
WEFT_DETAIL_CALLS_FUNCTOR
template <int Depth, Reducer R, class Part>
WEFT_HOST_DEVICE typename R::value_type tree(std::int64_t count, const R& reducer,
                                             const Part& part) {
  Slot<typename R::value_type> waiting[Depth];
  int top = 0;
  for (std::int64_t i = 0; i < count; ++i) {
    typename R::value_type subtree = part(i);
    for (std::int64_t bits = i; top > 0 && (bits % 2 == 1 || i + 1 == count); bits /= 2)
      subtree = reducer(waiting[--top].value, subtree);
    waiting[top++].value = subtree;
  }
  return waiting[0].value;
}

// Values of `Depth` for a tree over one leaf's lanes, and for one over any number of leaves.
inline constexpr int lane_depth = 6;
inline constexpr int max_tree_depth = 40;

/// A leaf of `count` terms from `first`. Calling it gives one lane's sum.
template <Reducer R, class Term>
struct Leaf {
  const R& reducer;
  const Term& term;
  std::int64_t first;
  int count;

  WEFT_DETAIL_CALLS_FUNCTOR
  WEFT_HOST_DEVICE typename R::value_type operator()(std::int64_t lane) const {
    typename R::value_type sum = reducer.identity();
    for (int step = 0; step < lane_steps; ++step) {
      const int position = leaf_position<R>(static_cast<int>(lane), step);
      if (position < count) sum = reducer(sum, term(first + position));
    }
    return sum;
  }

  [[nodiscard]] WEFT_HOST_DEVICE typename R::value_type join() const {
    return tree<lane_depth>(lanes_used<R>(count), reducer, *this);
  }
};

/// The leaves of the terms from `begin` up to `end`. Calling it gives one leaf's sum.
template <Reducer R, class Term>
struct Leaves {
  const R& reducer;
  const Term& term;
  std::int64_t begin;
  std::int64_t end;

  [[nodiscard]] WEFT_HOST_DEVICE Leaf<R, Term> at(std::int64_t leaf) const {
    const std::int64_t first = begin + leaf * leaf_size;
    return {reducer, term, first, leaf_length(end - first)};
  }
  WEFT_HOST_DEVICE typename R::value_type operator()(std::int64_t leaf) const {
    return at(leaf).join();
  }
};

/// A whole reduction, by one thread.
template <Reducer R, class Term>
WEFT_HOST_DEVICE typename R::value_type reduce(std::int64_t begin, std::int64_t end,
                                               const R& reducer, const Term& term) {
  if (end - begin <= short_length) return serial::left_to_right(begin, end, reducer, term);
  return tree<max_tree_depth>(div_up(end - begin, leaf_size), reducer,
                              Leaves<R, Term>{reducer, term, begin, end});
}

}  // namespace weft::detail::portable
