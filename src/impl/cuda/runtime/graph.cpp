#include <weft/impl/cuda/runtime/graph.hpp>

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
  OwnedStream capturing = make_stream();  // since the default stream can't be captured
  std::unique_ptr<CUgraphExec_st, Destroy> executable;
  Place scratch{};
};

std::unique_ptr<CUgraph_st, Destroy> capture(Cuda capturing, FunctionRef<void(Cuda)> queue) {
  cudaGraph_t graph = nullptr;
  check_cuda(cudaStreamBeginCapture(capturing.stream(), cudaStreamCaptureModeRelaxed), name);
  try {
    queue(capturing);
  } catch (...) {
    if (cudaStreamEndCapture(capturing.stream(), &graph) == cudaSuccess) cudaGraphDestroy(graph);
    cudaGetLastError();
    throw;
  }
  check_cuda(cudaStreamEndCapture(capturing.stream(), &graph), name);
  return std::unique_ptr<CUgraph_st, Destroy>(graph);
}

}  // namespace

bool capture(Cuda space, std::unique_ptr<CapturedGraph>& captured, FunctionRef<void(Cuda)> queue) {
  const Operation op(name, space);
  // A failure leaves no graph, and so none that is half made.
  auto own = captured ? std::move(captured) : std::make_unique<Graph>();
  auto& kept = static_cast<Graph&>(*own);
  const Cuda capturing(space.device(), kept.capturing.get());
  kept.scratch = place_of(Scratch(op, 0, 0));
  const ScratchLoan loan(space, capturing);
  const auto graph = capture(capturing, queue);
  if (place_of(Scratch(op, 0, 0)) != kept.scratch) return false;

  cudaGraphExecUpdateResultInfo outcome{};
  if (!kept.executable ||
      cudaGraphExecUpdate(kept.executable.get(), graph.get(), &outcome) != cudaSuccess) {
    cudaGetLastError();
    kept.executable.reset();
    cudaGraphExec_t executable = nullptr;
    check_cuda(cudaGraphInstantiateWithFlags(&executable, graph.get(), 0), name);
    kept.executable.reset(executable);
  }
  captured = std::move(own);
  return true;
}

bool replay(Cuda space, const CapturedGraph& captured) {
  const Operation op("a solver's graph", space);
  const auto& kept = static_cast<const Graph&>(captured);
  const Scratch lease(op, 0, 0);
  if (place_of(lease) != kept.scratch) return false;
  op.queued(cudaGraphLaunch(kept.executable.get(), op.stream()));
  return true;
}

}  // namespace weft::detail::gpu
