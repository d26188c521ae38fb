#include <weft/impl/cuda/runtime.hpp>

#include <nvtx3/nvToolsExt.h>

#include <cstdlib>
#include <string_view>

#include <weft/space/check.hpp>

namespace weft::detail::gpu {

bool is_capturing(Cuda space) {
  if (space.stream() == nullptr) return false;  // the default stream can't be captured
  cudaStreamCaptureStatus status{};
  check_cuda(cudaStreamIsCapturing(space.stream(), &status), "cudaStreamIsCapturing");
  return status != cudaStreamCaptureStatusNone;
}

DeviceScope::DeviceScope(Device device) {
  const Device current = Device::current();
  if (current == device) return;
  check_cuda(cudaSetDevice(device.ordinal()), "cudaSetDevice");
  restore_ = current.ordinal();
}

DeviceScope::~DeviceScope() {
  if (restore_ >= 0) cudaSetDevice(restore_);
}

OutsideCapture::OutsideCapture() {
  check_cuda(cudaThreadExchangeStreamCaptureMode(&mode_), "cudaThreadExchangeStreamCaptureMode");
}

OutsideCapture::~OutsideCapture() { cudaThreadExchangeStreamCaptureMode(&mode_); }

namespace {

nvtxDomainHandle_t nvtx_domain() {
  static auto* const domain = nvtxDomainCreateA("weft");
  return domain;
}

}  // namespace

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
