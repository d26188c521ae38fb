#include <weft/tuned/tuning.hpp>

#include <cmath>

#include <weft/detail/message.hpp>

namespace weft {

std::string to_string(const TunedDescription& description) {
  const auto rounded = [](double x) { return std::round(x * 100) / 100; };
  std::string text = description.layout;
  if (!description.details.empty()) text += detail::message(" (", description.details, ")");
  text += detail::message(", ", rounded(description.bytes_per_entry), " bytes per entry");
  if (description.transpose_bytes > 0) text += ", with its transpose";
  return text + detail::message(", set up in ", rounded(description.setup_seconds * 1e3), " ms");
}

}  // namespace weft
