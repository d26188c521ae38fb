// The scopes around calls into CUDA: the current device, the capture mode, and the NVTX range.
#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>

#include <weft/space/cuda.hpp>

namespace weft::detail::gpu {

/// A new `T` that is never destroyed. Our state must outlive static owners, and can't call CUDA
/// from a destructor that may run after CUDA has shut down.
template <class T>
T& never_destroyed() {
  return *new T;
}

/// The space's stream, spelt so that it means the same under `--default-stream per-thread`.
inline cudaStream_t stream_of(Cuda space) {
  return space.stream() == nullptr ? cudaStreamLegacy : space.stream();
}

/// For `cudaStreamPerThread`, a number that is unique to the calling thread, which tells the
/// threads' streams apart. For any other stream it is 0.
[[nodiscard]] std::uint64_t thread_of(Cuda space);

[[nodiscard]] bool is_capturing(Cuda space);

/// Makes a device current, and restores the caller's without creating a context there.
class DeviceScope {
 public:
  explicit DeviceScope(Device device);
  DeviceScope(const DeviceScope&) = delete;
  DeviceScope& operator=(const DeviceScope&) = delete;
  ~DeviceScope();

 private:
  int entered_ = -1;  // the driver's name for the device, if it wasn't current
};

/// Lets this thread allocate, free and set things up while another stream captures a graph.
class OutsideCapture {
 public:
  OutsideCapture();
  OutsideCapture(const OutsideCapture&) = delete;
  OutsideCapture& operator=(const OutsideCapture&) = delete;
  ~OutsideCapture();

 private:
  int mode_;
};

/// One named piece of work on a space. While it lives, the device is current and an NVTX
/// range is open.
class Operation {
 public:
  Operation(const char* name, Cuda space);
  Operation(const Operation&) = delete;
  Operation& operator=(const Operation&) = delete;
  ~Operation();

  [[nodiscard]] const char* name() const { return name_; }
  [[nodiscard]] Cuda space() const { return space_; }
  [[nodiscard]] cudaStream_t stream() const { return stream_of(space_); }

  /// Checks the status of queueing work. With `WEFT_DEBUG_SYNC=1` it also waits for that work.
  void queued(cudaError_t status) const;

 private:
  const char* name_;
  Cuda space_;
  DeviceScope device_;
};

/// The value of an environment variable that is 0 or 1.
[[nodiscard]] bool environment_flag(const char* name, bool fallback);

}  // namespace weft::detail::gpu
