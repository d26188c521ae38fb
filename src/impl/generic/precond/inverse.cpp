#include <weft/precond/detail/inverse.hpp>

#include <string>

namespace weft::detail {

PivotError in_row(const PivotError& error, std::int64_t row) {
  std::string text = error.what();
  const std::string old = message("row ", error.row(), " ");
  if (const auto at = text.find(old); at != std::string::npos)
    text.replace(at, old.size(), message("row ", row, " "));
  return {text, row};
}

}  // namespace weft::detail
