#include <weft/impl/cuda/runtime/driver.hpp>

#include <weft/impl/cuda/runtime/operation.hpp>
#include <weft/space/check.hpp>
#include <weft/space/cuda.hpp>

namespace weft::detail::gpu {

const Driver& driver() {
  static const auto& loaded = never_destroyed<Driver>();
  return loaded;
}

Context Context::current() {
  Context context;
  const auto read = [&] {
    driver().cuCtxGetCurrent(&context.handle);
    return driver().cuCtxGetId(context.handle, &context.id);
  };
  if (read() != CUDA_SUCCESS) {
    Device::current().make_current();
    check_cuda(read(), "cuCtxGetId");
  }
  return context;
}

bool Context::is_alive() const {
  unsigned long long now = 0;
  return driver().cuCtxGetId(handle, &now) == CUDA_SUCCESS && now == id;
}

}  // namespace weft::detail::gpu
