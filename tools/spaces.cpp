#include "spaces.hpp"

namespace command {

AnySpace choose_space(const std::string& name) {
  if (name.empty()) return present_spaces().back();
#if WEFT_HAS_CUDA
  if (name == weft::Cuda::name) return weft::Cuda{};
#endif
#if WEFT_HAS_OPENMP
  if (name == weft::OpenMP::name) return weft::OpenMP{};
#endif
  if (name == weft::Serial::name) return weft::Serial{};
  throw weft::ArgumentError("this weft was built without " + name);
}

std::vector<AnySpace> present_spaces() {
  std::vector<AnySpace> spaces{weft::Serial{}};
#if WEFT_HAS_OPENMP
  spaces.emplace_back(weft::OpenMP{});
#endif
#if WEFT_HAS_CUDA
  if (weft::Cuda::available()) spaces.emplace_back(weft::Cuda{});
#endif
  return spaces;
}

}  // namespace command
