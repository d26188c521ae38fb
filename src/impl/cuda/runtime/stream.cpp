#include <weft/space/stream.hpp>

#include <cuda_runtime_api.h>

#include <weft/detail/message.hpp>
#include <weft/error.hpp>
#include <weft/impl/cuda/runtime/deferred_free.hpp>
#include <weft/impl/cuda/runtime/deferred_release.hpp>
#include <weft/impl/cuda/runtime/handles.hpp>
#include <weft/impl/cuda/runtime/operation.hpp>
#include <weft/space/check.hpp>
#include <weft/space/cuda.hpp>

namespace weft {

namespace gpu = detail::gpu;

Stream::Stream(Device device) : space_(device) {
  const gpu::DeviceScope scope(device);
  const gpu::OutsideCapture outside;
  space_ = Cuda{device, gpu::make_stream().release()};
}

Stream::~Stream() {
  if (!owns_) return;
  gpu::resume_frees(space_);
  gpu::retire_stream(space_);
}

Cuda Stream::space() const& {
  if (!owns_) detail::fail<ArgumentError>("Stream: it was moved away, and has no space");
  return space_;
}

void Cuda::order_after(Cuda first) const {
  if (first == *this) return;
  const gpu::DeviceScope recording(first.device());
  const gpu::OwnedEvent event = gpu::make_event();
  check_cuda(cudaEventRecord(event.get(), gpu::stream_of(first)), "order_after");
  const gpu::DeviceScope waiting(device_);
  check_cuda(cudaStreamWaitEvent(gpu::stream_of(*this), event.get()), "order_after");
}

}  // namespace weft
