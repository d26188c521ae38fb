// Device memory, from a stream-ordered pool that is weft's alone: the application's default pool
// keeps its settings.
#include <weft/impl/cuda/runtime/pool.hpp>

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>
#include <limits>
#include <mutex>
#include <unordered_map>

#include <weft/detail/message.hpp>
#include <weft/error.hpp>
#include <weft/impl/cuda/runtime/deferred_free.hpp>
#include <weft/impl/cuda/runtime/deferred_release.hpp>
#include <weft/impl/cuda/runtime/handles.hpp>
#include <weft/impl/cuda/runtime/operation.hpp>
#include <weft/impl/cuda/runtime/per_device.hpp>
#include <weft/space/check.hpp>
#include <weft/space/cuda.hpp>
#include <weft/space/device.hpp>

namespace weft {
namespace {

struct Pool {
  /// Null on a device without pools, or with `WEFT_POOL=0`, which gives memory checkers exact
  /// bounds. Freeing then waits.
  cudaMemPool_t handle = nullptr;
  std::size_t device_bytes = 0;

  explicit Pool(Device device) {
    const char* op = "creating the memory pool";
    std::size_t free_bytes = 0;
    check_cuda(cudaMemGetInfo(&free_bytes, &device_bytes), op);
    int supported = 0;
    check_cuda(
        cudaDeviceGetAttribute(&supported, cudaDevAttrMemoryPoolsSupported, device.ordinal()), op);
    if (supported == 0 || !detail::gpu::environment_flag("WEFT_POOL", true)) return;

    cudaMemPoolProps settings{};
    settings.allocType = cudaMemAllocationTypePinned;
    settings.location.type = cudaMemLocationTypeDevice;
    settings.location.id = device.ordinal();
    check_cuda(cudaMemPoolCreate(&handle, &settings), op);
    // By default a pool empties at every fence, and may make one stream wait for another in order
    // to reuse its memory.
    std::uint64_t keep = std::numeric_limits<std::uint64_t>::max();
    int never = 0;
    check_cuda(cudaMemPoolSetAttribute(handle, cudaMemPoolAttrReleaseThreshold, &keep), op);
    check_cuda(cudaMemPoolSetAttribute(handle, cudaMemPoolReuseAllowInternalDependencies, &never),
               op);
  }

  [[nodiscard]] std::int64_t bytes(cudaMemPoolAttr attribute) const {
    std::uint64_t value = 0;
    if (handle != nullptr) {
      check_cuda(cudaMemPoolGetAttribute(handle, attribute, &value), "memory_use");
    }
    return static_cast<std::int64_t>(value);
  }
};

const Pool& pool_of(Device device) { return detail::gpu::per_device<Pool>(device); }

void free_on(cudaStream_t stream, const Pool& pool, void* data) {
  check_cuda(pool.handle != nullptr ? cudaFreeAsync(data, stream) : cudaFree(data), "free");
}

/// Frees on a side stream, for memory whose own stream may be destroyed or be capturing.
void free_unused(Device device, void* data) {
  struct SideStream {
    explicit SideStream(Device /*device*/) {}
    detail::gpu::OwnedStream stream = detail::gpu::make_stream();
  };
  const detail::gpu::DeviceScope scope(device);
  const detail::gpu::OutsideCapture outside;
  free_on(detail::gpu::per_context<SideStream>(device).stream.get(), pool_of(device), data);
}

/// What a free must know of its allocation, beyond the space. Usually both fields are 0.
struct Origin {
  std::uint64_t thread = 0;        // see `thread_of`
  unsigned long long capture = 0;  // the id of the capture whose graph allocates it
};

class Origins {
 public:
  static Origins& instance() {
    static auto& origins = detail::gpu::never_destroyed<Origins>();
    return origins;
  }

  void add(void* data, Origin origin) {
    if (origin.thread == 0 && origin.capture == 0) return;
    const std::lock_guard lock(mutex_);
    unusual_[data] = origin;
  }

  Origin take(void* data) {
    const std::lock_guard lock(mutex_);
    const auto found = unusual_.extract(data);
    return found ? found.mapped() : Origin{};
  }

 private:
  std::mutex mutex_;
  std::unordered_map<void*, Origin> unusual_;
};

}  // namespace

MemoryUse memory_use(Device device) {
  const Pool& pool = pool_of(device);
  const detail::gpu::DeviceScope scope(device);
  std::size_t free_bytes = 0;
  std::size_t total_bytes = 0;
  check_cuda(cudaMemGetInfo(&free_bytes, &total_bytes), "memory_use");
  return {.total_bytes = static_cast<std::int64_t>(total_bytes),
          .free_bytes = static_cast<std::int64_t>(free_bytes),
          .pool_reserved_bytes = pool.bytes(cudaMemPoolAttrReservedMemCurrent),
          .pool_used_bytes = pool.bytes(cudaMemPoolAttrUsedMemCurrent)};
}

void trim_pool(Device device, std::int64_t keep_bytes) {
  if (keep_bytes < 0) detail::fail<ArgumentError>("trim_pool: keep_bytes is ", keep_bytes);
  if (const Pool& pool = pool_of(device); pool.handle != nullptr) {
    const detail::gpu::DeviceScope scope(device);
    check_cuda(cudaMemPoolTrimTo(pool.handle, static_cast<std::size_t>(keep_bytes)), "trim_pool");
  }
}

namespace detail {

bool gpu::has_pool(Device device) { return pool_of(device).handle != nullptr; }

void* Memory<Cuda>::allocate(Cuda space, std::size_t bytes) {
  const Pool& pool = pool_of(space.device());
  const gpu::DeviceScope scope(space.device());
  const gpu::OutsideCapture outside;
  gpu::resume_frees(space);
  const Origin origin{gpu::thread_of(space),
                      pool.handle != nullptr ? gpu::capture_on(space).id : 0};
  void* data = nullptr;
  const auto attempt = [&] {
    if (bytes > pool.device_bytes) return cudaErrorMemoryAllocation;
    if (pool.handle == nullptr) return cudaMalloc(&data, bytes);
    return cudaMallocFromPoolAsync(&data, bytes, pool.handle, gpu::stream_of(space));
  };

  cudaError_t status = attempt();
  if (status == cudaErrorMemoryAllocation) {
    cudaGetLastError();
    trim_pool(space.device());
    status = attempt();
  }
  if (status == cudaErrorMemoryAllocation) {
    cudaGetLastError();
    trim_pool(space.device());
    const MemoryUse use = memory_use(space.device());
    fail<OutOfMemoryError>("out of memory on device ", space.device().ordinal(), ": ", bytes,
                           " bytes were asked for, and ", use.free_bytes, " of ", use.total_bytes,
                           " are free");
  }
  check_cuda(status, "allocating device memory");
  try {
    Origins::instance().add(data, origin);
  } catch (...) {
    free_on(gpu::stream_of(space), pool, data);
    throw;
  }
  return data;
}

void Memory<Cuda>::deallocate(Cuda space, void* data) noexcept {
  try {
    const gpu::DeviceScope scope(space.device());
    const gpu::OutsideCapture outside;
    const Origin origin = Origins::instance().take(data);
    if (gpu::is_releasing_after(space)) return free_unused(space.device(), data);
    gpu::resume_frees(space);

    // This thread can't name another's `cudaStreamPerThread`, so it frees on the legacy default
    // stream, which waits for that one.
    const Cuda last = origin.thread == gpu::thread_of(space) ? space : Cuda{space.device()};
    const gpu::Capture capture = gpu::capture_on(space);
    const bool is_graph_allocation = origin.capture != 0 && origin.capture == capture.id;
    if (!is_graph_allocation && (last == space ? capture : gpu::capture_on(last)).blocks)
      return gpu::defer_free(space, capture.graph, data, free_unused);
    free_on(gpu::stream_of(last), pool_of(space.device()), data);
  } catch (...) {  // NOLINT(bugprone-empty-catch): CUDA has shut down, or the next call reports it
  }
}

void Memory<Cuda>::copy(Cuda space, const void* from, void* to, std::size_t bytes) {
  const gpu::Operation op("copy", space);
  op.queued(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, op.stream()));
}

}  // namespace detail
}  // namespace weft
