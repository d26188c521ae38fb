// Level scheduling, for work in which each row needs some others first. A row's level is one past
// the highest of theirs, so the rows of a level can run in parallel. Their order changes no bit.
#pragma once

#include <cstdint>
#include <vector>

#include <weft/dense/vector.hpp>

namespace weft::detail {

/// For each row, the rows that it needs: the entries of a triangle that are off its diagonal.
struct Dependencies {
  std::int64_t rows;
  const std::int64_t* offsets;
  const std::int32_t* columns;
};

/// An order of the rows that one thread could take.
enum class Direction : std::uint8_t { down, up, by_level };

/// The work of one warp: `count` rows of a level, each with a team of `1 << team_bits` threads.
struct alignas(8) Task {
  std::int32_t first;  // in the schedule's order
  std::int16_t count;
  std::int16_t team_bits;
};
inline constexpr int entries_per_member = 4;  // of a row, that a thread of its team takes at a time

template <class Space>
struct Schedule {
  explicit Schedule(Space space) : order(space), tasks(space) {}

  Direction direction = Direction::down;
  std::int64_t levels = 0;
  Vector<std::int32_t, Space> order;  // the rows by level, or nothing if one thread takes them all
  std::vector<std::int32_t> starts;   // of the levels in `order`, unless there are tasks
  Vector<Task, Space> tasks;
};

}  // namespace weft::detail
