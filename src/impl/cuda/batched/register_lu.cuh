// LU for up to 32 rows, with a few rows in each lane's registers. Rows never move: a lane keeps
// track of their places, and the pivot's lane publishes its row of U in shared memory. Each entry
// gets the operations of detail/lu.hpp in the same order.
#pragma once

#include <weft/batched/detail/lu.hpp>
#include <weft/impl/cuda/batched/lane_team.cuh>
#include <weft/impl/cuda/batched/pivot_search.cuh>

namespace weft::detail::gpu {

/// For matrices of at most `Size` rows.
template <class T, int Size, int Lanes>
struct RowTeam : LaneTeam<T, true, Lanes> {
  static constexpr int spare = 3 * Size;  // with the matrix's tile, it holds `PackedRows`
  using LaneTeam<T, true, Lanes>::LaneTeam;
};

/// The rows of U and one more column, each from the diagonal on. They are aligned for loads of two
/// numbers.
template <class T, int Size>
class PackedRows {
 public:
  struct alignas(2 * sizeof(T)) Pair {
    T first, second;
  };

  /// They start at `room`, or one number later.
  __device__ explicit PackedRows(T* room)
      : data_(room + (__cvta_generic_to_shared(room) / sizeof(T) & 1)) {}

  __device__ T& operator()(int i, int j) const {
    const int even = i & ~1;
    return data_[i * (Size + 2) - even * (even / 2) - (i & 1) * even + j];
  }
  /// For an even j.
  __device__ Pair& pair(int i, int j) const { return reinterpret_cast<Pair&>((*this)(i, j)); }

 private:
  T* data_;
};

template <class T, int Size, int Lanes>
class RegisterRows {
  static constexpr int size = Size;
  static constexpr int own_rows = div_up(Size, Lanes);
  using Tile = batched::Tile<T>;

 public:
  /// It takes over the memory of `a`, which must be its team's first tile. A `side` of one column
  /// becomes the last of the matrix.
  __device__ RegisterRows(int rank, const Tile& a, const Tile& side)
      : rank_(rank), n_(a.rows()), upper_(&a(0, 0) - RowTeam<T, Size, Lanes>::spare) {
    __syncwarp();
    each_row([&](int r) {
      const int i = min(name_of(r), n_ - 1);
      place_[r] = name_of(r) < n_ ? name_of(r) : -1;
#pragma unroll
      for (int j = 0; j < size; ++j) rows_[r][j] = j < n_ ? a(i, j) : T{};
      rows_[r][size] = side.cols() == 1 ? side(i, 0) : T{};
    });
    __syncwarp();
  }

  /// Returns the status. The compiler gives up on unrolling a loop over the steps.
  template <int K = 0>
  __device__ __forceinline__ int eliminate(const batched::Tile<int>& pivots, int status = 0) {
    constexpr int k = K;
    const auto [name, is_sound] = find_pivot(k);
    each_row([&](int r) {
      if (name != name_of(r)) return;
#pragma unroll
      for (int j = k & ~1; j < size; j += 2) upper_.pair(k, j) = {rows_[r][j], rows_[r][j + 1]};
      upper_(k, size) = rows_[r][size];
      pivots(k, 0) = place_[r];
    });
    __syncwarp();

    const int best = pivots(k, 0);
    status = batched::first_failure(status, is_sound, k);
    const batched::Divisor<T> divide(is_sound ? upper_(k, k) : T{1});
    // A row that is done gets the factor 0. What it then holds is never used, and isn't zero,
    // which would be slow to divide.
    each_row([&](int r) {
      place_[r] = place_[r] == best ? k : place_[r] == k ? best : place_[r];
      const T factor = divide(rows_[r][k]);
      rows_[r][k] = place_[r] > k ? factor : T{};
    });
    const auto update = [&](int j, T upper) {
      each_row([&](int r) { rows_[r][j] = sub(rows_[r][j], mul(rows_[r][k], upper)); });
    };
#pragma unroll
    for (int j = (k + 1) & ~1; j < size; j += 2) {
      const auto [first, second] = upper_.pair(k, j);
      if (j > k) update(j, first);
      update(j + 1, second);
    }
    update(size, upper_(k, size));
    if constexpr (k + 1 < size) {
      if (k + 1 < n_) return eliminate<k + 1>(pivots, status);
    }
    return status;
  }

  /// Writes L and U.
  __device__ void store(const Tile& a) {
    each_row([&](int r) {
#pragma unroll
      for (int j = 0; j < size; ++j) {
        if (place_[r] >= 0 && j >= place_[r]) rows_[r][j] = upper_(place_[r], j);
      }
    });
    __syncwarp();
    each_row([&](int r) {
#pragma unroll
      for (int j = 0; j < size; ++j) {
        if (place_[r] >= 0 && j < n_) a(place_[r], j) = rows_[r][j];
      }
    });
    __syncwarp();
  }

  /// Completes the solve for the last column. A lane now takes the rows of U with its names.
  __device__ void substitute_back(const Tile& x) const {
    const T* upper[own_rows];
    T rest[own_rows];
    each_row([&](int r) {
      upper[r] = &upper_(min(name_of(r), n_ - 1), 0);
      rest[r] = upper[r][size];
    });
#pragma unroll
    for (int k = size - 1; k >= 0; --k) {
      if (k >= n_) continue;
      const T found = batched::Divisor<T>(upper_(k, k))(
          __shfl_sync(whole_warp, rest[k / Lanes], k % Lanes, Lanes));
      if (rank_ == 0) x(k, 0) = found;
      each_row([&](int r) {
        if (r * Lanes < k) rest[r] = sub(rest[r], mul(upper[r][k], found));
      });
    }
  }

 private:
  template <class Body>
  __device__ static void each_row(const Body& body) {
    batched::in_turn(0, own_rows, body);
  }

  /// A row's name is its place at the start, and so says where it is kept.
  [[nodiscard]] __device__ int name_of(int r) const { return r * Lanes + rank_; }

  struct Pivot {
    int name;
    bool is_sound;
  };
  struct Column {
    T entries[own_rows];
    int rows[own_rows];  // each place and name, or -1 for a row that is done
  };
  static constexpr int name_mask = warp_size - 1;

  /// The first row from place k on with the largest entry in column k. The leading bits nearly
  /// always decide, and they share a word with the name.
  [[nodiscard]] __device__ Pivot find_pivot(int k) const {
    int keys[own_rows], top = -1;
    each_row([&](int r) {
      keys[r] = place_[r] >= k ? (leading_bits(rows_[r][k]) & ~name_mask) | name_of(r) : -1;
      top = max(top, keys[r]);
    });
    top = team_max<Lanes>(top);
    bool is_unclear = top <= name_mask || top >= leading_bits(infinity<T>);
    each_row([&](int r) { is_unclear |= static_cast<unsigned>((keys[r] ^ top) - 1) < name_mask; });
    if (!__any_sync(whole_warp, is_unclear)) return {top & name_mask, true};

    Column column;
    each_row([&](int r) {
      column.entries[r] = rows_[r][k];
      column.rows[r] = place_[r] >= k ? place_[r] * warp_size + name_of(r) : -1;
    });
    const int found = compare_in_full(column);
    return {found & name_mask, found >= 0};
  }

  /// The pivot's name, with the sign bit set if the pivot is zero or not finite.
  __device__ __noinline__ static int compare_in_full(Column column) {
    Candidate<T> own;
    each_row([&](int r) {
      if (column.rows[r] >= 0)
        own.consider({batched::magnitude(column.entries[r]), column.rows[r]});
    });
    const Candidate<T> best = best_of<Lanes>(own);
    return best.row | (batched::is_positive_and_finite(best.size) ? 0 : lowest<int>);
  }

  int rank_;
  int n_;
  PackedRows<T, size> upper_;
  int place_[own_rows];  // -1 for a row that the matrix lacks
  T rows_[own_rows][size + 1];
};

// The tasks find these two by their team.

template <class T, int Size, int Lanes>
__device__ int lu_factor(const RowTeam<T, Size, Lanes>& team, const batched::Tile<T>& a,
                         const batched::Tile<int>& pivots) {
  RegisterRows<T, Size, Lanes> rows(team.rank(), a, {nullptr, 0, 0});
  const int status = rows.eliminate(pivots);
  rows.store(a);
  return status;
}

template <class T, int Size, int Lanes>
__device__ int solve_system(const RowTeam<T, Size, Lanes>& team, const batched::Tile<T>& a,
                            const batched::Tile<int>& pivots, const batched::Tile<T>& x) {
  RegisterRows<T, Size, Lanes> rows(team.rank(), a, x);
  const int status = rows.eliminate(pivots);
  if (x.cols() == 1) {
    rows.substitute_back(x);
  } else {
    rows.store(a);
    batched::lu_solve(team, a, pivots, x);
  }
  batched::spoil_if_failed(team, status, x);
  return status;
}

}  // namespace weft::detail::gpu
