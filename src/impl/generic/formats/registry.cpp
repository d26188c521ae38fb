#include <weft/formats/registry.hpp>

#include <algorithm>
#include <cstddef>
#include <string>

#include <weft/error.hpp>

namespace weft {

const char* to_string(Format format) noexcept {
  for (std::size_t i = 0; i < all_formats.size(); ++i) {
    if (all_formats[i] == format) return detail::format_table.names[i];
  }
  return "unknown";
}

Format format_named(std::string_view name) {
  const auto same_letter = [](char given, char small) {
    return given == small || given == small - 'a' + 'A';
  };
  std::string names;
  for (const Format format : all_formats) {
    if (std::ranges::equal(name, std::string_view(to_string(format)), same_letter)) return format;
    names.append(names.empty() ? "" : ", ").append(to_string(format));
  }
  detail::fail<ArgumentError>("no format is named '", name, "'; there are ", names);
}

}  // namespace weft
