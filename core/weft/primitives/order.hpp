// The one order in which every space reduces values, which is why all give the same bits. It
// depends only on the count of values. To join two values is to apply the reducer to them.
//
//   - Up to `short_length` values are joined left to right, starting from the identity.
//   - More are cut into leaves of `leaf_size`. In a leaf, lane l starts from the identity and takes
//     values l, l + 32, ... in turn. A lane that gets no value takes no part.
//   - All the lanes, leaf after leaf, are then joined as a binary tree: neighbours first, then
//     neighbouring pairs, and so on. One without a partner moves up unchanged.
//
// Any aligned power-of-two run of leaves is a subtree, so a space may hand out work in whatever
// size suits it.
//
// A scan uses the same leaves, but a lane takes `lane_steps` consecutive values. Each result is the
// lane's carry, joined with the left-to-right reduction of the lane's values so far. A lane's last
// result is the next lane's carry. The first lane's carry comes from the exclusive scan of the
// leaves' totals, where a leaf's total is its last result when it starts from the identity.
#pragma once

#include <cstdint>

#include <weft/macros.hpp>
#include <weft/space/launch_size.hpp>

namespace weft::detail {

// One thread of a GPU can add this many from shared memory without holding its block up.
inline constexpr int short_length = 128;
// A warp, and on a CPU enough independent sums to hide the adder's latency.
inline constexpr int lanes = 32;
// Eight loads in flight per thread hide HBM latency, and pay for one tree of shuffles.
inline constexpr int lane_steps = 8;
inline constexpr int leaf_size = lanes * lane_steps;

/// A reducer that doesn't commute sets `keeps_order`. Each lane then takes consecutive values,
/// which keeps all operands in order.
template <class R>
concept KeepsOrder = requires { requires R::keeps_order; };

/// A reducer whose result is the same in any order sets `any_order`. A space may then ignore the
/// order above.
template <class R>
concept AnyOrder = !KeepsOrder<R> && requires { requires R::any_order; };

/// The type of a reducer's second operand: its `value_type`, unless it has a smaller `term_type`.
template <class R>
struct TermType {
  using type = typename R::value_type;
};
template <class R>
  requires requires { typename R::term_type; }
struct TermType<R> {
  using type = typename R::term_type;
};
template <class R>
using TermOf = typename TermType<R>::type;

/// The place in a leaf of the value that `lane` takes at `step`.
template <class R>
WEFT_HOST_DEVICE constexpr int leaf_position(int lane, int step) {
  return KeepsOrder<R> ? lane * lane_steps + step : step * lanes + lane;
}

/// How many lanes get a value in a leaf of `count`.
template <class R>
WEFT_HOST_DEVICE constexpr int lanes_used(int count) {
  return KeepsOrder<R> ? div_up(count, lane_steps) : min(count, lanes);
}

/// One of a scan's two passes over its leaves.
template <class V>
struct ScanPass {
  V* totals;                   // if set, each leaf's total goes here, and nothing else is stored
  const V* carries = nullptr;  // null for the identity
  bool inclusive = false;
};

/// The size of the leaf that starts `remaining` values before the end.
WEFT_HOST_DEVICE constexpr int leaf_length(std::int64_t remaining) {
  return static_cast<int>(min(remaining, leaf_size));
}

}  // namespace weft::detail
