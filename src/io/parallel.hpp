#pragma once

#include <algorithm>
#include <cstdint>

#include <weft/detail/backends.hpp>
#include <weft/detail/function_ref.hpp>

namespace weft::detail::io {

#if WEFT_HAS_OPENMP
using Team = OpenMP;
// One thread reads the file, and can't feed more than this many.
inline Team team() { return OpenMP(std::min(OpenMP().threads(), 32)); }
#else
using Team = Serial;
inline Team team() { return {}; }
#endif

inline int thread_count() { return Backend<Team>::threads(team()); }

/// `body(begin, end)` over ranges that cover `[0, n)`, a thread to each `grain` indices or more.
inline void for_ranges(std::int64_t n, std::int64_t grain,
                       FunctionRef<void(std::int64_t, std::int64_t)> body) {
  Backend<Team>::for_ranges(team(), n, grain, body);
}

}  // namespace weft::detail::io
