#include <weft/space/detail/host_memory.hpp>

#ifdef __linux__
#include <sys/mman.h>
#endif
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <new>

#include <weft/detail/message.hpp>
#include <weft/error.hpp>
#include <weft/space/detail/control_group.hpp>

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

std::int64_t physical_memory() {
  const std::int64_t pages = sysconf(_SC_PHYS_PAGES);
  return pages > 0 ? pages * sysconf(_SC_PAGESIZE) : std::numeric_limits<std::int64_t>::max();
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

std::int64_t host_capacity() {
  // Containers and batch schedulers enforce theirs by killing, so no allocation would report it.
  static const std::int64_t machine = std::min(physical_memory(), memory_quota());
  auto least = static_cast<rlim_t>(machine);
  for (const auto resource : {RLIMIT_DATA, RLIMIT_AS}) {
    rlimit limit{};
    if (getrlimit(resource, &limit) == 0) least = std::min(least, limit.rlim_cur);
  }
  return static_cast<std::int64_t>(least);
}

}  // namespace weft::detail
