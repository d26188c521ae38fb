#include <weft/impl/cuda/runtime/stopwatch.hpp>

#include <cuda_runtime_api.h>

#include <cstddef>

#include <weft/impl/cuda/runtime/handles.hpp>
#include <weft/impl/cuda/runtime/operation.hpp>
#include <weft/space/check.hpp>

namespace weft::detail::gpu {

std::vector<double> time_each(Cuda space, std::int64_t count, FunctionRef<void(std::int64_t)> run) {
  const Operation op("timing", space);
  std::vector<OwnedEvent> marks;
  for (std::int64_t i = 0; i <= count; ++i) {
    cudaEvent_t mark = nullptr;
    check_cuda(cudaEventCreate(&mark), op.name());
    marks.push_back(OwnedEvent(mark));
    check_cuda(cudaEventRecord(mark, op.stream()), op.name());
    if (i < count) run(i);
  }
  space.fence();
  std::vector<double> seconds;
  for (std::size_t i = 1; i < marks.size(); ++i) {
    float milliseconds = 0;
    check_cuda(cudaEventElapsedTime(&milliseconds, marks[i - 1].get(), marks[i].get()), op.name());
    seconds.push_back(milliseconds * 1e-3);
  }
  return seconds;
}

}  // namespace weft::detail::gpu
