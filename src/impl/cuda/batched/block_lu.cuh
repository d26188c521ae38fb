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
    const auto row = [&](int r) { return &a(min(top + r, n - 1), 0); };
    T factors[rows], rest[rows];
    batched::in_turn(0, rows, [&](int r) { factors[r] = row(r)[k]; });
#pragma unroll 1
    for (int j = k + 1 + lane_rank(); j < n; j += warp_size) {
      const T upper = a(k, j);
      batched::in_turn(0, rows, [&](int r) { rest[r] = sub(row(r)[j], mul(factors[r], upper)); });
      batched::in_turn(0, rows, [&](int r) { row(r)[j] = rest[r]; });
    }
  }
}

/// The tasks find it by their team, which has a lane for each row.
template <class T>
__device__ int lu_factor(const BlockTeam<T>& team, const batched::Tile<T>& a,
                         const batched::Tile<int>& pivots) {
  const int n = a.rows(), own = team.rank();
  const bool is_needed = own - lane_rank() < n;
  int status = 0;
  for (int k = 0; k < n; ++k) {
    team.sync();
    int best = k;
    T pivot{}, entry{};
    if (is_needed) {  // each such warp searches by itself, which saves a barrier
      Candidate<RealOf<T>> candidate;
      for (int i = k + lane_rank(); i < n; i += warp_size)
        candidate.consider({batched::magnitude(a(i, k)), i});
      best = best_row<warp_size>(candidate);
      pivot = a(best, k);
      if (own < n) entry = a(own == best ? k : own, k);
      status = batched::first_failure(
          status, batched::is_positive_and_finite(batched::magnitude(pivot)), k);
    }
    team.sync();
    if (own == k) {
      a(k, k) = pivot;
      pivots(k, 0) = best;
    } else if (own < n) {
      const T upper = a(k, own);
      a(k, own) = a(best, own);
      a(best, own) = upper;
      if (own > k) a(own, k) = batched::divisor_for(pivot)(entry);
    }
    team.sync();
    update_after(k, team.size() / warp_size, a);
  }
  // All lanes get the status.
  __shared__ int found;
  if (own == 0) found = status;
  team.sync();
  return found;
}

}  // namespace weft::detail::gpu
