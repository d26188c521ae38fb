// The SIMD kernels of the batched module. Each runs on the calling thread, over a range of its
// work, in scratch memory that is aligned to a cache line.
#pragma once

#include <cstddef>
#include <cstdint>

#include <weft/impl/generic/batched/kernels.hpp>

namespace weft::detail::simd {

/// The systems in the widest pack, and the bytes of its numbers.
template <Value T>
inline constexpr int most_systems = 64 / sizeof(RealOf<T>);
template <Value T>
inline constexpr std::int64_t pack_bytes = most_systems<T> * sizeof(T);

/// It takes `task.scratch()` packs.
template <class Task>
void run_packed(const Task& task, std::int64_t begin, std::int64_t end, std::byte* scratch);

template <Value T>
struct TallKernels {
  /// The rows that `linear_combinations` takes at a time. With 32 columns they fill an L1 cache.
  static constexpr int block_rows = 512 / sizeof(RealOf<T>);

  /// The bytes of scratch memory for `rows` rows of two blocks.
  static std::int64_t scratch(std::int64_t rows, std::int64_t cols, std::int64_t other_cols) {
    return (rows / most_systems<T> + 2) * (cols + other_cols + 2) * pack_bytes<T>;
  }

  static void leaf_products(const batched::LeafProducts<T>& job, std::int64_t begin,
                            std::int64_t end, std::byte* scratch);
  static void linear_combinations(const DenseProduct<T>& product, std::int64_t begin,
                                  std::int64_t end, std::byte* scratch);
};

}  // namespace weft::detail::simd
