// Wrappers of `cp.async`, `ldmatrix` and `mma` for a pipelined matrix product of bytes, with
// fallbacks for the GPUs that lack them.
#pragma once

#include <cstdint>

#include <weft/impl/cuda/runtime/launch.cuh>

namespace weft::detail::gpu {

/// The unit in which bytes move to shared memory, and from it to the tensor cores.
inline constexpr int chunk_bytes = 16;

/// A chunk of bytes that lie `stride` apart, with zeros after the first `count`.
__device__ inline uint4 gather_chunk(const std::uint8_t* from, std::int64_t stride, int count) {
  unsigned words[4] = {};
#pragma unroll
  for (int b = 0; b < chunk_bytes; ++b) {
    if (b < count) words[b / 4] |= unsigned{__ldg(from + b * stride)} << (b % 4 * 8);
  }
  return {words[0], words[1], words[2], words[3]};
}

/// A chunk at any address. It may read the 3 bytes before it and the 4 after.
__device__ inline uint4 unaligned_chunk(const std::uint8_t* from) {
  const auto skew = static_cast<unsigned>(reinterpret_cast<std::uintptr_t>(from) % 4);
  const auto* words = reinterpret_cast<const unsigned*>(from - skew);
  const auto word = [&](int w) {
    return __funnelshift_r(__ldg(words + w), __ldg(words + w + 1), 8 * skew);
  };
  return {word(0), word(1), word(2), word(3)};
}

__device__ inline unsigned shared_address(const void* pointer) {
  return static_cast<unsigned>(__cvta_generic_to_shared(pointer));
}

/// Starts to copy an aligned chunk to shared memory, with zeros after the first `count` bytes.
__device__ inline void copy_chunk_async(const std::uint8_t* from, int count, uint4* to) {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(shared_address(to)), "l"(from),
               "r"(max(min(count, chunk_bytes), 0)));
#else
  // Clamping `count` first would be wrong: ptxas 13.0 miscompiles `clamp(x, 0, 16) == 16` on sm_90.
  if (count >= chunk_bytes) {
    *to = __ldg(reinterpret_cast<const uint4*>(from));
  } else {
    *to = {};
#pragma unroll 1
    for (int b = 0; b < count; ++b) reinterpret_cast<std::uint8_t*>(to)[b] = from[b];
  }
#endif
}

/// Closes a group of this thread's copies.
__device__ inline void commit_copies() {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.commit_group;");
#endif
}

/// Waits for all of the block's groups but the latest `Pending`.
template <int Pending>
__device__ void await_copies() {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.wait_group %0;" ::"n"(Pending) : "memory");
#endif
  __syncthreads();
}

/// `ldmatrix`: each lane passes the address of a chunk in shared memory. Lane `l` gets, as
/// `words[m]`, word `l % 4` of the chunk that lane `8 * m + l / 4` passed.
__device__ inline void load_fragments(const uint4* chunk, unsigned (&words)[4]) {
#if __CUDA_ARCH__ >= 750
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3])
               : "r"(shared_address(chunk))
               : "memory");
#else
  for (int m = 0; m < 4; ++m) {
    const unsigned named = __shfl_sync(whole_warp, shared_address(chunk), 8 * m + lane_rank() / 4);
    words[m] = static_cast<const unsigned*>(__cvta_shared_to_generic(named))[lane_rank() % 4];
  }
#endif
}

/// Accumulates the dot products of 8 row chunks with 8 column chunks. Lane `l` supplies word
/// `l % 4` of row and column `l / 4`, and holds that row's sums with columns `2 * (l % 4)` and
/// the next.
__device__ inline void multiply_8x8(unsigned row, unsigned col, int& left, int& right) {
#if __CUDA_ARCH__ >= 750
  asm("mma.sync.aligned.m8n8k16.row.col.s32.u8.u8.s32 {%0, %1}, {%2}, {%3}, {%0, %1};"
      : "+r"(left), "+r"(right)
      : "r"(row), "r"(col));
#else
  for (int w = 0; w < 4; ++w) {
    const unsigned a = __shfl_sync(whole_warp, row, w, 4);
    const unsigned b = __shfl_sync(whole_warp, col, lane_rank() % 4 * 8 + w);
    const unsigned c = __shfl_sync(whole_warp, col, lane_rank() % 4 * 8 + 4 + w);
    for (int shift = 0; shift < 32; shift += 8) {
      left += static_cast<int>((a >> shift & 255) * (b >> shift & 255));
      right += static_cast<int>((a >> shift & 255) * (c >> shift & 255));
    }
  }
#endif
}

/// The same for 16 rows and 8 columns of two chunks each. The elements of `rows` alternate between
/// the upper 8 rows and the lower 8. `sums` has two for the upper rows, and then two for the lower.
__device__ inline void multiply_16x8(const unsigned (&rows)[4], unsigned col_front,
                                     unsigned col_back, int (&sums)[4]) {
#if __CUDA_ARCH__ >= 800
  asm("mma.sync.aligned.m16n8k32.row.col.s32.u8.u8.s32 "
      "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
      : "+r"(sums[0]), "+r"(sums[1]), "+r"(sums[2]), "+r"(sums[3])
      : "r"(rows[0]), "r"(rows[1]), "r"(rows[2]), "r"(rows[3]), "r"(col_front), "r"(col_back));
#else
  multiply_8x8(rows[0], col_front, sums[0], sums[1]);
  multiply_8x8(rows[1], col_front, sums[2], sums[3]);
  multiply_8x8(rows[2], col_back, sums[0], sums[1]);
  multiply_8x8(rows[3], col_back, sums[2], sums[3]);
#endif
}

}  // namespace weft::detail::gpu
