// Device and pinned buffers for MPI's messages.
#pragma once

#include <cstddef>
#include <cstdint>

#include <weft/config.hpp>
#include <weft/dense/pinned_managed.hpp>

#if WEFT_HAS_CUDA

namespace weft::detail {

[[nodiscard]] void* allocate_shareable(Cuda space, std::size_t bytes);
[[nodiscard]] void* allocate_staging(Cuda space, std::size_t bytes);

/// Zeros in device memory that another process can map, as a CUDA-aware MPI requires. The pool's
/// memory can't be mapped. Making or freeing one may wait for the whole device.
template <class T>
[[nodiscard]] Vector<T, Cuda> shareable_vector(const char* op, Cuda space, std::int64_t size) {
  return adopt_zeroed<T>(space, allocate_shareable(space, checked_bytes(op, size, sizeof(T))), size,
                         free_managed);
}

/// A `pinned_vector` that is made on the device of `space`, and so leaves the current one alone.
template <class T>
[[nodiscard]] Vector<T, Serial> staging_vector(const char* op, Cuda space, std::int64_t size) {
  return adopt_zeroed<T>(Serial{}, allocate_staging(space, checked_bytes(op, size, sizeof(T))),
                         size, [](Serial /*space*/, void* own) noexcept { free_pinned(own); });
}

}  // namespace weft::detail

#endif
