// Builds error messages without <sstream>, which is slow to compile and follows the locale.
#pragma once

#include <concepts>
#include <string>
#include <string_view>

namespace weft::detail {

inline void append(std::string& text, std::string_view part) { text += part; }
void append(std::string& text, double part);
template <std::integral Integer>
void append(std::string& text, Integer part) {
  text += std::to_string(part);
}

template <class... Parts>
[[nodiscard]] std::string message(const Parts&... parts) {
  std::string text;
  (append(text, parts), ...);
  return text;
}

/// Throws an `E` whose message is the parts, joined.
template <class E, class... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void fail(const Parts&... parts) {
  throw E(message(parts...));
}

}  // namespace weft::detail
