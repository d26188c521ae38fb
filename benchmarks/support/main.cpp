#include <benchmark/benchmark.h>

#include <weft/weft.hpp>

#include "support/compare.hpp"

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
#if WEFT_HAS_CUDA
  const bool has_gpu = weft::Cuda::available();
  benchmark::AddCustomContext("gpu", has_gpu ? weft::properties(weft::Device::current()).name
                                             : "none, so the cuda/ benchmarks are left out");
#endif
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
  bench::print_summary();
  return bench::any_failed() ? 1 : 0;
}
