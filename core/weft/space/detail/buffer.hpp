#pragma once

#include <cstdint>
#include <utility>

#include <weft/detail/checks.hpp>
#include <weft/space/detail/host_memory.hpp>
#include <weft/space/space.hpp>

namespace weft::detail {

/// Uninitialised elements in a space's memory: the storage of every owner.
template <class T, ExecutionSpace Space>
class Buffer {
  static_assert(alignof(T) <= allocation_alignment, "weft: elements align to 256 bytes at most");

 public:
  using Release = void (*)(Space, void*) noexcept;

  explicit Buffer(Space space) : space_(space) {}
  Buffer(const char* op, Space space, std::int64_t size) : space_(space), size_(size) {
    const std::size_t bytes = checked_bytes(op, size, sizeof(T));
    if (bytes > 0) data_ = static_cast<T*>(Memory<Space>::allocate(space, bytes));
  }
  /// Adopts memory of another kind, such as pinned.
  Buffer(Space space, T* data, std::int64_t size, Release release) noexcept
      : space_(space), data_(data), size_(size), release_(release) {}

  Buffer(Buffer&& other) noexcept
      : space_(other.space_),
        data_(std::exchange(other.data_, nullptr)),
        size_(std::exchange(other.size_, 0)),
        release_(other.release_) {}
  Buffer& operator=(Buffer&& other) noexcept {
    Buffer taken(std::move(other));
    std::swap(space_, taken.space_);
    std::swap(data_, taken.data_);
    std::swap(size_, taken.size_);
    std::swap(release_, taken.release_);
    return *this;
  }
  ~Buffer() {
    if (data_ != nullptr) release_(space_, static_cast<void*>(data_));
  }

  [[nodiscard]] Space space() const noexcept { return space_; }
  [[nodiscard]] T* data() const noexcept { return data_; }
  [[nodiscard]] std::int64_t size() const noexcept { return size_; }
  /// Forgets the elements from `size` on. They stay allocated.
  void truncate(std::int64_t size) noexcept { size_ = size; }

 private:
  Space space_;
  T* data_ = nullptr;
  std::int64_t size_ = 0;
  Release release_ = &Memory<Space>::deallocate;
};

}  // namespace weft::detail
