// The team of a GPU: a part of a warp, or a whole block. Its tiles are in shared memory if they
// fit.
#pragma once

#include <cuda_pipeline_primitives.h>

#include <cstdint>

#include <weft/batched/detail/batch.hpp>
#include <weft/batched/detail/team.hpp>
#include <weft/impl/cuda/runtime/launch.cuh>

namespace weft::detail::gpu {

template <class T, bool InShared>
class LaneTeam {
 public:
  static constexpr bool in_shared = InShared;

  /// `size` is a power of two up to a warp, or else the block's size.
  __device__ LaneTeam(int size, std::int64_t system, T* scratch)
      : size_(size),
        rank_(size > warp_size ? thread_rank() : thread_rank() & (size - 1)),
        mask_(size > warp_size ? 0 : whole_warp >> (warp_size - size) << (lane_rank() - rank_)),
        system_(system),
        free_(scratch) {}

  [[nodiscard]] __device__ int rank() const { return rank_; }
  [[nodiscard]] __device__ unsigned mask() const { return mask_; }

  __device__ void sync() const {
    if (mask_ != 0) {
      __syncwarp(mask_);
    } else {
      __syncthreads();
    }
  }

  template <class Body>
  __device__ void for_each(int begin, int end, const Body& body) const {
    sync();
#pragma unroll 1
    for (int i = begin + rank_; i < end; i += size_) body(i);
    sync();
  }

  template <class U>
  __device__ void swap_rows(const batched::Tile<U>& a, int k, int other) const {
    for_each(0, other != k ? a.cols() : 0, [&](int j) {
      const U upper = a(k, j);
      a(k, j) = a(other, j);
      a(other, j) = upper;
    });
  }

  template <class U>
  __device__ batched::Tile<U> tile(int rows, int cols) {
    return batched::take_tile<U>(free_, rows, cols);
  }

  /// Asynchronous copies keep the whole matrix in flight, with no registers.
  template <class U>
  __device__ batched::Tile<U> load(const batched::Batch<const U>& from) {
    const auto to = tile<U>(from.rows, from.cols);
    each_element(from, [&](int i, int j) {
      if constexpr (InShared) {
        using Part = RealOf<U>;  // a complex number is aligned to its parts only
        for (int part = 0; part < (ComplexValue<U> ? 2 : 1); ++part) {
          __pipeline_memcpy_async(reinterpret_cast<Part*>(&to(i, j)) + part,
                                  reinterpret_cast<const Part*>(from.at(system_, i, j)) + part,
                                  sizeof(Part));
        }
      } else {
        to(i, j) = *from.at(system_, i, j);
      }
    });
    if constexpr (InShared) {
      __pipeline_commit();
      __pipeline_wait_prior(0);
    }
    sync();
    return to;
  }

  template <class U>
  __device__ void store(const batched::Tile<U>& from, const batched::Batch<U>& to) const {
    each_element(to, [&](int i, int j) { *to.at(system_, i, j) = from(i, j); });
  }

  __device__ void report(int status, const batched::Batch<int>& to) const {
    if (rank_ == 0) *to.at(system_, 0, 0) = status;
  }

 private:
  /// Neighbouring lanes take neighbouring addresses.
  template <class U, class Visit>
  __device__ void each_element(const batched::Batch<U>& batch, const Visit& visit) const {
    const bool by_columns = batch.is_column_major();
    const int length = by_columns ? batch.rows : batch.cols;
    const int lines = by_columns ? batch.cols : batch.rows;
    if (length == 0) return;
    const int lines_ahead = size_ / length, places_ahead = size_ % length;
    for (int line = rank_ / length, place = rank_ % length; line < lines;) {
      visit(by_columns ? place : line, by_columns ? line : place);
      place += places_ahead;
      line += lines_ahead + (place >= length ? 1 : 0);
      place -= place >= length ? length : 0;
    }
  }

  int size_;
  int rank_;
  unsigned mask_;  // 0 for a block
  std::int64_t system_;
  T* free_;
};

}  // namespace weft::detail::gpu
