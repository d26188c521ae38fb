#pragma once

#include <cstdint>
#include <type_traits>
#include <utility>

#include <weft/dense/detail/copy_region.hpp>
#include <weft/dense/vector_view.hpp>
#include <weft/space/detail/buffer.hpp>
#include <weft/space/space.hpp>
#include <weft/value.hpp>

namespace weft {

/// Asks a constructor to leave the elements unwritten.
struct Uninitialized {
  explicit Uninitialized() = default;
};
inline constexpr Uninitialized uninitialized{};

/// Owns contiguous elements in `Space`'s memory. It is move-only: `copy_to` makes a copy.
/// Allocating and freeing are ordered on the space's stream, and don't wait.
template <Element T, ExecutionSpace Space>
class Vector {
  static_assert(!std::is_const_v<T>, "weft: for read-only elements use VectorView<const T, Space>");

 public:
  using value_type = T;
  using space_type = Space;

  /// An empty vector.
  Vector() : Vector(Space{}) {}
  explicit Vector(Space space) : buffer_(space) {}

  /// `size` zeros. Throws DimensionError, LimitError or OutOfMemoryError for a size it can't have.
  Vector(Space space, std::int64_t size) : Vector(space, size, uninitialized) {
    detail::RegionOps<Space>::zero(space, detail::region(data(), size));
  }
  Vector(Space space, std::int64_t size, Uninitialized /*tag*/) : buffer_("Vector", space, size) {}
  explicit Vector(detail::Buffer<T, Space> buffer) noexcept : buffer_(std::move(buffer)) {}

  [[nodiscard]] Space space() const noexcept { return buffer_.space(); }
  [[nodiscard]] T* data() noexcept { return buffer_.data(); }
  [[nodiscard]] const T* data() const noexcept { return buffer_.data(); }
  [[nodiscard]] std::int64_t size() const noexcept { return buffer_.size(); }
  [[nodiscard]] bool empty() const noexcept { return size() == 0; }

  /// Elements can be reached directly on host spaces only. The index is unchecked.
  T& operator[](std::int64_t i) { return begin()[i]; }
  const T& operator[](std::int64_t i) const { return begin()[i]; }
  [[nodiscard]] T* begin() noexcept { return on_host(); }
  [[nodiscard]] T* end() noexcept { return on_host() + size(); }
  [[nodiscard]] const T* begin() const noexcept { return on_host(); }
  [[nodiscard]] const T* end() const noexcept { return on_host() + size(); }

  /// A view, to capture in a kernel or to slice. A temporary has none, as it would dangle.
  [[nodiscard]] VectorView<T, Space> view() & noexcept {
    return {detail::Unchecked{}, space(), data(), size(), 1};
  }
  [[nodiscard]] VectorView<const T, Space> view() const& noexcept {
    return {detail::Unchecked{}, space(), data(), size(), 1};
  }
  void view() const&& = delete;

  operator VectorView<T, Space>() & noexcept { return view(); }
  operator VectorView<const T, Space>() & noexcept { return view(); }
  operator VectorView<const T, Space>() const& noexcept { return view(); }
  operator VectorView<const T, Space>() const&& = delete;

 private:
  [[nodiscard]] T* on_host() const noexcept {
    static_assert(HostSpace<Space>,
                  "weft: these elements are on a device. Read them from copy_to(Serial{}, x), or "
                  "capture x.view() in a kernel");
    return buffer_.data();
  }

  detail::Buffer<T, Space> buffer_;
};

}  // namespace weft
