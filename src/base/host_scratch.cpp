#include <weft/space/detail/host_scratch.hpp>

#include <array>
#include <tuple>
#include <utility>

#include <weft/space/detail/host_memory.hpp>

namespace weft::detail {
namespace {

/// A thread's free blocks. As a stack, they give a call the same block for each purpose every time.
struct Spares {
  std::array<std::pair<void*, std::size_t>, 4> blocks{};
  std::size_t count = 0;

  ~Spares() {
    while (count > 0) host_deallocate(blocks[--count].first);
  }
};

thread_local Spares spares;

}  // namespace

HostScratch::HostScratch(std::size_t bytes) {
  if (bytes == 0) return;
  if (spares.count > 0) std::tie(data_, bytes_) = spares.blocks[--spares.count];
  if (bytes <= bytes_) return;
  if (data_ != nullptr) host_deallocate(data_);
  data_ = host_allocate(bytes);
  bytes_ = bytes;
}

HostScratch::~HostScratch() {
  if (data_ == nullptr) return;
  if (spares.count < spares.blocks.size()) {
    spares.blocks[spares.count++] = {data_, bytes_};
  } else {
    host_deallocate(data_);
  }
}

}  // namespace weft::detail
