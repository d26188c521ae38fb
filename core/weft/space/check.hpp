// weft's status checks, for your own calls too: `weft::check_cuda(cudaMemsetAsync(...))`.
// Each throws OutOfMemoryError, NoDeviceError or CudaError unless the status is success. The
// message starts with `what`, or else with the caller's file and line.
#pragma once

#include <weft/config.hpp>

#if WEFT_HAS_CUDA

namespace weft {

namespace detail {

/// A label, or by default the place of the call. nvcc 12 lacks `std::source_location`.
struct CallSite {
  CallSite(const char* what) : text(what) {}
  explicit CallSite(int at = __builtin_LINE(), const char* file = __builtin_FILE())
      : text(file), line(at) {}

  const char* text;
  int line = 0;
};

[[noreturn]] void fail_cuda(int status, CallSite what);
[[noreturn]] void fail_cublas(int status, CallSite what);
[[noreturn]] void fail_cusparse(int status, CallSite what);

}  // namespace detail

/// Takes a `cudaError_t`.
inline void check_cuda(int status, detail::CallSite what = detail::CallSite()) {
  if (status != 0) detail::fail_cuda(status, what);
}

/// Takes a `cublasStatus_t`.
inline void check_cublas(int status, detail::CallSite what = detail::CallSite()) {
  if (status != 0) detail::fail_cublas(status, what);
}

/// Takes a `cusparseStatus_t`.
inline void check_cusparse(int status, detail::CallSite what = detail::CallSite()) {
  if (status != 0) detail::fail_cusparse(status, what);
}

}  // namespace weft

#endif
