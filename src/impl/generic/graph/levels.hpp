// Finds the levels of rows, and schedules them.
#pragma once

#include <bit>
#include <cstdint>

#include <weft/dense/copy.hpp>
#include <weft/dense/reductions.hpp>
#include <weft/impl/generic/dense/runs.hpp>
#include <weft/impl/generic/graph/kernels.hpp>
#include <weft/impl/generic/lambda.hpp>
#include <weft/sparse/detail/patterns.hpp>

namespace weft::detail {

/// A row's level is one past the highest level of the rows that it depends on.
struct LevelRule {
  Dependencies dependencies;

  WEFT_DETAIL_CALLS_FUNCTOR
  template <class Label>
  WEFT_HOST_DEVICE std::int32_t operator()(std::int64_t row, const Label& level_of) const {
    std::int32_t level = 0;
    for (std::int64_t k = dependencies.offsets[row]; k < dependencies.offsets[row + 1]; ++k) {
      level = max(level, level_of(dependencies.columns[k]) + 1);
    }
    return level;
  }
};

// A row's sort key is its level, followed by this many bits that hold its `Task::team_bits`.
inline constexpr int team_key_bits = 3;

/// Cuts each run of rows with the same level and team size into tasks, one for each warp.
template <class Space>
Vector<Task, Space> assign_tasks(const char* op, VectorView<const std::int32_t, Space> runs,
                                 const std::uint64_t* keys) {
  constexpr std::uint64_t team_mask = (1 << team_key_bits) - 1;
  const std::int64_t count = runs.size() - 1;
  const auto warps = offsets_from(
      op, runs.space(), count, WEFT_LAMBDA(std::int64_t run) {
        return div_up(std::int64_t{runs[run + 1] - runs[run]},
                      lanes >> (keys[runs[run]] & team_mask));
      });
  const std::int64_t* first_warps = warps.starts.data();
  Vector<Task, Space> tasks(runs.space(), warps.total, uninitialized);
  assign(
      op, tasks.view(), WEFT_LAMBDA(std::int64_t warp) {
        const std::int64_t run = lower_bound(first_warps, 0, count, warp + 1) - 1;
        const auto bits = static_cast<std::int16_t>(keys[runs[run]] & team_mask);
        const auto first =
            static_cast<std::int32_t>(runs[run] + (warp - first_warps[run]) * (lanes >> bits));
        return Task{first, static_cast<std::int16_t>(min(runs[run + 1] - first, lanes >> bits)),
                    bits};
      });
  return tasks;
}

/// Schedules the rows by levels that are known. With `reversed`, the highest level goes first.
template <class Space>
Schedule<Space> schedule_levels(const char* op, const Dependencies& dependencies,
                                Direction direction, VectorView<const std::int32_t, Space> levels,
                                bool reversed) {
  const Space space = levels.space();
  Schedule<Space> schedule(space);
  const std::int32_t last = weft::max(levels);
  schedule.direction = direction;
  schedule.levels = std::int64_t{last} + 1;
  if (direction != Direction::by_level &&
      !GraphKernels<Space>::uses_levels(dependencies.rows, last + 1))
    return schedule;

  Vector<std::uint64_t, Space> sorted(space, dependencies.rows, uninitialized);
  assign(
      op, sorted.view(), WEFT_LAMBDA(std::int64_t row) {
        const std::int64_t length = dependencies.offsets[row + 1] - dependencies.offsets[row];
        unsigned bits = 0;
        while (GraphKernels<Space>::has_teams && 1 << bits < lanes &&
               entries_per_member << bits < length)
          ++bits;
        const auto level = static_cast<std::uint64_t>(reversed ? last - levels[row] : levels[row]);
        return level << team_key_bits | bits;
      });
  schedule.order = sorting_order<std::int32_t>(
      op, sorted.view(),
      static_cast<int>(std::bit_width(static_cast<unsigned>(last))) + team_key_bits);
  const std::uint64_t* keys = sorted.data();
  const auto runs = find_runs<std::int32_t>(
      op, space, dependencies.rows, WEFT_LAMBDA(std::int64_t i) { return keys[i] != keys[i - 1]; });
  if constexpr (GraphKernels<Space>::has_teams) {
    schedule.tasks = assign_tasks(op, runs.view(), keys);
  } else {
    const auto starts = copy_to(Serial{}, runs);
    schedule.starts.assign(starts.begin(), starts.end());
  }
  return schedule;
}

/// Schedules a triangle that one thread could solve going `down` or `up`.
template <class Space>
Schedule<Space> schedule_triangle(const char* op, Space space, const Dependencies& dependencies,
                                  Direction direction) {
  if (!GraphKernels<Space>::may_use_levels(space)) {
    Schedule<Space> schedule(space);
    schedule.direction = direction;
    return schedule;
  }
  Vector<std::int32_t, Space> levels(space, dependencies.rows, uninitialized);
  GraphKernels<Space>::label(op, levels.view(), direction, LevelRule{dependencies});
  return schedule_levels<Space>(op, dependencies, direction, levels, false);
}

}  // namespace weft::detail
