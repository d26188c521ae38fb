#include <weft/impl/cuda/runtime/deferred_free.hpp>

#include <cuda_runtime_api.h>

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include <weft/impl/cuda/runtime/deferred_release.hpp>
#include <weft/impl/cuda/runtime/operation.hpp>
#include <weft/impl/cuda/runtime/per_device.hpp>
#include <weft/space/check.hpp>
#include <weft/space/release.hpp>

namespace weft::detail::gpu {
namespace {

/// An allocation that the graph and the stream share. It is freed when both have released it.
struct Block {
  Block(Device on, FreeUnused by) : device(on), free(by) {}
  Block(const Block&) = delete;
  Block& operator=(const Block&) = delete;
  ~Block() {
    try {
      if (data != nullptr) free(device, data);
    } catch (...) {  // NOLINT(bugprone-empty-catch): CUDA has shut down, or will say so later
    }
  }

  Device device;
  FreeUnused free;
  void* data = nullptr;
};
using Blocks = std::vector<std::shared_ptr<Block>>;

struct Deferred {
  explicit Deferred(Device /*device*/) {}

  std::mutex mutex;
  std::map<cudaStream_t, std::shared_ptr<Blocks>> by_stream;
};

std::atomic<int> streams_waiting = 0;  // while it is 0, `resume_frees` skips the look-up

}  // namespace

Capture capture_on(Cuda space) {
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  const cudaError_t asked = cudaStreamIsCapturing(stream_of(space), &status);
  if (asked == cudaErrorStreamCaptureImplicit) {
    cudaGetLastError();
    return {.blocks = true};
  }
  check_cuda(asked, "cudaStreamIsCapturing");
  Capture capture{.blocks = status != cudaStreamCaptureStatusNone};
  if (status == cudaStreamCaptureStatusActive) {
    check_cuda(cudaStreamGetCaptureInfo(space.stream(), &status, &capture.id, &capture.graph),
               "cudaStreamGetCaptureInfo");
  }
  return capture;
}

void defer_free(Cuda space, cudaGraph_t graph, void* data, FreeUnused free) {
  const auto block = std::make_shared<Block>(space.device(), free);
  if (graph != nullptr) release_with_graph(space, graph, block);
  // A per-thread stream may end with its thread, so use the legacy default stream, which waits for
  // every thread's.
  cudaStream_t stream = thread_of(space) != 0 ? cudaStreamLegacy : stream_of(space);
  auto& deferred = per_context<Deferred>(space.device());
  const std::lock_guard lock(deferred.mutex);
  const auto [waiting, is_new] = deferred.by_stream.try_emplace(stream, std::make_shared<Blocks>());
  if (is_new) ++streams_waiting;
  waiting->second->push_back(block);
  block->data = data;  // last, so that a failure above frees nothing early
}

void resume_frees(Cuda space) noexcept {
  if (streams_waiting == 0) return;
  try {
    const DeviceScope scope(space.device());
    const OutsideCapture outside;
    auto& deferred = per_context<Deferred>(space.device());
    const std::lock_guard lock(deferred.mutex);
    for (const Cuda on : {space, Cuda{space.device()}}) {
      const auto waiting = deferred.by_stream.find(stream_of(on));
      if (waiting == deferred.by_stream.end() || capture_on(on).blocks) continue;
      keep_until_done(on, [&]() -> std::shared_ptr<void> { return std::move(waiting->second); });
      deferred.by_stream.erase(waiting);
      --streams_waiting;
    }
  } catch (...) {  // NOLINT(bugprone-empty-catch): the next call tries again
  }
}

}  // namespace weft::detail::gpu
