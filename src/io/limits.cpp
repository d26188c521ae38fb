#include <weft/io/limits.hpp>

#include <cstdint>

#include <weft/space/detail/host_memory.hpp>

namespace weft {

std::int64_t host_memory_limit() { return detail::host_capacity(); }

}  // namespace weft
