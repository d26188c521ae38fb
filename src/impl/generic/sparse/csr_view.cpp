#include <weft/sparse/csr_view.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>

#include <weft/detail/message.hpp>

namespace weft::detail {

void check_csr_shape(const char* op, std::int64_t rows, std::int64_t cols, std::int64_t entries,
                     std::size_t index_bytes, std::size_t offset_bytes) {
  constexpr std::int64_t max_32 = std::numeric_limits<std::int32_t>::max();
  if (rows < 0 || cols < 0 || entries < 0) {
    fail<DimensionError>(op, ": ", rows, " x ", cols, " with ", entries,
                         " entries; no size may be negative");
  }
  if (index_bytes == 4 && std::max(rows, cols) > max_32) {
    fail<LimitError>(op, ": ", rows, " x ", cols, " is past the ", max_32,
                     " that 32-bit indices reach; make Index a std::int64_t");
  }
  if (offset_bytes == 4 && entries > max_32) {
    fail<LimitError>(op, ": ", entries, " entries are past the ", max_32,
                     " that 32-bit offsets reach; make Offset a std::int64_t");
  }
  if (rows >= std::numeric_limits<std::int64_t>::max() / 8)
    fail<LimitError>(op, ": ", rows, " rows are more than any memory holds");
}

}  // namespace weft::detail
