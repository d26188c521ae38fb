// Streams that a test controls.
#pragma once

#include <cuda_runtime_api.h>

#include <atomic>
#include <chrono>
#include <thread>

#include "support/support.hpp"

namespace test {

/// The caller's own non-blocking stream.
struct RawStream {
  RawStream() { weft::check_cuda(cudaStreamCreateWithFlags(&handle, cudaStreamNonBlocking)); }
  RawStream(const RawStream&) = delete;
  RawStream& operator=(const RawStream&) = delete;
  ~RawStream() { cudaStreamDestroy(handle); }

  cudaStream_t handle = nullptr;
};

/// Holds up a stream until it is opened. A call that waits for that stream by mistake makes it give
/// way after a while, so that the test fails rather than hangs.
/// CUDA runs one host function at a time, so open all gates before one of them is destroyed.
class Gate {
 public:
  explicit Gate(weft::Cuda on) : on_(on) {
    weft::check_cuda(cudaLaunchHostFunc(on.stream(), hold, this));
  }
  Gate(const Gate&) = delete;
  Gate& operator=(const Gate&) = delete;
  ~Gate() {
    open();
    cudaStreamSynchronize(on_.stream());
  }

  void open() { open_ = true; }
  [[nodiscard]] bool still_closed() const { return !open_; }

 private:
  static void hold(void* self) {
    auto& open = static_cast<Gate*>(self)->open_;
    for (int i = 0; i < 5000 && !open; ++i)
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    open = true;
  }

  weft::Cuda on_;
  std::atomic<bool> open_ = false;
};

/// What `queue()` puts on a stream, as a graph.
class Graph {
 public:
  template <class Queue>
  Graph(weft::Cuda on, Queue queue) {
    cudaGraph_t graph = nullptr;
    weft::check_cuda(cudaStreamBeginCapture(on.stream(), cudaStreamCaptureModeGlobal));
    queue();
    weft::check_cuda(cudaStreamEndCapture(on.stream(), &graph));
    weft::check_cuda(cudaGraphGetNodes(graph, nullptr, &nodes));
    weft::check_cuda(cudaGraphInstantiate(&exec_, graph));
    weft::check_cuda(cudaGraphDestroy(graph));
  }
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;
  ~Graph() { cudaGraphExecDestroy(exec_); }

  void launch(weft::Cuda on) const { weft::check_cuda(cudaGraphLaunch(exec_, on.stream())); }

  std::size_t nodes = 0;

 private:
  cudaGraphExec_t exec_ = nullptr;
};

inline bool pooling() { return weft::memory_use(weft::Device::current()).pool_reserved_bytes > 0; }
inline std::int64_t pool_used() {
  return weft::memory_use(weft::Device::current()).pool_used_bytes;
}

}  // namespace test
