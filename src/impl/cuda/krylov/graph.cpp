#include <weft/impl/cuda/krylov/graph.hpp>

#include <cuda_runtime_api.h>

#include <utility>

#include <weft/impl/cuda/runtime/handles.hpp>
#include <weft/impl/cuda/runtime/operation.hpp>
#include <weft/impl/cuda/runtime/scratch.hpp>

namespace weft::detail::gpu {
namespace {

constexpr const char* name = "capturing a solver's steps in a graph";

using Place = std::pair<const void*, const void*>;

Place place_of(const Scratch& scratch) { return {scratch.data(), scratch.tickets()}; }

struct Graph final : CapturedGraph {
  OwnedStream recorder = make_stream();  // since the default stream can't be captured
  std::unique_ptr<CUgraphExec_st, Destroy> executable;
  Place scratch{};
};

std::unique_ptr<CUgraph_st, Destroy> capture(Cuda recorder, FunctionRef<void(Cuda)> queue) {
  cudaGraph_t graph = nullptr;
  check_cuda(cudaStreamBeginCapture(recorder.stream(), cudaStreamCaptureModeRelaxed), name);
  try {
    queue(recorder);
  } catch (...) {
    if (cudaStreamEndCapture(recorder.stream(), &graph) == cudaSuccess) cudaGraphDestroy(graph);
    cudaGetLastError();
    throw;
  }
  check_cuda(cudaStreamEndCapture(recorder.stream(), &graph), name);
  return std::unique_ptr<CUgraph_st, Destroy>(graph);
}

}  // namespace

bool record(Cuda space, std::unique_ptr<CapturedGraph>& recording, FunctionRef<void(Cuda)> queue) {
  const Operation op(name, space);
  if (!recording) recording = std::make_unique<Graph>();
  auto& kept = static_cast<Graph&>(*recording);
  const Cuda recorder(space.device(), kept.recorder.get());
  kept.scratch = place_of(Scratch(op, 0, 0));
  const ScratchLoan loan(space, recorder);
  const auto graph = capture(recorder, queue);
  if (place_of(Scratch(op, 0, 0)) != kept.scratch) return false;

  cudaGraphExecUpdateResultInfo outcome{};
  if (kept.executable &&
      cudaGraphExecUpdate(kept.executable.get(), graph.get(), &outcome) == cudaSuccess) {
    return true;
  }
  cudaGetLastError();
  kept.executable.reset();
  cudaGraphExec_t executable = nullptr;
  check_cuda(cudaGraphInstantiateWithFlags(&executable, graph.get(), 0), name);
  kept.executable.reset(executable);
  return true;
}

bool replay(Cuda space, const CapturedGraph& recording) {
  const Operation op("a solver's graph", space);
  const auto& kept = static_cast<const Graph&>(recording);
  const Scratch lease(op, 0, 0);
  if (place_of(lease) != kept.scratch) return false;
  op.queued(cudaGraphLaunch(kept.executable.get(), op.stream()));
  return true;
}

}  // namespace weft::detail::gpu
