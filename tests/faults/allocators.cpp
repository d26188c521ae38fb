#include "faults/allocators.hpp"

#include <cstdlib>
#include <new>

namespace {

void* take(std::size_t bytes, std::align_val_t alignment = std::align_val_t{16}) noexcept {
  void* data = nullptr;
  if (test::host_allocator.refuses() ||
      posix_memalign(&data, static_cast<std::size_t>(alignment), bytes) != 0)
    return nullptr;
  ++test::host_allocator.live;
  return data;
}

void* or_throw(void* data) { return data != nullptr ? data : throw std::bad_alloc(); }

void give(void* data) noexcept {
  if (data != nullptr) --test::host_allocator.live;
  std::free(data);
}

}  // namespace

// NOLINTBEGIN(readability-named-parameter)
void* operator new(std::size_t bytes) { return or_throw(take(bytes)); }
void* operator new(std::size_t bytes, std::align_val_t to) { return or_throw(take(bytes, to)); }
void* operator new(std::size_t bytes, const std::nothrow_t&) noexcept { return take(bytes); }
void* operator new(std::size_t bytes, std::align_val_t to, const std::nothrow_t&) noexcept {
  return take(bytes, to);
}
void operator delete(void* data) noexcept { give(data); }
void operator delete(void* data, std::size_t) noexcept { give(data); }
void operator delete(void* data, std::align_val_t) noexcept { give(data); }
void operator delete(void* data, std::size_t, std::align_val_t) noexcept { give(data); }
// NOLINTEND(readability-named-parameter)
