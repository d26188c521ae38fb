// The reader's threads. They live for one call, so a forked child can use the reader too, and
// they sleep while they wait, which may be for a disk or a pipe. OpenMP's settings say how
// many there are.
#pragma once

#include <cstdint>

#include <weft/detail/function_ref.hpp>

namespace weft::detail::io {

[[nodiscard]] int thread_count();

/// `body(begin, end)` over ranges that cover `[0, n)`, a thread to each `grain` indices or more.
/// The first range is the caller's. If several throw, the first one's exception is passed on.
void for_ranges(std::int64_t n, std::int64_t grain,
                FunctionRef<void(std::int64_t, std::int64_t)> body);

}  // namespace weft::detail::io
