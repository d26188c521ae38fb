// What the GPU benchmarks share.
#pragma once

#include <cublas_v2.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

#include "support/compare.hpp"
#include "support/data.hpp"

namespace bench {

template <class T>
using GpuVector = weft::Vector<T, weft::Cuda>;

inline void fence_gpu() { weft::Cuda{}.fence(); }

inline std::string power_name(int exponent) { return "2^" + std::to_string(exponent); }

/// Random values on the GPU. Past 2^20 they repeat, which is quicker to make and as fast to read.
template <class T>
weft::Vector<T, weft::Cuda> random_on_gpu(std::int64_t size, int seed) {
  const auto first = random_vector<T>(std::min<std::int64_t>(size, (1 << 20) + 1), seed);
  weft::Vector<T, weft::Cuda> x(weft::Cuda{}, size, weft::uninitialized);
  weft::copy(first, x.view().slice(0, first.size()));
  for (std::int64_t done = first.size(); done < size; done *= 2) {
    const std::int64_t count = std::min(done, size - done);
    weft::copy(x.view().slice(0, count), x.view().slice(done, count));
  }
  return x;
}

/// The yardstick for bandwidth: `cudaMemcpyAsync` of 1 GiB, counting the bytes read and written.
inline Contender copy_yardstick() {
  constexpr std::int64_t size = std::int64_t{1} << 27;
  const auto memory =
      std::make_shared<weft::Vector<double, weft::Cuda>>(random_on_gpu<double>(2 * size, 9));
  const auto run = [memory] {
    weft::check_cuda(cudaMemcpyAsync(memory->data() + size, memory->data(), size * sizeof(double),
                                     cudaMemcpyDeviceToDevice));
  };
  return {.name = "copy", .run = run, .yardstick_bytes = 2.0 * size * sizeof(double)};
}

inline cublasHandle_t cublas(cublasPointerMode_t mode) {
  static auto* const handle = [] {
    cublasHandle_t made = nullptr;
    weft::check_cublas(cublasCreate(&made));
    return made;
  }();
  weft::check_cublas(cublasSetPointerMode(handle, mode));
  return handle;
}

}  // namespace bench
