// What only CUDA's driver API offers: contexts, and calls that don't create one. The runtime API
// creates a context on the current device, which is device 0 for a thread that never set it.
#pragma once

#include <cuda.h>

#include <weft/impl/cuda/runtime/shared_library.hpp>

namespace weft::detail::gpu {

/// Loaded rather than linked, so that a program starts where there is no driver. Its statuses have
/// the numbers of the runtime's.
struct Driver {
  SharedLibrary library{"cuda", 1};
  WEFT_LOADED_FUNCTION(cuCtxGetCurrent);
  WEFT_LOADED_FUNCTION(cuCtxGetDevice);
  WEFT_LOADED_FUNCTION(cuCtxGetId);
  WEFT_LOADED_FUNCTION(cuCtxPopCurrent_v2);
  WEFT_LOADED_FUNCTION(cuCtxPushCurrent_v2);
  WEFT_LOADED_FUNCTION(cuDeviceGet);
  WEFT_LOADED_FUNCTION(cuDevicePrimaryCtxRelease_v2);
  WEFT_LOADED_FUNCTION(cuDevicePrimaryCtxRetain);
  WEFT_LOADED_FUNCTION(cuEventDestroy_v2);
  WEFT_LOADED_FUNCTION(cuGraphDestroy);
  WEFT_LOADED_FUNCTION(cuGraphExecDestroy);
  WEFT_LOADED_FUNCTION(cuPointerGetAttribute);
  WEFT_LOADED_FUNCTION(cuStreamDestroy_v2);
  WEFT_LOADED_FUNCTION(cuStreamGetCtx);
  WEFT_LOADED_FUNCTION(cuThreadExchangeStreamCaptureMode);
};

/// Only for callers that have found a GPU.
[[nodiscard]] const Driver& driver();

/// A CUDA context. `cudaDeviceReset` destroys it, and the next one may reuse the handle but not
/// the id.
struct Context {
  CUcontext handle = nullptr;
  unsigned long long id = 0;

  /// The current device's context, which is created if need be.
  [[nodiscard]] static Context current();
  [[nodiscard]] bool is_alive() const;
};

}  // namespace weft::detail::gpu
