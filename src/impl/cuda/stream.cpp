#include <cuda_runtime_api.h>

#include <weft/impl/cuda/handles.hpp>
#include <weft/impl/cuda/runtime.hpp>
#include <weft/space/check.hpp>
#include <weft/space/cuda.hpp>

namespace weft::detail {

void order_after(Cuda first, Cuda waiter) {
  if (first == waiter) return;
  const gpu::DeviceScope recording(first.device());
  const gpu::OwnedEvent event = gpu::make_event();
  check_cuda(cudaEventRecord(event.get(), gpu::stream_of(first)), "order_after");
  const gpu::DeviceScope waiting(waiter.device());
  check_cuda(cudaStreamWaitEvent(gpu::stream_of(waiter), event.get()), "order_after");
}

}  // namespace weft::detail
