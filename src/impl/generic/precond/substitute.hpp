// Work in which each row needs some others first. A row's level is one past the highest of theirs,
// so the rows of a level can run in parallel. The order in which rows run changes no bit.
#pragma once

#include <cstdint>
#include <vector>

#include <weft/dense/elementwise.hpp>
#include <weft/dense/scalar.hpp>
#include <weft/dense/vector.hpp>
#include <weft/detail/arithmetic.hpp>
#include <weft/primitives/backend.hpp>
#include <weft/impl/generic/precond/eliminate.hpp>
#include <weft/space/atomics.hpp>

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

template <class T>
struct EliminateAlone {
  Eliminate job;
  T* values;

  WEFT_HOST_DEVICE void operator()(std::int64_t row) const {
    job(row, job.A.columns + job.A.offsets[row], values + job.A.offsets[row], Alone<T>{values});
  }
};

/// Gives `body` runs of `length` rows, in the direction that one thread could take them.
template <class Body>
struct InTurn {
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

template <class Body>
struct Listed {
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

/// A loop for each level. CUDA has its own, in which rows wait for each other inside one kernel.
template <class Space>
struct Wavefront {
  static constexpr bool has_teams = false;

  /// On the host, going by levels loses the caches, which takes several threads and wide levels to
  /// make up for.
  static constexpr int least_threads = 4;
  static bool may_use_levels([[maybe_unused]] Space space) {
    if constexpr (HostSpace<Space>) {
      return Backend<Space>::threads(space) >= least_threads;
    } else {
      return true;
    }
  }
  static bool uses_levels(std::int64_t rows, std::int64_t levels) {
    return rows >= (HostSpace<Space> ? 1024 : 4) * levels;
  }

  /// labels[row] = rule(row, label), which isn't negative. `label(other)` is that of an earlier
  /// row.
  template <class Rule>
  static void label([[maybe_unused]] const char* op, VectorView<std::int32_t, Space> labels,
                    Direction direction, const Rule& rule) {
    const std::int64_t n = labels.size();
    if constexpr (HostSpace<Space>) {
      for (std::int64_t i = 0; i < n; ++i) {
        const std::int64_t row = direction == Direction::up ? n - 1 - i : i;
        labels[row] = rule(row, ReadFrom{labels.data()});
      }
    } else {
      // The labels are the one state that a sweep leaves alone, and each sweep settles a run more.
      constexpr std::int64_t run = 64;
      Scalar<std::int32_t, Space> changed(labels.space());
      set_zero(labels);
      const InTurn<Relabel<Rule>> sweep{{rule, labels.data(), changed.data()}, direction, n, run};
      do {
        changed.set(0);
        Backend<Space>::for_each(op, labels.space(), div_up(n, run), sweep);
      } while (changed.get() != 0);
    }
  }

  template <class T>
  static void substitute(const char* op, const TriangleView<T>& A, const Schedule<Space>& schedule,
                         VectorView<const T, Space> b, VectorView<T, Space> x) {
    for_each_row(op, x.space(), x.size(), schedule, Substitute<T, Space>{A, b, x});
  }

  /// `schedule` is that of the lower triangle.
  template <class T>
  static Vector<T, Space> eliminate(const char* op, const Eliminate& job,
                                    const Schedule<Space>& schedule, Vector<T, Space> values) {
    for_each_row(op, values.space(), job.A.rows, schedule, EliminateAlone<T>{job, values.data()});
    return values;
  }

 private:
  template <class Body>
  static void for_each_row(const char* op, Space space, std::int64_t n,
                           const Schedule<Space>& schedule, Body body) {
    bool in_turn = schedule.order.empty();
    if constexpr (HostSpace<Space>) {
      in_turn |= schedule.direction != Direction::by_level &&
                 Backend<Space>::threads_at_hand(space) < least_threads;
    }
    if (in_turn) {
      return Backend<Space>::for_each(op, space, 1, InTurn<Body>{body, schedule.direction, n, n});
    }
    for (std::size_t level = 0; level + 1 < schedule.starts.size(); ++level) {
      for_each_grain(op, space, schedule.starts[level + 1] - schedule.starts[level], 128,
                     Listed<Body>{body, schedule.order.data() + schedule.starts[level]});
    }
  }
};

}  // namespace weft::detail
