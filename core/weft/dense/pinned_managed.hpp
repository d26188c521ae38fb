// Vectors in memory that both the host and a GPU can reach. Making or freeing one may wait for the
// whole device, as CUDA's own calls do, so reuse them.
#pragma once

#include <weft/config.hpp>

#if WEFT_HAS_CUDA

#include <concepts>
#include <cstddef>
#include <cstdint>

#include <weft/dense/detail/copy_region.hpp>
#include <weft/dense/detail/operands.hpp>
#include <weft/dense/vector.hpp>
#include <weft/dense/vector_view.hpp>
#include <weft/detail/checks.hpp>
#include <weft/space/cuda.hpp>
#include <weft/space/detail/buffer.hpp>

namespace weft {

namespace detail {

[[nodiscard]] void* allocate_pinned(std::size_t bytes);
void free_pinned(void* data) noexcept;
[[nodiscard]] void* allocate_managed(Cuda space, std::size_t bytes);
void free_managed(Cuda space, void* data) noexcept;

enum class Hint : std::uint8_t { to_device, to_host, read_mostly, not_read_mostly };
void give_hint(const char* op, Cuda space, const Footprint& elements, Hint hint);

template <VectorLike X>
void give_hint(const char* op, const X& x, Hint hint) {
  static_assert(std::same_as<SpaceOf<X>, Cuda>,
                "weft: prefetching and advice are for a managed_vector, or a Cuda view of one");
  give_hint(op, x.space(), footprint(x.view()), hint);
}

template <class T, class Space>
Vector<T, Space> adopt_zeroed(Space space, void* data, std::int64_t size,
                              typename Buffer<T, Space>::Release release) {
  Vector<T, Space> x(Buffer<T, Space>(space, static_cast<T*>(data), size, release));
  RegionOps<Space>::zero(space, region(x.data(), size));
  return x;
}

}  // namespace detail

/// `size` zeros in page-locked host memory, which crosses to any GPU at full speed, and which a
/// kernel can reach through a `Cuda` view of `data()`. Throws as `Vector` does, and NoDeviceError.
template <Element T, HostSpace Space>
[[nodiscard]] Vector<T, Space> pinned_vector(Space space, std::int64_t size) {
  void* data = detail::allocate_pinned(detail::checked_bytes("pinned_vector", size, sizeof(T)));
  return detail::adopt_zeroed<T>(
      space, data, size, [](Space /*space*/, void* own) noexcept { detail::free_pinned(own); });
}

/// `size` zeros in managed memory, which moves to whichever side touches it. After a fence, the
/// host can reach it through a host view of `data()`. Throws as `Vector` does.
template <Element T>
[[nodiscard]] Vector<T, Cuda> managed_vector(Cuda space, std::int64_t size) {
  const std::size_t bytes = detail::checked_bytes("managed_vector", size, sizeof(T));
  return detail::adopt_zeroed<T>(space, detail::allocate_managed(space, bytes), size,
                                 detail::free_managed);
}

/// Queues a move of x's pages to its device, or to the host. Neither waits. These and the advice
/// below throw ArgumentError unless x is in managed memory.
template <VectorLike X>
void prefetch(const X& x) {
  detail::give_hint("prefetch", x, detail::Hint::to_device);
}
template <VectorLike X>
void prefetch_to_host(const X& x) {
  detail::give_hint("prefetch_to_host", x, detail::Hint::to_host);
}

/// Lets each processor that reads x keep its own copy of the pages, which makes writes costly.
template <VectorLike X>
void advise_read_mostly(const X& x, bool on = true) {
  detail::give_hint("advise_read_mostly", x,
                    on ? detail::Hint::read_mostly : detail::Hint::not_read_mostly);
}

}  // namespace weft

#endif
