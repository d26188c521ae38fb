// Owners of CUDA's handles. Failures to destroy one are dropped: CUDA may have shut down.
#pragma once

#include <cuda_runtime_api.h>

#include <memory>

#include <weft/impl/cuda/runtime/driver.hpp>
#include <weft/impl/cuda/runtime/operation.hpp>
#include <weft/space/check.hpp>

namespace weft::detail::gpu {

/// A deleter that works on any thread, whatever its current device, without invalidating a capture.
struct Destroy {
  // NOLINTBEGIN(bugprone-exception-escape): only the first `driver()` may throw
  void operator()(cudaEvent_t event) const noexcept { run(driver().cuEventDestroy_v2, event); }
  void operator()(cudaStream_t stream) const noexcept { run(driver().cuStreamDestroy_v2, stream); }
  void operator()(cudaGraph_t graph) const noexcept { run(driver().cuGraphDestroy, graph); }
  void operator()(cudaGraphExec_t graph) const noexcept { run(driver().cuGraphExecDestroy, graph); }
  // NOLINTEND(bugprone-exception-escape)

 private:
  template <class Handle>
  static void run(CUresult (*destroy)(Handle), Handle handle) {
    const OutsideCapture outside;
    destroy(handle);
  }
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
