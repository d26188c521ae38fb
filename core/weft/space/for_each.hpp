#pragma once

#include <cstdint>

#include <weft/detail/backends.hpp>
#include <weft/detail/message.hpp>
#include <weft/error.hpp>
#include <weft/macros.hpp>
#include <weft/space/space.hpp>

namespace weft {
inline namespace WEFT_DETAIL_COMPILER {

/// Calls `body(i)` once for each `i` in `[0, n)`, in any order and at once. It is queued on `space`
/// and doesn't wait. Write the body as `[=] WEFT_HOST_DEVICE(std::int64_t i) { ... }` and capture
/// views; on `Cuda` it needs nvcc. On a host space, an exception from it reaches the caller.
template <ExecutionSpace Space, class Body>
void for_each(Space space, std::int64_t n, Body body) {
  detail::assert_functors_compile<Space>();
  if (n < 0) detail::fail<DimensionError>("for_each: the count is ", n);
  detail::Backend<Space>::for_each("for_each", space, n, body);
}

}  // namespace WEFT_DETAIL_COMPILER
}  // namespace weft
