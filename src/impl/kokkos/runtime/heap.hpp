// The memory that weft holds in one of Kokkos's memory spaces.
#pragma once

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <memory>
#include <mutex>
#include <unordered_map>
#include <vector>

#include <weft/detail/message.hpp>
#include <weft/error.hpp>
#include <weft/space/detail/host_memory.hpp>

namespace weft::detail::kokkos {

template <class MemorySpace>
class Heap {
 public:
  /// A block of scratch memory. Work on one instance runs in order, so a later call on that
  /// instance can reuse the block without waiting.
  struct Block {
    std::uint32_t instance;
    void* data;
    std::size_t bytes;
  };

  /// Never destroyed, since a static owner may outlive it.
  static Heap& get() {
    static auto* heap = new Heap;
    return *heap;
  }

  /// Over-allocates, since Kokkos aligns to less than `allocation_alignment`.
  void* allocate(std::size_t bytes) {
    std::size_t room = bytes + allocation_alignment;
    void* whole = nullptr;
    try {
      whole = Kokkos::kokkos_malloc<MemorySpace>("weft", room);
    } catch (const std::exception& error) {
      fail<OutOfMemoryError>("out of memory: Kokkos couldn't allocate ", bytes, " bytes. ",
                             error.what());
    }
    std::unique_ptr<void, void (*)(void*)> held(whole, &Kokkos::kokkos_free<MemorySpace>);
    void* data = std::align(allocation_alignment, bytes, whole, room);
    const std::lock_guard lock(mutex_);
    unaligned_[data] = held.get();
    held.release();  // NOLINT(bugprone-unused-return-value): the table has it
    return data;
  }

  /// No work may still use it.
  void free(void* data) {
    std::unique_lock lock(mutex_);
    void* whole = unaligned_.extract(data).mapped();
    lock.unlock();
    Kokkos::kokkos_free<MemorySpace>(whole);
  }

  /// The smallest idle block that will do, or a new one.
  Block borrow(std::uint32_t instance, std::size_t bytes) {
    std::unique_lock lock(mutex_);
    const auto found = std::ranges::find_if(
        idle_, [&](const Block& idle) { return idle.instance == instance && idle.bytes >= bytes; });
    if (found != idle_.end()) {
      const Block block = *found;
      idle_.erase(found);
      return block;
    }
    const bool crowded = idle_.size() >= most_idle;
    idle_.reserve(++blocks_);  // so that giving back never allocates
    lock.unlock();
    if (crowded) free_idle();
    return {instance, allocate(bytes), bytes};
  }

  void give_back(const Block& block) noexcept {
    const std::lock_guard lock(mutex_);
    idle_.insert(std::ranges::lower_bound(idle_, block.bytes, {}, &Block::bytes), block);
  }

 private:
  // A solve needs three blocks per instance. Any more are left over from other sizes and instances.
  static constexpr std::size_t most_idle = 32;

  Heap() {
    Kokkos::push_finalize_hook([this] { free_idle(); });
  }

  void free_idle() {
    std::unique_lock lock(mutex_);
    const std::vector<Block> blocks = idle_;
    blocks_ -= idle_.size();
    idle_.clear();
    lock.unlock();
    Kokkos::fence();
    for (const Block& block : blocks) free(block.data);
  }

  std::mutex mutex_;
  std::unordered_map<void*, void*> unaligned_;
  std::vector<Block> idle_;  // by size
  std::size_t blocks_ = 0;
};

}  // namespace weft::detail::kokkos
