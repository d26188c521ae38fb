#pragma once

#include <cstddef>
#include <cstdint>

#include <weft/space/space.hpp>

namespace weft::detail {

[[nodiscard]] void* host_allocate(std::size_t bytes);
void host_deallocate(void* data) noexcept;
/// The bytes that this process could hold: the machine's, or those of a control group or `ulimit`.
[[nodiscard]] std::int64_t host_capacity();

/// Every space aligns its allocations to this, which is also the most that an element may ask for.
inline constexpr std::size_t allocation_alignment = 256;

template <HostSpace Space>
struct Memory<Space> {
  static void* allocate(Space /*space*/, std::size_t bytes) { return host_allocate(bytes); }
  static void deallocate(Space /*space*/, void* data) noexcept { host_deallocate(data); }
};

}  // namespace weft::detail
