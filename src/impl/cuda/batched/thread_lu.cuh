// LU for up to 8 rows, with the whole matrix in one thread's registers.
#pragma once

#include <weft/batched/detail/lu.hpp>
#include <weft/impl/cuda/batched/lane_team.cuh>

namespace weft::detail::gpu {

/// One lane, for matrices of exactly `N` rows.
template <class T, int N>
struct ThreadTeam : LaneTeam<T, true, 1> {
  using LaneTeam<T, true, 1>::LaneTeam;
};

template <class T, int N>
struct ThreadFactors {
  T values[N][N];
  int pivots[N];
  int status;

  __device__ explicit ThreadFactors(const batched::Tile<T>& a) {
    const batched::Tile<T> fixed(&a(0, 0), N, N);  // its pitch is a constant
    batched::tabulate(batched::Solo{}, lu(), fixed);
    status = batched::lu_factor(batched::Solo{}, lu(), rows());
  }

  __device__ batched::FixedTile<T, N, N> lu() { return {values}; }
  __device__ batched::FixedColumn<int, N> rows() { return {pivots}; }
};

// The tasks find these two by their team.

template <class T, int N>
__device__ int lu_factor(const ThreadTeam<T, N>& /*team*/, const batched::Tile<T>& a,
                         const batched::Tile<int>& pivots) {
  ThreadFactors<T, N> factors(a);
  batched::tabulate(batched::Solo{}, batched::Tile<T>(&a(0, 0), N, N), factors.lu());
  batched::tabulate(batched::Solo{}, batched::Tile<int>(&pivots(0, 0), N, 1), factors.rows());
  return factors.status;
}

template <class T, int N>
__device__ int solve_system(const ThreadTeam<T, N>& /*team*/, const batched::Tile<T>& a,
                            const batched::Tile<int>& /*pivots*/, const batched::Tile<T>& x) {
  ThreadFactors<T, N> factors(a);
#pragma unroll 1
  for (int j = 0; j < x.cols(); ++j) {
    T side[N];
    batched::in_turn(0, N, [&](int i) { side[i] = x(i, j); });
    batched::lu_solve(batched::Solo{}, factors.lu(), factors.rows(),
                      batched::FixedColumn<T, N>{side});
    batched::in_turn(0, N,
                     [&](int i) { x(i, j) = batched::unless_failed(factors.status, side[i]); });
  }
  return factors.status;
}

}  // namespace weft::detail::gpu
