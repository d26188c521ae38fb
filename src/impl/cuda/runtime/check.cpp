#include <weft/space/check.hpp>

#include <cublas_v2.h>
#include <cuda_runtime_api.h>
#include <cusparse.h>

#include <string>

#include <weft/detail/message.hpp>
#include <weft/error.hpp>

namespace weft::detail {
namespace {

std::string describe(CallSite what) {
  return what.line > 0 ? message(what.text, ":", what.line) : what.text;
}

// The libraries can name their own statuses, but they may not be loaded.
const char* cublas_cause(int status) {
  switch (status) {
    case CUBLAS_STATUS_NOT_INITIALIZED: return "not initialised";
    case CUBLAS_STATUS_INVALID_VALUE: return "invalid value";
    case CUBLAS_STATUS_ARCH_MISMATCH: return "not available on this GPU";
    case CUBLAS_STATUS_MAPPING_ERROR: return "memory can't be accessed";
    case CUBLAS_STATUS_EXECUTION_FAILED: return "execution failed";
    case CUBLAS_STATUS_NOT_SUPPORTED: return "not supported";
    default: return "internal error";
  }
}

const char* cusparse_cause(int status) {
  switch (status) {
    case CUSPARSE_STATUS_NOT_INITIALIZED: return "not initialised";
    case CUSPARSE_STATUS_INVALID_VALUE: return "invalid value";
    case CUSPARSE_STATUS_ARCH_MISMATCH: return "not available on this GPU";
    case CUSPARSE_STATUS_EXECUTION_FAILED: return "execution failed";
    case CUSPARSE_STATUS_MATRIX_TYPE_NOT_SUPPORTED: return "matrix type not supported";
    case CUSPARSE_STATUS_ZERO_PIVOT: return "zero pivot";
    case CUSPARSE_STATUS_NOT_SUPPORTED: return "not supported";
    case CUSPARSE_STATUS_INSUFFICIENT_RESOURCES: return "insufficient resources";
    default: return "internal error";
  }
}

[[noreturn]] void fail_library(const char* library, int status, bool out_of_memory,
                               const char* cause, CallSite what) {
  if (out_of_memory) fail<OutOfMemoryError>(describe(what), ": ", library, " ran out of memory");
  throw CudaError(message(describe(what), ": ", library, ": ", cause, " (status ", status, ")"),
                  status);
}

}  // namespace

void fail_cuda(int status, CallSite what) {
  cudaGetLastError();  // reported here, so the caller's next check mustn't find it again
  const auto error = static_cast<cudaError_t>(status);
  const std::string cause = message(cudaGetErrorString(error), " (", cudaGetErrorName(error), ")");
  switch (error) {
    case cudaErrorMemoryAllocation: fail<OutOfMemoryError>(describe(what), ": ", cause);
    case cudaErrorInsufficientDriver:
    case cudaErrorStubLibrary:
      throw NoDeviceError(message(describe(what), ": found no NVIDIA driver that runs CUDA ",
                                  CUDART_VERSION / 1000, " (", cudaGetErrorName(error), ")"),
                          status);
    case cudaErrorNoDevice:
    case cudaErrorInvalidDevice:
    case cudaErrorDevicesUnavailable:
    case cudaErrorSystemDriverMismatch:
      throw NoDeviceError(message(describe(what), ": ", cause), status);
    case cudaErrorNoKernelImageForDevice:
      throw CudaError(message(describe(what), ": ", cause,
                              "; rebuild with this GPU in CMAKE_CUDA_ARCHITECTURES"),
                      status);
    default: throw CudaError(message(describe(what), ": ", cause), status);
  }
}

void fail_cublas(int status, CallSite what) {
  fail_library("cuBLAS", status, status == CUBLAS_STATUS_ALLOC_FAILED, cublas_cause(status), what);
}

void fail_cusparse(int status, CallSite what) {
  fail_library("cuSPARSE", status, status == CUSPARSE_STATUS_ALLOC_FAILED, cusparse_cause(status),
               what);
}

}  // namespace weft::detail
