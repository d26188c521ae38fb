#include <weft/impl/cuda/runtime/operation.hpp>

#include <nvtx3/nvToolsExt.h>

#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <string_view>

#include <weft/impl/cuda/runtime/driver.hpp>
#include <weft/space/check.hpp>

namespace weft::detail::gpu {
namespace {

nvtxDomainHandle_t nvtx_domain() {
  static auto* const domain = nvtxDomainCreateA("weft");
  return domain;
}

int exchange_capture_mode(int next) {
  auto mode = static_cast<CUstreamCaptureMode>(next);
  driver().cuThreadExchangeStreamCaptureMode(&mode);
  return mode;
}

}  // namespace

std::uint64_t thread_of(Cuda space) {
  if (space.stream() != cudaStreamPerThread) return 0;
  static std::atomic<std::uint64_t> threads = 0;
  thread_local const std::uint64_t own = ++threads;
  return own;
}

bool is_capturing(Cuda space) {
  if (space.stream() == nullptr) return false;  // the default stream can't be captured
  cudaStreamCaptureStatus status{};
  check_cuda(cudaStreamIsCapturing(space.stream(), &status), "cudaStreamIsCapturing");
  return status != cudaStreamCaptureStatusNone;
}

// This uses the driver's context stack, since `cudaSetDevice` can't go back to the caller's device
// without creating a context there, of some 500 MB.
DeviceScope::DeviceScope(Device device) {
  if (Device::current() == device) return;
  const char* op = "entering a device";
  check_cuda(cudaInitDevice(device.ordinal(), 0, 0), op);  // so that the context outlives the scope
  CUcontext context = nullptr;
  check_cuda(driver().cuDeviceGet(&entered_, device.ordinal()), op);
  check_cuda(driver().cuDevicePrimaryCtxRetain(&context, entered_), op);
  check_cuda(driver().cuCtxPushCurrent_v2(context), op);
}

// NOLINTNEXTLINE(bugprone-exception-escape): only the first `driver()` may throw
DeviceScope::~DeviceScope() {
  if (entered_ < 0) return;
  CUcontext context = nullptr;
  driver().cuCtxPopCurrent_v2(&context);
  driver().cuDevicePrimaryCtxRelease_v2(entered_);
}

OutsideCapture::OutsideCapture() : mode_(exchange_capture_mode(CU_STREAM_CAPTURE_MODE_RELAXED)) {}

// NOLINTNEXTLINE(bugprone-exception-escape): only the first `driver()` may throw
OutsideCapture::~OutsideCapture() { exchange_capture_mode(mode_); }

Operation::Operation(const char* name, Cuda space)
    : name_(name), space_(space), device_(space.device()) {
  nvtxEventAttributes_t range{};
  range.version = NVTX_VERSION;
  range.size = NVTX_EVENT_ATTRIB_STRUCT_SIZE;
  range.messageType = NVTX_MESSAGE_TYPE_ASCII;
  range.message.ascii = name;
  nvtxDomainRangePushEx(nvtx_domain(), &range);
}

Operation::~Operation() { nvtxDomainRangePop(nvtx_domain()); }

void Operation::queued(cudaError_t status) const {
  static const bool debug_sync = environment_flag("WEFT_DEBUG_SYNC", false);
  check_cuda(status, name_);
  if (debug_sync && !is_capturing(space_)) check_cuda(cudaStreamSynchronize(stream()), name_);
}

bool environment_flag(const char* name, bool fallback) {
  const char* value = std::getenv(name);
  if (value == nullptr || *value == '\0') return fallback;
  return std::string_view(value) != "0";
}

}  // namespace weft::detail::gpu
