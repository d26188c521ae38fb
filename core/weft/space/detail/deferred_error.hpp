// Deferred errors, for bad input that only a kernel can see. A host space throws at once. A device
// writes a record, and the next `fence()` of its space throws the same error.
#pragma once

#include <cstdint>

#include <weft/config.hpp>
#include <weft/detail/message.hpp>
#include <weft/error.hpp>
#include <weft/macros.hpp>
#include <weft/space/atomics.hpp>
#include <weft/space/cuda.hpp>
#include <weft/space/space.hpp>

namespace weft::detail {

struct BadInput {
  enum class Kind : std::uint8_t { index, offset, pattern };

  Kind kind;
  std::int64_t position = 0;
  std::int64_t value = 0;
  std::int64_t bound = 0;
  const char* name = nullptr;  // of the matrix whose pattern differs: a host string literal
};

[[noreturn]] inline void fail_input(const char* op, const BadInput& bad) {
  if (bad.kind == BadInput::Kind::pattern) {
    fail<StructureError>(
        op, ": the offsets or columns of ", bad.name,
        " differ from those that were studied; make a new one for another pattern");
  }
  if (bad.kind == BadInput::Kind::offset) {
    fail<ArgumentError>(op, ": offsets[", bad.position, "] is ", bad.value,
                        ", but offsets must rise from 0 to the ", bad.bound, " elements");
  }
  fail<ArgumentError>(op, ": indices[", bad.position, "] is ", bad.value, ", but there are ",
                      bad.bound, " elements (indices start at 0)");
}

/// The record that kernels write. It starts as zeros, and holds the first report since the last one
/// was thrown.
struct DeferredError {
  int claimed;
  int complete;
  const char* op;
  BadInput input;
};

/// What a kernel reports to. The default one drops reports, for input that is known to be good.
struct ErrorSink {
  const char* op = nullptr;
  DeferredError* error = nullptr;

  WEFT_HOST_DEVICE void report(const BadInput& input) const {
    if (error == nullptr || atomic_read(&error->claimed) != 0) return;
    if (atomic_add(&error->claimed, 1) != 0) return;
    error->op = op;
    error->input = input;
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
    __threadfence_system();
#endif
    *static_cast<volatile int*>(&error->complete) = 1;
  }
};

/// Provides the `ErrorSink` for the work that is queued on a space while this object lives.
template <class Space>
class ErrorWatch;

template <HostSpace Space>
class ErrorWatch<Space> {
 public:
  ErrorWatch(const char* /*op*/, Space /*space*/) {}
  [[nodiscard]] ErrorSink sink() const { return {}; }
};

#if WEFT_HAS_CUDA
template <>
class ErrorWatch<Cuda> {
 public:
  ErrorWatch(const char* op, Cuda space);
  [[nodiscard]] ErrorSink sink() const { return sink_; }

 private:
  ErrorSink sink_;
};
#endif

}  // namespace weft::detail
