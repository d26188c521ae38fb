#include <weft/impl/cuda/runtime/shared_library.hpp>

#include <cuda_runtime_api.h>
#include <dlfcn.h>

#include <weft/detail/message.hpp>
#include <weft/error.hpp>

namespace weft::detail::gpu {

SharedLibrary::SharedLibrary(const char* name, int version)
    : file_(message("lib", name, ".so.", version)), handle_(dlopen(file_.c_str(), RTLD_NOW)) {
  if (handle_ == nullptr) handle_ = dlopen((WEFT_CUDA_LIBRARY_DIR "/" + file_).c_str(), RTLD_NOW);
  if (handle_ == nullptr) {
    throw CudaError(
        message("can't load ", file_, "; add its folder to LD_LIBRARY_PATH (", dlerror(), ")"),
        cudaErrorSharedObjectInitFailed);
  }
}

void* SharedLibrary::address_of(const char* symbol) const {
  void* address = dlsym(handle_, symbol);
  if (address == nullptr) {
    throw CudaError(message(file_, " is older than weft needs: it has no ", symbol),
                    cudaErrorSharedObjectSymbolNotFound);
  }
  return address;
}

}  // namespace weft::detail::gpu
