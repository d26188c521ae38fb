// Pinning memory is slow, so the buffers of `PinnedResult` are made in batches, and never freed.
#include <cuda_runtime_api.h>

#include <cstddef>
#include <mutex>
#include <vector>

#include <weft/impl/cuda/runtime/operation.hpp>
#include <weft/impl/cuda/runtime/per_device.hpp>
#include <weft/space/check.hpp>
#include <weft/space/cuda.hpp>

namespace weft::detail {

struct Memory<Cuda>::PinnedResult::FreeList {
  explicit FreeList(Device /*device*/) {}

  std::mutex mutex;
  std::vector<void*> buffers;
  std::size_t made = 0;
};

Memory<Cuda>::PinnedResult::PinnedResult(Cuda space)
    : free_list_(&gpu::per_context<FreeList>(space.device())) {
  FreeList& all = *free_list_;
  const std::lock_guard lock(all.mutex);
  if (all.buffers.empty()) {
    constexpr std::size_t batch = 16;
    all.buffers.reserve(all.made + batch);  // so that the destructor never allocates
    const gpu::DeviceScope scope(space.device());
    const gpu::OutsideCapture outside;
    void* memory = nullptr;
    check_cuda(cudaHostAlloc(&memory, batch * bytes, cudaHostAllocPortable | cudaHostAllocMapped),
               "allocating pinned memory");
    for (std::size_t i = 0; i < batch; ++i) {
      all.buffers.push_back(static_cast<std::byte*>(memory) + i * bytes);
    }
    all.made += batch;
  }
  data_ = all.buffers.back();
  all.buffers.pop_back();
}

Memory<Cuda>::PinnedResult::~PinnedResult() {
  const std::lock_guard lock(free_list_->mutex);
  free_list_->buffers.push_back(data_);
}

}  // namespace weft::detail
