// LU for up to 32 rows, with a row in each lane's registers. Rows never move: a lane keeps track of
// its row's place, and the pivot's lane publishes its row through the tile. Each entry gets the
// operations of detail/lu.hpp in the same order.
#pragma once

#include <weft/batched/detail/lu.hpp>
#include <weft/impl/cuda/batched/lane_team.cuh>

namespace weft::detail::gpu {

/// `N` lanes, for matrices of at most `N` rows.
template <class T, int N>
class RowTeam : public LaneTeam<T, true> {
 public:
  __device__ RowTeam(int /*size*/, std::int64_t system, T* scratch)
      : LaneTeam<T, true>(N, system, scratch) {}
};

template <class T, int N>
class RegisterRow {
  using Tile = batched::Tile<T>;

 public:
  __device__ RegisterRow(const RowTeam<T, N>& team, const Tile& a)
      : team_(team), a_(a), place_(team.rank()), exists_(place_ < a.rows()) {
#pragma unroll
    for (int j = 0; j < N; ++j) row_[j] = exists_ && j < a.rows() ? a(place_, j) : T{};
  }

  /// Leaves U in the tile, and returns the status. If `side` has a column, that becomes L^-1 P
  /// side.
  __device__ int eliminate(const batched::Tile<int>& pivots, const Tile& side) {
    const int n = a_.rows();
    const bool has_side = side.cols() == 1;
    if (exists_ && has_side) side_ = side(place_, 0);
    team_.sync();
    int status = 0;
#pragma unroll
    for (int k = 0; k < N; ++k) {
      if (k == n) break;
      const int best = find_pivot(exists_ && place_ >= k ? batched::magnitude(row_[k]) : -1);
      place_ = place_ == best ? k : place_ == k ? best : place_;
      if (place_ == k) {
#pragma unroll
        for (int j = k; j < N; ++j) {
          if (j < n) a_(k, j) = row_[j];
        }
        if (has_side) side(k, 0) = side_;
        pivots(k, 0) = best;
      }
      team_.sync();

      const T pivot = a_(k, k);
      status = batched::first_failure(
          status, batched::is_positive_and_finite(batched::magnitude(pivot)), k);
      if (place_ <= k || !exists_) continue;
      const T factor = row_[k] = batched::divisor_for(pivot)(row_[k]);
#pragma unroll
      for (int j = k + 1; j < N; ++j) {
        if (j < n) row_[j] = sub(row_[j], mul(factor, a_(k, j)));
      }
      if (has_side) side_ = sub(side_, mul(factor, side(k, 0)));
    }
    return status;
  }

  __device__ void store_lower() const {
#pragma unroll
    for (int j = 0; j < N; ++j) {
      if (exists_ && j < place_) a_(place_, j) = row_[j];
    }
    team_.sync();
  }

  /// Completes the solve for the one column that `eliminate` had.
  __device__ void substitute_back(const Tile& x) {
    team_.sync();
#pragma unroll
    for (int k = N - 1; k >= 0; --k) {
      if (k >= a_.rows()) continue;
      if (place_ == k) x(k, 0) = batched::Divisor<T>(row_[k])(side_);
      team_.sync();
      if (place_ < k) side_ = sub(side_, mul(row_[k], x(k, 0)));
    }
  }

 private:
  /// The first place with the largest `size`.
  [[nodiscard]] __device__ int find_pivot(RealOf<T> size) const {
    int best = place_;
#pragma unroll
    for (int gap = N / 2; gap > 0; gap /= 2) {
      const RealOf<T> other_size = __shfl_xor_sync(team_.mask(), size, gap);
      const int other = __shfl_xor_sync(team_.mask(), best, gap);
      if (size < other_size || (size == other_size && other < best)) best = other;
      size = max(size, other_size);
    }
    return best;
  }

  const RowTeam<T, N>& team_;
  const Tile& a_;
  int place_;
  bool exists_;
  T row_[N];
  T side_{};
};

// The tasks find these two by their team.

template <class T, int N>
__device__ int lu_factor(const RowTeam<T, N>& team, const batched::Tile<T>& a,
                         const batched::Tile<int>& pivots) {
  RegisterRow<T, N> row(team, a);
  const int status = row.eliminate(pivots, {nullptr, 0, 0});
  row.store_lower();
  return status;
}

template <class T, int N>
__device__ int solve_system(const RowTeam<T, N>& team, const batched::Tile<T>& a,
                            const batched::Tile<int>& pivots, const batched::Tile<T>& x) {
  RegisterRow<T, N> row(team, a);
  const int status = row.eliminate(pivots, x);
  if (x.cols() == 1) {
    row.substitute_back(x);
  } else {
    row.store_lower();
    batched::lu_solve(team, a, pivots, x);
  }
  batched::spoil_if_failed(team, status, x);
  return status;
}

}  // namespace weft::detail::gpu
