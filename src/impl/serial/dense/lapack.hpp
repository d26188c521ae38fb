#pragma once

#include <cstdint>

#include <weft/dense/detail/lapack.hpp>

namespace weft::detail::serial {

/// Runs the call on up to `threads` threads, and returns its `info`.
template <class T>
std::int64_t lapack(const char* op, const LapackCall<T>& call, int threads);

}  // namespace weft::detail::serial
