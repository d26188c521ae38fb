#include <weft/impl/serial/simd/dispatch.hpp>

#include <algorithm>
#include <cstdlib>
#include <string_view>

#include <weft/detail/message.hpp>
#include <weft/error.hpp>

namespace weft::detail::simd {
namespace {

Level supported_level() {
#ifdef __x86_64__
  __builtin_cpu_init();
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") ||
      !__builtin_cpu_supports("bmi2"))
    return Level::portable;
  const bool has_avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
                          __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq");
  return has_avx512 ? Level::avx512 : Level::avx2;
#else
  return Level::portable;
#endif
}

}  // namespace

Level capped(Level supported, const char* cap) {
  const std::string_view name = cap == nullptr ? "" : cap;
  if (name.empty() || name == "avx512") return supported;
  if (name == "avx2") return std::min(supported, Level::avx2);
  if (name == "portable") return Level::portable;
  fail<ArgumentError>("WEFT_SIMD is \"", cap, "\", but must be portable, avx2 or avx512");
}

Level level() {
  static const Level once = capped(supported_level(), std::getenv("WEFT_SIMD"));
  return once;
}

}  // namespace weft::detail::simd
