// `WEFT_LAMBDA(parameters) { ... }` is a lambda that a generic operation hands to a back end.
//
// nvcc's host half of a `__host__ __device__` lambda allocates on every copy, and is called through
// pointers that each file has its own of. If two files instantiate it, the linker mixes their code,
// and the program crashes. So weft's own CUDA files make their lambdas for the device alone, and
// code that users' templates reach has named functors. Only a portable space needs both halves.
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

/// A parameter of this type keeps a lambda, and all that is instantiated for it, from the linker.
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
