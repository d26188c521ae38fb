// The tuned module's kernels and tuning choices on CUDA.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include <weft/impl/cuda/primitives/backend.cuh>
#include <weft/impl/cuda/tuned/block_product.cuh>
#include <weft/impl/cuda/tuned/product.cuh>
#include <weft/impl/cuda/tuned/race.hpp>
#include <weft/impl/cuda/tuned/stencil_product.cuh>
#include <weft/impl/generic/tuned/kernels.hpp>

namespace weft::detail {

template <>
struct TunedKernels<Cuda> : GenericTunedKernels<Cuda> {
  template <class Matrix, class T, Finisher<T> Rows>
  static void multiply(const char* op, const Matrix& A, VectorView<const T, Cuda> x,
                       const Rows& rows) {
    gpu::multiply_windows(op, A, x, rows);
  }

  template <class Matrix, class T>
  static void multiply_block(const Matrix& A, const Spmm<T, Cuda>& product) {
    gpu::multiply_block(A, product);
  }

  template <class T>
  static bool choose_launch(const AnyCsr<T, Cuda>& A, sliced::Launch& launch,
                            FunctionRef<void(const Spmv<T, Cuda>&)> multiply) {
    return gpu::race_launches(A, launch, multiply);
  }

  static std::string launch_details(sliced::Launch launch) {
    return message(", ", launch.threads, " threads to ", launch.windows * sliced::window_rows,
                   " rows",
                   launch.walk == sliced::Walk::streaming ? ", evicted first"
                   : launch.walk == sliced::Walk::light   ? ", few loads in flight"
                                                          : "");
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
