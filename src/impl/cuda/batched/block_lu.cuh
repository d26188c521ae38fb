// LU for more than 32 rows, by a block. Each step updates the whole rest of the matrix, which keeps
// more lanes busy than the inner products of detail/lu.hpp. Each entry gets the same operations.
#pragma once

#include <weft/batched/detail/lu.hpp>
#include <weft/impl/cuda/batched/lane_team.cuh>
#include <weft/impl/cuda/batched/pivot_search.cuh>

namespace weft::detail::gpu {

template <class T>
struct BlockTeam : LaneTeam<T> {
  static constexpr int most_lanes = 512;
  using LaneTeam<T>::LaneTeam;
};

/// Subtracts column k times row k from all that lies after both. A warp takes a few rows at a time.
template <class T>
__device__ void update_after(int k, int warps, const batched::Tile<T>& a) {
  constexpr int rows = 4;
  const int n = a.rows();
  for (int top = k + 1 + warp_rank() * rows; top < n; top += warps * rows) {
    T* at[rows];
    T factors[rows], rest[rows];
    batched::in_turn(0, rows, [&](int r) {
      at[r] = &a(min(top + r, n - 1), 0);
      factors[r] = at[r][k];
    });
#pragma unroll 1
    for (int j = k + 1 + lane_rank(); j < n; j += warp_size) {
      const T upper = a(k, j);
      batched::in_turn(0, rows, [&](int r) { rest[r] = sub(at[r][j], mul(factors[r], upper)); });
      batched::in_turn(0, rows, [&](int r) { at[r][j] = rest[r]; });
    }
  }
}

/// Returns the status. The team has a lane for each row. A `side` of one column becomes L^-1 P
/// side.
template <class T>
__device__ int eliminate(const BlockTeam<T>& team, const batched::Tile<T>& a,
                         const batched::Tile<int>& pivots, const batched::Tile<T>& side) {
  const int n = a.rows(), own = team.rank();
  const bool has_rows = own - lane_rank() < n, has_side = side.cols() == 1;
  int status = 0;
  for (int k = 0; k < n; ++k) {
    team.sync();
    int best = k;
    T pivot{}, factor{}, rest{}, known{};
    if (has_rows) {  // each such warp searches by itself, which saves a barrier
      Candidate<RealOf<T>> candidate;
      for (int i = k + lane_rank(); i < n; i += warp_size) {
        const RealOf<T> size = batched::magnitude(a(i, k));
        if (candidate.size < size) candidate = {size, i};
      }
      best = best_row_of_warp(candidate);
      const int row = own == best ? k : min(own, n - 1);  // that the exchange will bring here
      pivot = a(best, k);
      factor = batched::divisor_for(pivot)(a(row, k));
      if (has_side) known = side(best, 0), rest = side(row, 0);
      status = batched::first_failure(
          status, batched::is_positive_and_finite(batched::magnitude(pivot)), k);
    }
    team.sync();
    if (own == k) {
      a(k, k) = pivot;
      pivots(k, 0) = best;
      if (has_side) side(k, 0) = known;
    } else if (own < n) {
      const T upper = a(k, own);
      a(k, own) = a(best, own);
      a(best, own) = upper;
      if (own > k) a(own, k) = factor;
      if (own > k && has_side) side(own, 0) = sub(rest, mul(factor, known));
    }
    team.sync();
    update_after(k, team.size() / warp_size, a);
  }
  __shared__ int found;
  if (own == 0) found = status;
  team.sync();
  return found;
}

// The tasks find these two by their team.

template <class T>
__device__ int lu_factor(const BlockTeam<T>& team, const batched::Tile<T>& a,
                         const batched::Tile<int>& pivots) {
  return eliminate(team, a, pivots, batched::Tile<T>(nullptr, 0, 0));
}

template <class T>
__device__ int solve_system(const BlockTeam<T>& team, const batched::Tile<T>& a,
                            const batched::Tile<int>& pivots, const batched::Tile<T>& x) {
  const int status = eliminate(team, a, pivots, x);
  if (x.cols() == 1) {
    const int own = min(team.rank(), a.rows() - 1);
    const batched::Divisor<T> divide(a(own, own));
    T rest = x(own, 0);
    team.sync();
    for (int k = a.rows() - 1; k >= 0; --k) {
      if (team.rank() == k) x(k, 0) = divide(rest);
      team.sync();
      if (own < k) rest = sub(rest, mul(a(own, k), x(k, 0)));
    }
  } else {
    batched::lu_solve(team, a, pivots, x);
  }
  batched::spoil_if_failed(team, status, x);
  return status;
}

}  // namespace weft::detail::gpu
