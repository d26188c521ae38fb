#include <weft/sparse/detail/entry_limit.hpp>

#include <cstdint>

#include <weft/detail/message.hpp>
#include <weft/error.hpp>

namespace weft::detail {

bool EntryLimit::admits(std::int64_t entries) const {
  return (offset_bytes == 8 || entries <= highest<std::int32_t>) &&
         entries <= memory_bytes / static_cast<std::int64_t>(entry_bytes);
}

void EntryLimit::check(const char* op, std::int64_t entries) const {
  if (admits(entries)) return;
  if (offset_bytes == 4 && entries > highest<std::int32_t>) {
    fail<LimitError>(op, ": ", subject, " has at least ", entries, " entries, which is past what ",
                     "32-bit offsets reach; give an operand 64-bit offsets");
  }
  fail<OutOfMemoryError>(op, ": ", subject, " has at least ", entries, " entries of ", entry_bytes,
                         " bytes, but this process has room for only ", memory_bytes, " bytes");
}

}  // namespace weft::detail
