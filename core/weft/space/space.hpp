// What every execution space has in common.
#pragma once

#include <concepts>
#include <type_traits>

namespace weft {

namespace detail {

struct HostMemory;
struct CudaMemory;

/// Maps a `memory_type` to `HostMemory` or `CudaMemory` if it is the same memory under another
/// name, as Kokkos's may be.
template <class M>
struct NativeMemory {
  using type = M;
};

/// A space's memory: `allocate`, `deallocate` and `copy`. Each space specialises this.
template <class Space>
struct Memory;

}  // namespace detail

/// Says where data lives and where work runs. An instance is a small handle, and is passed by
/// value. `fence()` waits for the work queued on it, and off the host `order_after(other)` makes
/// its later work wait for what is queued on `other`.
template <class Space>
concept ExecutionSpace = std::is_trivially_copyable_v<Space> && requires(const Space space) {
  typename Space::memory_type;
  { Space::name } -> std::convertible_to<const char*>;
  { Space::available() } -> std::same_as<bool>;
  { space == space } -> std::same_as<bool>;
  space.fence();
  requires std::same_as<typename Space::memory_type, detail::HostMemory> ||
               requires { space.order_after(space); };
};

/// A space that runs on the CPU, and whose work is done when a call returns.
template <class Space>
concept HostSpace =
    ExecutionSpace<Space> && std::same_as<typename Space::memory_type, detail::HostMemory>;

namespace detail {

template <class Space>
concept CudaSpace = ExecutionSpace<Space> && std::same_as<typename Space::memory_type, CudaMemory>;

/// A space that has little but a parallel loop, from which impl/portable builds the rest. Like a
/// GPU, it may run behind the host, and keep its memory out of the host's reach.
template <class Space>
concept PortableSpace = ExecutionSpace<Space> && !HostSpace<Space> && !CudaSpace<Space>;

/// Whether work on either can reach the other's memory.
template <ExecutionSpace A, ExecutionSpace B>
bool on_one_device([[maybe_unused]] A a, [[maybe_unused]] B b) {
  if constexpr (CudaSpace<A> && CudaSpace<B>) {
    return a.device() == b.device();
  } else {
    return std::same_as<typename A::memory_type, typename B::memory_type>;
  }
}

}  // namespace detail

}  // namespace weft
