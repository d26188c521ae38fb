#include <weft/space/detail/host_memory.hpp>

#ifdef __linux__
#include <sys/mman.h>
#endif

#include <cstddef>
#include <cstdint>
#include <new>

#include <weft/detail/message.hpp>
#include <weft/error.hpp>

namespace weft::detail {
namespace {

constexpr std::align_val_t alignment{allocation_alignment};

/// Huge pages spare a gather over a large vector most of its TLB misses. It is only advice.
void advise_huge_pages([[maybe_unused]] void* data, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t page = std::size_t{2} << 20;
  if (bytes < 2 * page) return;
  const std::size_t skip = (page - reinterpret_cast<std::uintptr_t>(data) % page) % page;
  madvise(static_cast<std::byte*>(data) + skip, (bytes - skip) / page * page, MADV_HUGEPAGE);
#endif
}

}  // namespace

void* host_allocate(std::size_t bytes) {
  void* data = ::operator new(bytes, alignment, std::nothrow);
  if (data == nullptr)
    fail<OutOfMemoryError>("out of host memory: ", bytes, " bytes were asked for");
  advise_huge_pages(data, bytes);
  return data;
}

void host_deallocate(void* data) noexcept { ::operator delete(data, alignment); }

}  // namespace weft::detail
