// Work in which each row needs some others first. A row's level is one past the highest of theirs,
// so the rows of a level can run in parallel. The order in which rows run changes no bit.
#pragma once

#include <cstdint>
#include <vector>

#include <weft/dense/vector.hpp>
#include <weft/impl/generic/arithmetic.hpp>
#include <weft/impl/generic/backend.hpp>
#include <weft/impl/generic/solvers/eliminate.hpp>

namespace weft::detail {

template <class T>
struct TriangleView {
  Dependencies pattern;
  const T* values;
  const T* diagonal;  // null for ones
};

/// An order of the rows that one thread could take.
enum class Direction : std::uint8_t { down, up, by_level };

/// What a warp takes: `count` rows of a level, each with a team of `1 << team_bits` threads.
struct alignas(8) Task {
  std::int32_t first;  // in the schedule's order
  std::int16_t count;
  std::int16_t team_bits;
};
inline constexpr int entries_per_member = 4;

template <class Space>
struct Schedule {
  explicit Schedule(Space space) : order(space), tasks(space) {}

  Direction direction = Direction::down;
  std::int64_t levels = 0;
  Vector<std::int32_t, Space> order;  // the rows by level, or nothing if one thread takes them all
  std::vector<std::int32_t> starts;   // of the levels in that, unless there are tasks
  Vector<Task, Space> tasks;
};

/// x[row] = (b[row] - its entries times x, one by one) / its diagonal
template <class T, class Space>
struct Substitute {
  TriangleView<T> A;
  VectorView<const T, Space> b;
  VectorView<T, Space> x;

  WEFT_HOST_DEVICE void operator()(std::int64_t row) const {
    T rest = b[row];
    for (std::int64_t k = A.pattern.offsets[row]; k < A.pattern.offsets[row + 1]; ++k) {
      rest = sub(rest, mul(A.values[k], x[A.pattern.columns[k]]));
    }
    x[row] = A.diagonal != nullptr ? div(rest, A.diagonal[row]) : rest;
  }
};

/// This is for the host. A GPU has its own, in which rows wait for each other inside one kernel.
template <class Space>
struct Wavefront {
  static constexpr bool has_teams = false;

  /// Going by levels loses the caches, which takes several threads and wide levels to make up for.
  static bool may_use_levels(Space space) { return Backend<Space>::threads(space) >= 4; }
  static bool uses_levels(std::int64_t rows, std::int64_t levels) { return rows >= 1024 * levels; }

  /// labels[row] = rule(row, label), which isn't negative. `label(other)` is that of an earlier
  /// row.
  template <class Rule>
  static void label(const char* /*op*/, VectorView<std::int32_t, Space> labels, Direction direction,
                    const Rule& rule) {
    for (std::int64_t i = 0; i < labels.size(); ++i) {
      const std::int64_t row = direction == Direction::up ? labels.size() - 1 - i : i;
      labels[row] = rule(row, ReadFrom{labels.data()});
    }
  }

  template <class T>
  static void substitute(const char* /*op*/, const TriangleView<T>& A,
                         const Schedule<Space>& schedule, VectorView<const T, Space> b,
                         VectorView<T, Space> x) {
    for_each_row(x.space(), x.size(), schedule, Substitute<T, Space>{A, b, x});
  }

  /// `schedule` is that of the lower triangle.
  template <class T>
  static Vector<T, Space> eliminate(const char* /*op*/, const Eliminate& job,
                                    const Schedule<Space>& schedule, Vector<T, Space> values) {
    for_each_row(
        values.space(), job.A.rows, schedule, [job, all = values.data()](std::int64_t row) {
          job(row, job.A.columns + job.A.offsets[row], all + job.A.offsets[row], Alone<T>{all});
        });
    return values;
  }

 private:
  template <class Body>
  static void for_each_row(Space space, std::int64_t n, const Schedule<Space>& schedule,
                           Body body) {
    if (schedule.order.empty()) {
      const bool up = schedule.direction == Direction::up;
      for (std::int64_t i = 0; i < n; ++i) body(up ? n - 1 - i : i);
    }
    for (std::size_t level = 0; level + 1 < schedule.starts.size(); ++level) {
      const std::int32_t* rows = schedule.order.data() + schedule.starts[level];
      Backend<Space>::for_ranges(space, schedule.starts[level + 1] - schedule.starts[level], 128,
                                 [&](std::int64_t begin, std::int64_t end) {
                                   const Body own = body;
                                   for (std::int64_t i = begin; i < end; ++i) own(rows[i]);
                                 });
    }
  }
};

}  // namespace weft::detail
