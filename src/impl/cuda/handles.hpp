// Owners of CUDA's handles. Failures to destroy one are dropped: CUDA may have shut down.
#pragma once

#include <cuda_runtime_api.h>

#include <memory>

#include <weft/space/check.hpp>

namespace weft::detail::gpu {

struct Destroy {
  void operator()(cudaEvent_t event) const noexcept { cudaEventDestroy(event); }
  void operator()(cudaStream_t stream) const noexcept { cudaStreamDestroy(stream); }
  void operator()(cudaGraph_t graph) const noexcept { cudaGraphDestroy(graph); }
  void operator()(cudaGraphExec_t graph) const noexcept { cudaGraphExecDestroy(graph); }
};

using OwnedEvent = std::unique_ptr<CUevent_st, Destroy>;
using OwnedStream = std::unique_ptr<CUstream_st, Destroy>;

/// On the current device.
inline OwnedEvent make_event(unsigned flags = 0) {
  cudaEvent_t event = nullptr;
  check_cuda(cudaEventCreateWithFlags(&event, cudaEventDisableTiming | flags), "cudaEventCreate");
  return OwnedEvent(event);
}

/// On the current device. It doesn't synchronise with the default stream.
inline OwnedStream make_stream() {
  cudaStream_t stream = nullptr;
  check_cuda(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "cudaStreamCreate");
  return OwnedStream(stream);
}

}  // namespace weft::detail::gpu
