#include <weft/space/device.hpp>

#include <cuda_runtime_api.h>

#include <cstdint>

#include <weft/detail/message.hpp>
#include <weft/error.hpp>
#include <weft/impl/cuda/runtime/deferred_error.hpp>
#include <weft/impl/cuda/runtime/deferred_free.hpp>
#include <weft/impl/cuda/runtime/driver.hpp>
#include <weft/impl/cuda/runtime/operation.hpp>
#include <weft/impl/cuda/runtime/per_device.hpp>
#include <weft/space/check.hpp>
#include <weft/space/cuda.hpp>

namespace weft {
namespace {

struct DeviceCount {
  int count = 0;
  cudaError_t status = cudaGetDeviceCount(&count);

  DeviceCount() {
    if (status == cudaSuccess) return;
    count = 0;
    cudaGetLastError();
  }
};

const DeviceCount& cached_device_count() {
  static const DeviceCount once;
  return once;
}

struct CachedProperties : DeviceProperties {
  explicit CachedProperties(Device device) : DeviceProperties() {
    cudaDeviceProp cuda{};
    check_cuda(cudaGetDeviceProperties(&cuda, device.ordinal()), "cudaGetDeviceProperties");
    name = static_cast<const char*>(cuda.name);
    compute_major = cuda.major;
    compute_minor = cuda.minor;
    multiprocessors = cuda.multiProcessorCount;
    max_threads_per_block = cuda.maxThreadsPerBlock;
    max_threads_per_multiprocessor = cuda.maxThreadsPerMultiProcessor;
    shared_bytes_per_block = static_cast<std::int64_t>(cuda.sharedMemPerBlock);
    shared_bytes_per_block_opt_in = static_cast<std::int64_t>(cuda.sharedMemPerBlockOptin);
    shared_bytes_per_multiprocessor = static_cast<std::int64_t>(cuda.sharedMemPerMultiprocessor);
    l2_bytes = cuda.l2CacheSize;
  }
};

/// The device of a stream. The default streams exist on every device, and give `fallback`.
Device device_of(cudaStream_t stream, Device fallback) {
  if (stream == nullptr || stream == cudaStreamLegacy || stream == cudaStreamPerThread)
    return fallback;
  const detail::gpu::Driver& driver = detail::gpu::driver();
  CUcontext context = nullptr;
  CUdevice device = 0;
  check_cuda(driver.cuStreamGetCtx(stream, &context), "Cuda");
  check_cuda(driver.cuCtxPushCurrent_v2(context), "Cuda");
  const CUresult status = driver.cuCtxGetDevice(&device);
  driver.cuCtxPopCurrent_v2(&context);
  check_cuda(status, "Cuda");
  return Device{device};
}

}  // namespace

void detail::gpu::check_exists(Device device) {
  check_cuda(cached_device_count().status, "no GPU");
  if (device.ordinal() < 0 || device.ordinal() >= cached_device_count().count) {
    throw NoDeviceError(message("no GPU with ordinal ", device.ordinal(), ": there are ",
                                cached_device_count().count, ", counted from 0"),
                        cudaErrorInvalidDevice);
  }
}

int Device::count() noexcept { return cached_device_count().count; }

Device Device::current() {
  check_cuda(cached_device_count().status, "no GPU");
  int ordinal = 0;
  check_cuda(cudaGetDevice(&ordinal), "cudaGetDevice");
  return Device{ordinal};
}

void Device::make_current() const {
  detail::gpu::check_exists(*this);
  check_cuda(cudaSetDevice(ordinal_), "make_current");
}

const DeviceProperties& properties(Device device) {
  return detail::gpu::per_device<CachedProperties>(device);
}

Cuda::Cuda() : device_(Device::current()), stream_(nullptr) {}

Cuda::Cuda(CUstream_st* stream) : device_(device_of(stream, Device::current())), stream_(stream) {}

Cuda::Cuda(Device device, CUstream_st* stream) : device_(device), stream_(stream) {
  detail::gpu::check_exists(device);
  if (const Device owner = device_of(stream, device); owner != device) {
    detail::fail<ArgumentError>("Cuda: the stream belongs to device ", owner.ordinal(),
                                ", not to device ", device.ordinal());
  }
}

void Cuda::fence() const {
  const detail::gpu::DeviceScope scope(device_);
  detail::gpu::resume_frees(*this);
  check_cuda(cudaStreamSynchronize(detail::gpu::stream_of(*this)), "fence");
  detail::gpu::throw_deferred_error(*this);
}

}  // namespace weft
