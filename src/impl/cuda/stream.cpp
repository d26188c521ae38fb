#include <cuda_runtime_api.h>

#include <weft/impl/cuda/handles.hpp>
#include <weft/impl/cuda/runtime.hpp>
#include <weft/space/check.hpp>
#include <weft/space/cuda.hpp>

namespace weft {

namespace gpu = detail::gpu;

void Cuda::order_after(Cuda first) const {
  if (first == *this) return;
  const gpu::DeviceScope recording(first.device());
  const gpu::OwnedEvent event = gpu::make_event();
  check_cuda(cudaEventRecord(event.get(), gpu::stream_of(first)), "order_after");
  const gpu::DeviceScope waiting(device_);
  check_cuda(cudaStreamWaitEvent(gpu::stream_of(*this), event.get()), "order_after");
}

}  // namespace weft
