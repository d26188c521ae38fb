// `WEFT_LAMBDA(parameters) { ... }` is a lambda that a generic operation hands to a back end.
//
// On the host, nvcc wraps a `__host__ __device__` lambda in an object that allocates on every copy,
// and calls it through function pointers that are local to each file. If two files instantiate the
// same lambda, the linker mixes their code, and the program crashes. So weft's own CUDA files make
// device-only lambdas, and code that users' templates reach uses named functors. Only a portable
// space needs a lambda for both host and device.
#pragma once

#include <weft/macros.hpp>

#if defined(WEFT_DETAIL_DEVICE_LAMBDAS)
#define WEFT_LAMBDA(...) [=] __device__(__VA_ARGS__)
#elif !defined(__NVCC__)
#define WEFT_LAMBDA(...) [=] WEFT_HOST_DEVICE(__VA_ARGS__)
#else
#define WEFT_LAMBDA(...) \
  ::weft::detail::ThisFile{} | [=] WEFT_HOST_DEVICE(::weft::detail::ThisFile, __VA_ARGS__)

namespace weft::detail {
namespace {

/// A parameter of this type gives internal linkage to a lambda and to all that is instantiated for
/// it, so the linker can't merge them across files.
struct ThisFile {
  template <class Lambda>
  struct Bound {
    Lambda lambda;

    template <class... Args>
    WEFT_HOST_DEVICE auto operator()(Args&&... args) const {
      return lambda(ThisFile{}, static_cast<Args&&>(args)...);
    }
  };

  template <class Lambda>
  Bound<Lambda> operator|(Lambda lambda) const {
    return {static_cast<Lambda&&>(lambda)};
  }
};

}  // namespace
}  // namespace weft::detail
#endif
