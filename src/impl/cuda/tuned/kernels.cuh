// The tuned module's kernels and tuning choices on CUDA.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include <weft/impl/cuda/primitives/backend.cuh>
#include <weft/impl/cuda/tuned/block_product.cuh>
#include <weft/impl/cuda/tuned/product.cuh>
#include <weft/impl/cuda/tuned/race.hpp>
#include <weft/impl/generic/tuned/kernels.hpp>

namespace weft::detail {

template <>
struct TunedKernels<Cuda> : GenericTunedKernels<Cuda> {
  template <class Stored, class T, Finisher<T> Rows>
  static void multiply(const char* op, const sliced::Matrix<Stored>& A, VectorView<const T, Cuda> x,
                       const Rows& rows) {
    gpu::multiply_sliced(op, A, x, rows);
  }

  template <class Stored, class T>
  static void multiply_block(const sliced::Matrix<Stored>& A, const Spmm<T, Cuda>& product) {
    gpu::multiply_sliced_block(A, product);
  }

  template <class T>
  static bool choose_launch(const AnyCsr<T, Cuda>& A, const TuneOptions& options,
                            sliced::Launch& launch,
                            FunctionRef<void(const Spmv<T, Cuda>&)> multiply) {
    // The break-even count of products: the cost of timing, measured in CSR products, divided by
    // the fraction of a product that it saves.
    constexpr std::int64_t break_even = 300;
    // Timing allocates an x, which mustn't be larger than the matrix.
    const bool pays = options.expected_products >= break_even && A.cols <= A.entries() &&
                      A.entries() >= few_entries;
    return !pays || gpu::race_launches(A, launch, multiply);
  }

  static std::string launch_details(sliced::Launch launch) {
    return message(", ", launch.threads, " threads to ", launch.windows * sliced::window_rows,
                   " rows", launch.evict_first ? ", evicted first" : "");
  }

  template <class T>
  static Buffer<std::byte, Cuda> cut_rows(const char* op, const AnyCsr<T, Cuda>& A) {
    if (A.entries() == 0) return Buffer<std::byte, Cuda>(A.space);
    constexpr int work = gpu::TileShape<T>::work;
    const AnySegments rows{A.rows, A.entries(), 0, A.offsets};
    Buffer<std::byte, Cuda> cuts(
        op, A.space, (div_up(total_work(rows), work) + 1) * std::int64_t{sizeof(gpu::Cut)});
    gpu::find_cuts({op, A.space}, rows, work, reinterpret_cast<gpu::Cut*>(cuts.data()));
    return cuts;
  }
};

}  // namespace weft::detail
