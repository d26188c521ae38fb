#include <weft/dense/pinned_managed.hpp>

#include <cuda_runtime_api.h>

#include <cstddef>

#include <weft/dense/detail/shareable.hpp>
#include <weft/detail/message.hpp>
#include <weft/error.hpp>
#include <weft/impl/cuda/runtime/deferred_free.hpp>
#include <weft/impl/cuda/runtime/deferred_release.hpp>
#include <weft/impl/cuda/runtime/driver.hpp>
#include <weft/impl/cuda/runtime/operation.hpp>
#include <weft/impl/cuda/runtime/per_device.hpp>
#include <weft/space/check.hpp>

namespace weft::detail {
namespace {

// CUDA 13 gave the old names to the forms that take a location.
#if CUDART_VERSION >= 13000
constexpr auto& prefetch_range = cudaMemPrefetchAsync;
constexpr auto& advise_range = cudaMemAdvise;
#else
constexpr auto& prefetch_range = cudaMemPrefetchAsync_v2;
constexpr auto& advise_range = cudaMemAdvise_v2;
#endif

bool is_managed(const char* op, const void* data) {
  cudaPointerAttributes attributes{};
  check_cuda(cudaPointerGetAttributes(&attributes, data), op);
  return attributes.type == cudaMemoryTypeManaged;
}

/// Without this, as on Windows, CUDA moves whole allocations at each launch and refuses hints.
bool moves_pages_on_demand(const char* op, Device device) {
  int able = 0;
  check_cuda(cudaDeviceGetAttribute(&able, cudaDevAttrConcurrentManagedAccess, device.ordinal()),
             op);
  return able != 0;
}

void free_managed(Device device, void* data) {
  const gpu::DeviceScope scope(device);
  const gpu::OutsideCapture outside;
  check_cuda(cudaFree(data), "free");
}

}  // namespace

void* allocate_pinned(std::size_t bytes) {
  if (bytes == 0) return nullptr;
  gpu::check_exists(Device::current());
  const gpu::OutsideCapture outside;
  void* data = nullptr;
  check_cuda(cudaHostAlloc(&data, bytes, cudaHostAllocPortable | cudaHostAllocMapped),
             message("pinned_vector of ", bytes, " bytes").c_str());
  return data;
}

void* allocate_staging(Cuda space, std::size_t bytes) {
  const gpu::DeviceScope scope(space.device());
  return allocate_pinned(bytes);
}

void free_pinned(void* data) noexcept {
  try {
    int ordinal = 0;
    check_cuda(gpu::driver().cuPointerGetAttribute(&ordinal, CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL,
                                                   reinterpret_cast<CUdeviceptr>(data)),
               "free");
    const gpu::DeviceScope scope(Device{ordinal});
    const gpu::OutsideCapture outside;
    check_cuda(cudaFreeHost(data), "free");
  } catch (...) {  // NOLINT(bugprone-empty-catch): CUDA has shut down, or the next call reports it
  }
}

void* allocate_managed(Cuda space, std::size_t bytes) {
  if (bytes == 0) return nullptr;
  const gpu::DeviceScope scope(space.device());
  const gpu::OutsideCapture outside;
  void* data = nullptr;
  check_cuda(cudaMallocManaged(&data, bytes, cudaMemAttachGlobal),
             message("managed_vector of ", bytes, " bytes").c_str());
  return data;
}

void* allocate_shareable(Cuda space, std::size_t bytes) {
  if (bytes == 0) return nullptr;
  const gpu::DeviceScope scope(space.device());
  void* data = nullptr;
  check_cuda(cudaMalloc(&data, bytes), message("allocating ", bytes, " bytes to share").c_str());
  return data;
}

void free_managed(Cuda space, void* data) noexcept {
  try {
    const gpu::DeviceScope scope(space.device());
    const gpu::Capture capture =
        gpu::is_releasing_after(space) ? gpu::Capture{} : gpu::capture_on(space);
    capture.blocks ? gpu::defer_free(space, capture.graph, data, free_managed)
                   : free_managed(space.device(), data);
  } catch (...) {  // NOLINT(bugprone-empty-catch): CUDA has shut down, or the next call reports it
  }
}

void give_hint(const char* op, Cuda space, const Footprint& elements, Hint hint) {
  if (elements.size == 0) return;
  const gpu::Operation operation(op, space);
  if (!is_managed(op, elements.data)) {
    fail<ArgumentError>(op, ": x isn't in managed memory; make it with managed_vector");
  }
  if (!moves_pages_on_demand(op, space.device())) return;

  const auto bytes = static_cast<std::size_t>((elements.size - 1) * elements.stride_bytes +
                                              elements.element_bytes);
  cudaMemLocation place{};
  place.type = hint == Hint::to_host ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice;
  place.id = hint == Hint::to_host ? 0 : space.device().ordinal();
  if (hint == Hint::to_device || hint == Hint::to_host) {
    operation.queued(prefetch_range(elements.data, bytes, place, 0, operation.stream()));
  } else {
    const cudaMemoryAdvise advice =
        hint == Hint::read_mostly ? cudaMemAdviseSetReadMostly : cudaMemAdviseUnsetReadMostly;
    check_cuda(advise_range(elements.data, bytes, advice, place), op);
  }
}

}  // namespace weft::detail
