// What every execution space has in common.
#pragma once

#include <concepts>
#include <type_traits>

namespace weft {

namespace detail {

struct HostMemory;
struct CudaMemory;

/// A space's memory: `allocate`, `deallocate` and `copy`. Its header specialises this.
template <class Space>
struct Memory;

}  // namespace detail

/// Says where data lives and where work runs. An instance is a small handle, and is passed by
/// value. `fence()` waits for the work queued on it.
template <class Space>
concept ExecutionSpace = std::is_trivially_copyable_v<Space> && requires(const Space space) {
  typename Space::memory_type;
  { Space::name } -> std::convertible_to<const char*>;
  { Space::available() } -> std::same_as<bool>;
  space.fence();
};

/// A space that runs on the CPU, and whose work is done when a call returns.
template <class Space>
concept HostSpace =
    ExecutionSpace<Space> && std::same_as<typename Space::memory_type, detail::HostMemory>;

}  // namespace weft
