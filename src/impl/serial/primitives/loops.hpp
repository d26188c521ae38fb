// The primitives over one range, as plain loops. This is order.hpp in its simplest form.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include <weft/detail/slot.hpp>
#include <weft/macros.hpp>
#include <weft/primitives/order.hpp>
#include <weft/primitives/reducers.hpp>
#include <weft/primitives/segments.hpp>

namespace weft::detail::serial {

// Functors are taken by value, so that the compiler knows that no store changes them.
template <class Term, class Store>
void map(std::int64_t begin, std::int64_t end, Term term, Store store) {
  WEFT_DETAIL_INDEPENDENT_ITERATIONS
  for (std::int64_t i = begin; i < end; ++i) store(i, term(i));
}

WEFT_DETAIL_CALLS_FUNCTOR
template <Reducer R, class Term>
WEFT_HOST_DEVICE typename R::value_type left_to_right(std::int64_t begin, std::int64_t end,
                                                      const R& reducer, const Term& term) {
  typename R::value_type total = reducer.identity();
  for (std::int64_t i = begin; i < end; ++i) total = reducer(total, term(i));
  return total;
}

/// Joins `part(begin)` up to `part(end)` as a binary tree, neighbours first. It is `noinline`, as
/// recursive inlining would duplicate the code of `part` many times.
template <Reducer R, class Part>
[[gnu::noinline]] typename R::value_type tree(std::int64_t begin, std::int64_t end,
                                              const R& reducer, const Part& part) {
  if (end - begin == 1) return part(begin);
  const auto half = std::bit_floor(static_cast<std::uint64_t>(end - begin - 1));
  const std::int64_t middle = begin + static_cast<std::int64_t>(half);
  const typename R::value_type left = tree(begin, middle, reducer, part);
  return reducer(left, tree(middle, end, reducer, part));
}

/// `tree` over `Count` values, unrolled.
template <int Count, Reducer R, class V>
[[gnu::always_inline]] inline V unrolled_tree(const Slot<V>* values, const R& reducer) {
  if constexpr (Count == 1) {
    return values->value;
  } else {
    const V left = unrolled_tree<Count / 2>(values, reducer);
    return reducer(left, unrolled_tree<Count / 2>(values + Count / 2, reducer));
  }
}

/// `tree` over the first `used` lanes, which it overwrites. It is compiled once for each reducer,
/// whatever the term.
template <Reducer R, class V>
[[gnu::noinline]] V join_lanes(Slot<V>* sums, int used, const R& reducer) {
  if (used == lanes) return unrolled_tree<lanes>(sums, reducer);
  for (int gap = 1; gap < used; gap *= 2) {
    for (int lane = 0; lane + gap < used; lane += 2 * gap)
      sums[lane].value = reducer(sums[lane].value, sums[lane + gap].value);
  }
  return sums->value;
}

/// Reduces one leaf: the `count` terms from `begin`.
template <Reducer R, class Term>
[[gnu::flatten]] typename R::value_type leaf(std::int64_t begin, int count, R reducer, Term term) {
  std::array<Slot<typename R::value_type>, lanes> storage;
  auto* sums = storage.data();
  for (int lane = 0; lane < lanes; ++lane) sums[lane].value = reducer.identity();
  const auto take = [&](int lane, int position) {
    sums[lane].value = reducer(sums[lane].value, term(begin + position));
  };
  if constexpr (KeepsOrder<R>) {
    for (int position = 0; position < count; ++position) take(position / lane_steps, position);
  } else {
    int first = 0;
    for (; first + lanes <= count; first += lanes) {
      WEFT_DETAIL_INDEPENDENT_ITERATIONS
      for (int lane = 0; lane < lanes; ++lane) take(lane, first + lane);
    }
    for (int lane = 0; first + lane < count; ++lane) take(lane, first + lane);
  }
  return join_lanes(sums, lanes_used<R>(count), reducer);
}

/// The tree over the leaves of a range that isn't empty.
template <Reducer R, class Term>
typename R::value_type leaves(std::int64_t begin, std::int64_t end, const R& reducer,
                              const Term& term) {
  return tree(0, div_up(end - begin, leaf_size), reducer, [&](std::int64_t index) {
    const std::int64_t first = begin + index * leaf_size;
    return leaf(first, leaf_length(end - first), reducer, term);
  });
}

/// A term that is written for one reducer may supply its own kernel, as a member `leaves`.
template <Reducer R, class Term>
  requires requires(const Term term) { term.leaves(0, 1); }
typename R::value_type leaves(std::int64_t begin, std::int64_t end, const R& /*reducer*/,
                              const Term& term) {
  return term.leaves(begin, end);
}

template <Reducer R, class Term>
typename R::value_type reduce(std::int64_t begin, std::int64_t end, const R& reducer,
                              const Term& term) {
  if (end - begin <= short_length) return left_to_right(begin, end, reducer, term);
  // Passing copies keeps the functors' addresses from escaping, so they can stay in registers.
  return leaves(begin, end, R(reducer), Term(term));
}

template <Segments S, Reducer R, class Term, class Store>
void reduce_segments(std::int64_t begin, std::int64_t end, S segments, R reducer, Term term,
                     Store store) {
  // A term that is written for one reducer may supply its own loop.
  if constexpr (requires { term.reduce_segments(begin, end, segments, store); }) {
    term.reduce_segments(begin, end, segments, store);
  } else {
    for (std::int64_t s = begin; s < end; ++s) {
      store(s, reduce(segments.start(s), segments.start(s + 1), reducer, term));
    }
  }
}

/// Scans the leaves from `begin` up to `end` of `n` values.
WEFT_DETAIL_CALLS_FUNCTOR
template <Reducer R, class Term, class V, class Store>
WEFT_HOST_DEVICE void scan_leaves(std::int64_t begin, std::int64_t end, std::int64_t n, R reducer,
                                  Term term, ScanPass<V> pass, Store store) {
  for (std::int64_t leaf = begin; leaf < end; ++leaf) {
    const std::int64_t last = min(n, (leaf + 1) * leaf_size);
    V result = pass.carries != nullptr ? pass.carries[leaf] : V(reducer.identity());
    for (std::int64_t first = leaf * leaf_size; first < last; first += lane_steps) {
      const V carry = result;
      V own = reducer.identity();
      for (std::int64_t i = first; i < min(last, first + lane_steps); ++i) {
        const V before = result;
        own = reducer(own, term(i));
        result = reducer(carry, own);
        if (pass.totals == nullptr) store(i, pass.inclusive ? result : before);
      }
    }
    if (pass.totals != nullptr) pass.totals[leaf] = result;
  }
}

}  // namespace weft::detail::serial
