// The linker's --wrap sends the calls to these, and gives CUDA's own the prefix __real_.
#include <cuda_runtime_api.h>

#include "faults/allocators.hpp"

namespace {

template <class Call>
cudaError_t take_on_device(const Call& call) {
  const cudaError_t status = test::device_allocator.refuses(2) ? cudaErrorMemoryAllocation : call();
  if (status == cudaSuccess) ++test::device_allocator.live;
  return status;
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" {

decltype(cudaFree) __real_cudaFree;
decltype(cudaFreeAsync) __real_cudaFreeAsync;
cudaError_t __real_cudaMalloc(void** data, size_t bytes);
cudaError_t __real_cudaMallocFromPoolAsync(void** data, size_t bytes, cudaMemPool_t pool,
                                           cudaStream_t stream);

cudaError_t __wrap_cudaMalloc(void** data, size_t bytes) {
  return take_on_device([&] { return __real_cudaMalloc(data, bytes); });
}
cudaError_t __wrap_cudaMallocFromPoolAsync(void** data, size_t bytes, cudaMemPool_t pool,
                                           cudaStream_t stream) {
  return take_on_device([&] { return __real_cudaMallocFromPoolAsync(data, bytes, pool, stream); });
}
cudaError_t __wrap_cudaFree(void* data) {
  if (data != nullptr) --test::device_allocator.live;
  return __real_cudaFree(data);
}
cudaError_t __wrap_cudaFreeAsync(void* data, cudaStream_t stream) {
  --test::device_allocator.live;
  return __real_cudaFreeAsync(data, stream);
}
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
