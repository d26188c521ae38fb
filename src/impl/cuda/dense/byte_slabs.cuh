// Streams tiles of byte points through shared memory, a slab of coordinates at a time.
#pragma once

#include <cstdint>

#include <weft/dense/array_view.hpp>
#include <weft/impl/cuda/dense/pair_tiles.cuh>
#include <weft/impl/cuda/dense/tensor_cores.cuh>

namespace weft::detail::gpu {

using BytePoints = DenseMatrixView<const std::uint8_t, Cuda>;

/// Whether every point is contiguous and aligned to a 16-byte chunk, as `cp.async` needs.
inline bool in_aligned_chunks(const BytePoints& points) {
  return points.stride(1) == 1 && points.stride(0) % chunk_bytes == 0 &&
         reinterpret_cast<std::uintptr_t>(points.data()) % chunk_bytes == 0;
}

/// A slab holds `Tiling::depth` bytes of a tile's rows, and then of its columns.
template <class Tiling>
struct SlabLayout {
  static constexpr int point_chunks = Tiling::depth / chunk_bytes;
  static constexpr int chunks = (Tiling::rows + Tiling::cols) * point_chunks;

  /// An XOR swizzle against bank conflicts: the same chunk of 8 points covers all the banks.
  __device__ static int place(int point, int chunk) {
    return point * point_chunks + (chunk ^ (point % 8 * point_chunks / 8));
  }
};

/// Loads the slabs of a block's tiles in turn. It runs ahead of the arithmetic, even into the next
/// tile. It pads with zeros past the last coordinate, and repeats the last point past the end.
template <class Tiling, bool Aligned>
class SlabLoader {
 public:
  __device__ explicit SlabLoader(const BytePoints& points)
      : points_(points), tile_(points.rows()), depth_(static_cast<Depth>(points.cols())) {
    start_tile();
  }

  /// Commits the current slab as one group of asynchronous copies. Past the last tile it loads
  /// zeros: with no branch here, the compiler can interleave the copies with the products.
  __device__ void load(uint4* slab) const {
    load_side<Tiling::rows>(rows_, slab);
    load_side<Tiling::cols>(cols_, slab + Tiling::rows * Layout::point_chunks);
    commit_copies();
  }

  __device__ void advance() {
    first_k_ += Tiling::depth;
    if (first_k_ < depth_) return;
    tile_.advance();
    start_tile();
  }

 private:
  using Layout = SlabLayout<Tiling>;
  using Depth = typename Tiling::Sum;
  static constexpr int pass_points = Tiling::threads / Layout::point_chunks;

  struct Side {
    const std::uint8_t* data;
    int last_point;
  };

  __device__ void start_tile() {
    first_k_ = tile_.done() ? depth_ : 0;
    if (tile_.done()) return;
    const auto side = [&](std::int64_t first, int count) {
      return Side{&points_(first, 0), static_cast<int>(min(points_.rows() - first, count)) - 1};
    };
    rows_ = side(tile_.row(), Tiling::rows);
    cols_ = side(tile_.col(), Tiling::cols);
  }

  template <int Points>
  __device__ void load_side(Side side, uint4* slab) const {
    const int point = thread_rank() / Layout::point_chunks;
    const int chunk = thread_rank() % Layout::point_chunks;
    const Depth k = first_k_ + chunk * chunk_bytes;
    const auto count = static_cast<int>(min(depth_ - k, Tiling::depth));
    const std::int64_t stride = Aligned ? 1 : points_.stride(1);
    const std::uint8_t* first = side.data + (count > 0 ? k * stride : 0);

    const auto each_chunk = [&](auto copy) {
#pragma unroll
      for (int pass = 0; pass < Points; pass += pass_points) {
        const auto source = static_cast<unsigned>(min(point + pass, side.last_point));
        copy(first + source * points_.stride(0),
             slab + Layout::place(point, chunk) + pass * Layout::point_chunks);
      }
    };
    if constexpr (Aligned) {
      each_chunk([&](const std::uint8_t* from, uint4* to) { copy_chunk_async(from, count, to); });
    } else if (stride == 1 && first_k_ > 0 && first_k_ + Tiling::depth + 4 <= depth_) {
      each_chunk([&](const std::uint8_t* from, uint4* to) { *to = unaligned_chunk(from); });
    } else {
      each_chunk(
          [&](const std::uint8_t* from, uint4* to) { *to = gather_chunk(from, stride, count); });
    }
  }

  const BytePoints& points_;
  typename Tiling::Walk tile_;
  Depth depth_;
  Depth first_k_ = 0;
  Side rows_{points_.data(), 0};
  Side cols_{points_.data(), 0};
};

}  // namespace weft::detail::gpu
