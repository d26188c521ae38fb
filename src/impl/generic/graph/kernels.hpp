// The kernels that find the levels and colours of rows, and the loop that follows a schedule. A
// back end may override the kernels.
#pragma once

#include <cstddef>
#include <cstdint>

#include <weft/dense/elementwise.hpp>
#include <weft/dense/scalar.hpp>
#include <weft/impl/generic/graph/schedule.hpp>
#include <weft/primitives/backend.hpp>
#include <weft/space/atomics.hpp>

namespace weft::detail {

/// Task `run` calls `body` for `length` consecutive rows, one after another in `direction`.
template <class Body>
struct SequentialRows {
  Body body;
  Direction direction;
  std::int64_t rows;
  std::int64_t length;

  WEFT_HOST_DEVICE void operator()(std::int64_t run) const {
    const std::int64_t end = min(rows, (run + 1) * length);
    for (std::int64_t i = run * length; i < end; ++i)
      body(direction == Direction::up ? rows - 1 - i : i);
  }
};

/// Calls `body` for the `i`th row of a list.
template <class Body>
struct ListedRows {
  Body body;
  const std::int32_t* rows;

  WEFT_HOST_DEVICE void operator()(std::int64_t i) const { body(rows[i]); }
};

/// Labels a row from the labels as they stand, which other threads may be writing.
template <class Rule>
struct Relabel {
  Rule rule;
  std::int32_t* labels;
  std::int32_t* changed;

  struct Read {
    std::int32_t* labels;
    WEFT_HOST_DEVICE std::int32_t operator()(std::int64_t row) const {
      return atomic_read(labels + row);
    }
  };

  WEFT_HOST_DEVICE void operator()(std::int64_t row) const {
    const std::int32_t change = rule(row, Read{labels}) - Read{labels}(row);
    if (change == 0) return;
    atomic_add(labels + row, change);
    atomic_max(changed, 1);
  }
};

/// Each back end specialises this, with the members of `GenericGraphKernels`.
template <class Space>
struct GraphKernels;

template <class Space>
struct GenericGraphKernels {
  /// Whether a schedule assigns its rows to warps, as `Task`s.
  static constexpr bool has_teams = false;
  /// The fewest vertices on a level of a breadth-first search that are worth a thread each.
  static constexpr std::int64_t wide_level = 16;

  /// Whether levels are worth finding on this space, whether those found are wide enough to keep,
  /// and whether this call should use them. If not, one thread takes the rows in order.
  static bool may_use_levels(Space /*space*/) { return true; }
  static bool uses_levels(std::int64_t rows, std::int64_t levels) { return rows >= 4 * levels; }
  static bool levels_pay_now(Space /*space*/) { return true; }

  /// labels[row] = rule(row, label), which isn't negative, where `label(other)` gives the label
  /// of an earlier row. This form iterates to a fixed point, and each round settles at least
  /// one more run.
  template <class Rule>
  static void label(const char* op, VectorView<std::int32_t, Space> labels, Direction direction,
                    const Rule& rule) {
    constexpr std::int64_t run = 64;
    const std::int64_t n = labels.size();
    Scalar<std::int32_t, Space> changed(labels.space());
    set_zero(labels);
    const SequentialRows<Relabel<Rule>> round{
        {rule, labels.data(), changed.data()}, direction, n, run};
    do {
      changed.set(0);
      Backend<Space>::for_each(op, labels.space(), div_up(n, run), round);
    } while (changed.get() != 0);
  }
};

/// Calls `body(row)` for each of `n` rows, after the rows that it depends on. The schedule must
/// have no tasks.
template <class Space, class Body>
void for_each_row(const char* op, Space space, std::int64_t n, const Schedule<Space>& schedule,
                  Body body) {
  if (schedule.order.empty() ||
      (schedule.direction != Direction::by_level && !GraphKernels<Space>::levels_pay_now(space))) {
    return Backend<Space>::for_each(op, space, 1,
                                    SequentialRows<Body>{body, schedule.direction, n, n});
  }
  for (std::size_t level = 0; level + 1 < schedule.starts.size(); ++level) {
    Backend<Space>::for_each(op, space, schedule.starts[level + 1] - schedule.starts[level],
                             ListedRows<Body>{body, schedule.order.data() + schedule.starts[level]},
                             128);
  }
}

}  // namespace weft::detail
