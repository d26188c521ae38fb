// The storage format as a choice made at run time.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include <weft/weft.hpp>

#include "command.hpp"

namespace command {

/// The format that the request names, or `otherwise`. Throws if --max-slots would do nothing.
[[nodiscard]] inline std::string choose_format(const Request& request, const char* otherwise) {
  std::string format = request.format.empty() ? otherwise : request.format;
  if (request.max_slots && (format == "csr" || format == "coo" || format == "tuned")) {
    throw weft::ArgumentError("--max-slots would do nothing; it needs a --format that pads");
  }
  return format;
}

template <class Matrix>
auto stored_as(const std::string& format, const Matrix& A, std::optional<std::int64_t> max_slots) {
  try {
    return weft::DynamicMatrix(A, format, {.max_slots = max_slots});
  } catch (const weft::LimitError& error) {
    std::string text = error.what();
    if (const auto at = text.find("max_slots"); at != std::string::npos)
      text.replace(at, 9, "--max-slots");
    throw weft::LimitError(text);
  }
}

}  // namespace command
