// The batched kernels of CUDA.
#pragma once

#include <cstdint>

#include <weft/impl/cuda/batched/leaf_products.cuh>
#include <weft/impl/cuda/batched/run.cuh>
#include <weft/impl/generic/batched/kernels.hpp>

namespace weft::detail {

template <>
struct BatchedKernels<Cuda> : GenericBatchedKernels<Cuda> {
  template <class Task>
  static void run(const char* op, Cuda space, std::int64_t count, const Task& task) {
    gpu::TaskLauncher<Task>(gpu::Operation(op, space), count, task).run();
  }

  template <class T>
  static void leaf_products(const char* op, Cuda space, const batched::LeafProducts<T>& job) {
    gpu::leaf_products(op, space, job);
  }
};

}  // namespace weft::detail
