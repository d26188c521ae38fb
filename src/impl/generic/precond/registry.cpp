#include <weft/precond/registry.hpp>

#include <array>
#include <span>
#include <string_view>

namespace weft {

std::span<const std::string_view> preconditioner_names() noexcept {
  static const auto names = detail::with_preconditioners({}, [](const auto&... entries) {
    return std::array{std::string_view("none"), std::string_view(entries.first)...};
  });
  return names;
}

}  // namespace weft
