// One row of ILU(0): Gaussian elimination that drops whatever falls outside the pattern. It leaves
// the entries before the diagonal undivided by their pivots.
#pragma once

#include <cstdint>

#include <weft/detail/arithmetic.hpp>
#include <weft/impl/generic/graph/schedule.hpp>
#include <weft/space/launch_size.hpp>

namespace weft::detail {

/// One update of a row: values[k + target] -= values[k] / pivot * entry, where `pivot` and `entry`
/// come from an earlier row.
template <class T>
struct Update {
  int k;
  int target;  // 0 for no update
  std::int64_t pivot_at;
  int entry_at;  // counted from the pivot
  T pivot;
  T entry;
};

/// The team of `Eliminate` where one thread has a row to itself. `done` holds the finished rows.
template <class T>
struct SingleThreadTeam {
  static constexpr int rank = 0;
  static constexpr int size = 1;
  static constexpr int batch = 1;  // the updates that a thread prepares at once
  const T* done;

  WEFT_HOST_DEVICE static void sync() {}
  WEFT_HOST_DEVICE int read(Update<T> (&updates)[batch], int /*first*/) const {
    if (Update<T>& only = updates[0]; only.target > 0) {
      only.pivot = done[only.pivot_at];
      only.entry = done[only.pivot_at + only.entry_at];
    }
    return batch;
  }
};

struct Eliminate {
  Dependencies A;  // the whole matrix, with sorted rows
  const std::int64_t* diagonal;

  /// Eliminates `row`, whose entries are `columns` and `values`, with the threads of `team`.
  WEFT_DETAIL_CALLS_FUNCTOR
  template <class T, class Team>
  WEFT_HOST_DEVICE void operator()(std::int64_t row, const std::int32_t* columns, T* values,
                                   const Team& team) const {
    const auto lower = static_cast<int>(diagonal[row] - A.offsets[row]);
    const auto length = static_cast<int>(A.offsets[row + 1] - A.offsets[row]);
    for (int k = 0, walked = 1; k < lower;) {
      Update<T> updates[Team::batch];
      Search searches[Team::batch];
      // To intersect the two rows, the team walks the pivot's row and searches its own, or the
      // other way round if its own is far shorter.
      WEFT_DETAIL_UNROLL
      for (int b = 0; b < Team::batch; ++b) {
        const int own_at = min(k, lower - 1);
        const std::int64_t pivot_at = diagonal[columns[own_at]];
        const Tail own{columns + own_at, length - own_at};
        const Tail above{A.columns + pivot_at,
                         static_cast<int>(A.offsets[columns[own_at] + 1] - pivot_at)};
        const bool walks_own = own.size < above.size / 4;
        const Tail path = walks_own ? own : above;
        const int i = k < lower && team.rank < path.size - walked ? walked + team.rank : 0;
        updates[b] = {own_at, walks_own ? i : 0, pivot_at, walks_own ? 0 : i, {}, {}};
        searches[b] = {walks_own ? above : own, path.columns[i]};
        if (path.size - walked > team.size) {
          walked += team.size;
        } else {
          ++k;
          walked = 1;
        }
      }
      find(searches, updates);
      // Each update is applied as soon as it can be, so that few remain once the last input comes.
      for (int applied = 0; applied < Team::batch;) {
        const int ready = team.read(updates, applied);
        WEFT_DETAIL_UNROLL
        for (int b = 0; b < Team::batch; ++b) {
          if (b < applied || b >= ready) continue;
          const Update<T>& u = updates[b];
          T& target = values[u.k + u.target];
          if (u.target > 0) target = sub(target, mul(div(values[u.k], u.pivot), u.entry));
          team.sync();
        }
        applied = ready;
      }
    }
  }

 private:
  /// A row from the pivot's column on.
  struct Tail {
    const std::int32_t* columns;
    int size;
  };
  struct Search {
    Tail left;
    std::int32_t column;
    int place = 0;
  };

  /// Runs the binary searches interleaved, and fills in the index that each update lacks. An update
  /// whose column isn't found is dropped.
  template <class T, int Batch>
  WEFT_HOST_DEVICE static void find(Search (&searches)[Batch], Update<T> (&updates)[Batch]) {
    for (bool goes_on = true; goes_on;) {
      goes_on = false;
      WEFT_DETAIL_UNROLL
      for (Search& s : searches) {
        const int half = s.left.size / 2;
        s.place += s.left.columns[s.place + half] <= s.column ? half : 0;
        s.left.size -= half;
        goes_on |= s.left.size > 1;
      }
    }
    WEFT_DETAIL_UNROLL
    for (int b = 0; b < Batch; ++b) {
      const Search& s = searches[b];
      Update<T>& u = updates[b];
      const bool is_found = s.left.columns[s.place] == s.column;
      u.entry_at = u.target > 0 ? s.place : u.entry_at;
      u.target = !is_found ? 0 : u.target > 0 ? u.target : s.place;
    }
  }
};

}  // namespace weft::detail
