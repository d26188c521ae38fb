#pragma once

#include <cstdint>

namespace weft {

namespace detail {

/// These count over all three axes, in the order that forms warps.
__device__ inline int threads_in_block() {
  return static_cast<int>(blockDim.x * blockDim.y * blockDim.z);
}
__device__ inline int rank_in_block() {
  return static_cast<int>((threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x);
}

/// A range that is its own iterator.
class StridedIndices {
 public:
  struct End {};

  __device__ StridedIndices(std::int64_t first, std::int64_t end, std::int64_t step)
      : index_(first), end_(end), step_(step) {}

  [[nodiscard]] __device__ StridedIndices begin() const { return *this; }
  [[nodiscard]] __device__ static End end() { return {}; }
  __device__ std::int64_t operator*() const { return index_; }
  __device__ void operator++() { index_ += step_; }
  __device__ bool operator!=(End /*end*/) const { return index_ < end_; }

 private:
  std::int64_t index_;
  std::int64_t end_;
  std::int64_t step_;
};

}  // namespace detail

/// The calling thread's share of `[first, end)`: `for (auto i : weft::grid_stride(n))`. A grid of
/// any size and shape visits each index once, and neighbouring threads take neighbouring indices.
[[nodiscard]] __device__ inline detail::StridedIndices grid_stride(std::int64_t first,
                                                                   std::int64_t end) {
  const std::int64_t block =
      (std::int64_t{blockIdx.z} * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  const std::int64_t blocks = std::int64_t{gridDim.x} * gridDim.y * gridDim.z;
  const int threads = detail::threads_in_block();
  return {first + block * threads + detail::rank_in_block(), end, blocks * threads};
}

/// The same for `[0, n)`.
[[nodiscard]] __device__ inline detail::StridedIndices grid_stride(std::int64_t n) {
  return grid_stride(0, n);
}

}  // namespace weft
