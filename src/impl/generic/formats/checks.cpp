#include <weft/formats/options.hpp>

#include <limits>

#include <weft/error.hpp>
#include <weft/formats/detail/view.hpp>

namespace weft::detail::formats {

void check_shape(const char* op, std::int64_t rows, std::int64_t cols) {
  if (rows < 0 || cols < 0)
    fail<DimensionError>(op, ": ", rows, " x ", cols, "; no size may be negative");
  check_count(op, "rows", rows);
  check_count(op, "columns", cols);
}

void check_count(const char* op, const char* name, std::int64_t count, std::int64_t least) {
  constexpr std::int64_t most = std::numeric_limits<std::int32_t>::max();
  if (count < least) fail<DimensionError>(op, ": ", name, " is ", count, "; the least is ", least);
  if (count > most) {
    fail<LimitError>(op, ": ", count, " ", name, " are past the ", most,
                     " that 32-bit indices reach; CSR has 64-bit ones");
  }
}

void check_options(const char* op, const ConvertOptions& options) {
  const auto check = [&](const char* name, std::int64_t value, std::int64_t least,
                         std::int64_t most) {
    if (value < least || value > most)
      fail<ArgumentError>(op, ": ", name, " is ", value, ", but must be from ", least, " to ",
                          most);
  };
  constexpr std::int64_t most = std::numeric_limits<std::int32_t>::max();
  check("max_slots", options.max_slots.value_or(0), 0, std::numeric_limits<std::int64_t>::max());
  check("slice_height", options.slice_height, 1, most);
  check("ell_width", options.ell_width.value_or(0), 0, most);
  check("block_size", options.block_size.value_or(1), 1, max_block_size);
  if (!(options.min_diagonal_fill >= 0 && options.min_diagonal_fill <= 1)) {
    fail<ArgumentError>(op, ": min_diagonal_fill is ", options.min_diagonal_fill,
                        ", but must be from 0 to 1");
  }
}

}  // namespace weft::detail::formats
