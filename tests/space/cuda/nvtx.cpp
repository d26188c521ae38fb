// Stands in for a profiler, by NVTX's static injection. Older toolkits' form of that doesn't work.
#include <cuda_runtime_api.h>

#if CUDART_VERSION >= 13000

#define NVTX_STATIC_INJECTION_IMPL
#define NVTX_NO_IMPL
#include <nvtx3/nvToolsExt.h>

#include "support/support.hpp"

namespace test {
namespace {

thread_local std::string* trace = nullptr;

int push(nvtxDomainHandle_t /*domain*/, const nvtxEventAttributes_t* range) {
  if (trace != nullptr) trace->append("(").append(range->message.ascii);
  return 0;
}

int pop(nvtxDomainHandle_t /*domain*/) {
  if (trace != nullptr) trace->append(")");
  return 0;
}

int attach(NvtxGetExportTableFunc_t exports) {
  const auto* callbacks =
      static_cast<const NvtxExportTableCallbacks*>(exports(NVTX_ETID_CALLBACKS));
  NvtxFunctionTable table = nullptr;
  unsigned size = 0;
  if (callbacks->GetModuleFunctionTable(NVTX_CB_MODULE_CORE2, &table, &size) == 0) return 0;
  *table[NVTX_CBID_CORE2_DomainRangePushEx] = reinterpret_cast<NvtxFunctionPointer>(push);
  *table[NVTX_CBID_CORE2_DomainRangePop] = reinterpret_cast<NvtxFunctionPointer>(pop);
  return 1;
}

TEST(Nvtx, EachOperationIsANamedRange) {
  if (std::getenv("NVTX_INJECTION64_PATH") != nullptr) GTEST_SKIP() << "a real profiler listens";
  Vector<> x(space(), 4), y(space(), 4);
  std::string ranges;
  trace = &ranges;
  weft::fill(x, 1);
  weft::axpy(2, x, y);
  trace = nullptr;
  EXPECT_EQ(ranges, "(fill)(axpy)");
}

}  // namespace
}  // namespace test

extern "C" {
NvtxInitializeInjectionNvtxFunc_t InitializeInjectionNvtx2_fnptr = test::attach;
}

#endif
