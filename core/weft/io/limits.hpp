#pragma once

#include <cstdint>
#include <functional>

namespace weft {

/// The most host memory that this process could hold: the machine's, or less where a control group
/// or `ulimit` says so.
[[nodiscard]] std::int64_t host_memory_limit();

/// A reader throws LimitError for a file that passes one of these limits, so that no file can take
/// all the time or memory there is.
struct ReadOptions {
  /// The memory that the result and its assembly may take, judged before any is allocated.
  std::int64_t max_memory_bytes = host_memory_limit();
  std::int64_t max_line_bytes = std::int64_t{1} << 20;
  /// The most text that holds no entries: comments, blank space, and an archive's other members.
  /// The allowance grows with the data that is read, so a large file needs no larger figure.
  std::int64_t max_filler_bytes = std::int64_t{1} << 28;
  /// Called on the caller's thread now and then, and at the end, with the entries read so far and
  /// those that the header lists, which is 0 for a bare column. An exception from it ends the read.
  std::function<void(std::int64_t entries, std::int64_t listed)> progress = {};
};

}  // namespace weft
