// Copies between a batch and the tiles of a few of its systems. Neighbouring lanes take
// neighbouring addresses, in any layout.
#pragma once

#include <cuda_pipeline_primitives.h>

#include <cstdint>
#include <type_traits>

#include <weft/batched/detail/batch.hpp>
#include <weft/batched/detail/team.hpp>
#include <weft/impl/cuda/runtime/launch.cuh>

namespace weft::detail::gpu {

/// `a / b` for an `a` under 2^21, in a third of the instructions.
__device__ inline int small_quotient(int a, int b) {
  return __float2int_rz(__fdividef(static_cast<float>(a) + 0.5F, static_cast<float>(b)));
}

/// Asynchronous copies keep whole matrices in flight, with no registers.
template <class U>
__device__ void start_copy_to_shared(const U* from, U* to) {
  using Part = RealOf<U>;  // a complex number is aligned to its parts only
  for (int part = 0; part < (ComplexValue<U> ? 2 : 1); ++part) {
    __pipeline_memcpy_async(reinterpret_cast<Part*>(to) + part,
                            reinterpret_cast<const Part*>(from) + part, sizeof(Part));
  }
}

/// One lane's share of the elements of `systems` matrices. The lanes spread over the axes in the
/// order of their strides, and each then steps along every axis.
template <class U>
class TileWalk {
 public:
  using Element = std::remove_const_t<U>;

  /// The tiles have `pitch` elements to a row, and lie `apart` elements apart.
  __device__ TileWalk(int rank, int lanes, const batched::Batch<U>& batch, int systems, int pitch,
                      int apart)
      : axes_{{batch.cols, 1, batch.col_stride},
              {batch.rows, pitch, batch.row_stride},
              {systems, apart, batch.system_stride}} {
    if (batch.is_column_major()) exchange(0, 1);
    if (systems > 1 && batch.system_stride > 0 && batch.system_stride < axes_[0].stride) {
      exchange(1, 2);
      exchange(0, 1);
    }
    const auto spread = [&](Axis& axis) {
      const int across = max(min(axis.count, lanes), 1), rest = small_quotient(rank, across);
      const int first = rank - rest * across;
      first_ += first * axis.stride;
      first_in_tile_ += first * axis.tile_stride;
      axis = {small_quotient(axis.count - first + across - 1, across), across * axis.tile_stride,
              across * axis.stride};
      rank = rest;
      lanes = small_quotient(lanes, across);
    };
    const bool has_few_systems = axes_[2].count < axes_[1].count;
    for (Axis& axis : axes_) spread(axis);
    if (rank > 0) axes_[0].count = 0;
    if (has_few_systems) exchange(1, 2);  // the longer loop goes innermost
  }

  /// `visit(element of the batch, element of the tile)`
  template <class Visit>
  __device__ void operator()(U* data, Element* tiles, const Visit& visit) const {
    const auto& [outer, middle, inner] = axes_;
#pragma unroll 1
    for (int i = 0; i < outer.count; ++i) {
#pragma unroll 1
      for (int j = 0; j < middle.count; ++j) {
        U* element = data + first_ + i * outer.stride + j * middle.stride;
        Element* in_tile = tiles + first_in_tile_ + i * outer.tile_stride + j * middle.tile_stride;
#pragma unroll 4
        for (int k = 0; k < inner.count; ++k) {
          visit(element, in_tile);
          element += inner.stride;
          in_tile += inner.tile_stride;
        }
      }
    }
  }

 private:
  struct Axis {
    int count;
    int tile_stride;
    std::int64_t stride;
  };

  __device__ void exchange(int a, int b) {
    const Axis kept = axes_[a];
    axes_[a] = axes_[b];
    axes_[b] = kept;
  }

  Axis axes_[3];
  std::int64_t first_ = 0;
  int first_in_tile_ = 0;
};

}  // namespace weft::detail::gpu
