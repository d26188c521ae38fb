#pragma once

#include <complex>
#include <concepts>
#include <cstdint>
#include <type_traits>

#include <weft/detail/checks.hpp>
#include <weft/macros.hpp>
#include <weft/space/serial.hpp>
#include <weft/space/space.hpp>
#include <weft/value.hpp>

namespace weft {

namespace detail {

/// Selects a constructor that trusts its arguments.
struct Unchecked {
  explicit Unchecked() = default;  // or a caller's {} would pass for one
};

template <class From, class To>
constexpr void assert_same_memory() {
  static_assert(std::same_as<typename NativeMemory<typename From::memory_type>::type,
                             typename NativeMemory<typename To::memory_type>::type>,
                "weft: on(space) can't move data to another memory. Use copy_to(space, x)");
}

/// Checks `view.on(to)`.
template <class From, class To>
void check_reachable([[maybe_unused]] From from, [[maybe_unused]] To to) {
  assert_same_memory<From, To>();
  if constexpr (std::same_as<From, To>) check_same_device("on", "the view", from, "the space", to);
}

}  // namespace detail

/// `size` elements, `stride` apart, in memory that the caller owns and `Space` can reach. It is
/// cheap to copy and can be indexed inside kernels. `VectorView<const T, Space>` is read-only; the
/// constness of the view itself is shallow.
template <Element T, ExecutionSpace Space>
class VectorView {
 public:
  using element_type = T;
  using value_type = std::remove_const_t<T>;
  using space_type = Space;

  /// Throws DimensionError for a negative size, and ArgumentError for a stride below 1 or a pointer
  /// that is null or misaligned. An empty view may have a null pointer.
  VectorView(Space space, std::type_identity_t<T>* data, std::int64_t size, std::int64_t stride = 1)
      : VectorView(detail::Unchecked{}, space, data, size, stride) {
    detail::check_pointer("VectorView", "data", data, size, stride);
  }

  /// Views an array of `std::complex`.
  template <detail::ViewableAs<T> U>
  VectorView(Space space, U* data, std::int64_t size, std::int64_t stride = 1)
      : VectorView(space, reinterpret_cast<detail::ViewedAs<U>*>(data), size, stride) {}

  WEFT_HOST_DEVICE VectorView(detail::Unchecked /*tag*/, Space space, T* data, std::int64_t size,
                              std::int64_t stride)
      : space_(space), data_(data), size_(size), stride_(stride) {}

  /// A writable view converts to a read-only one.
  template <class U>
    requires(std::same_as<const U, T> && !std::is_const_v<U>)
  WEFT_HOST_DEVICE VectorView(const VectorView<U, Space>& other)
      : VectorView(detail::Unchecked{}, other.space(), other.data(), other.size(), other.stride()) {
  }

  [[nodiscard]] WEFT_HOST_DEVICE Space space() const noexcept { return space_; }
  [[nodiscard]] WEFT_HOST_DEVICE T* data() const noexcept { return data_; }
  [[nodiscard]] WEFT_HOST_DEVICE std::int64_t size() const noexcept { return size_; }
  [[nodiscard]] WEFT_HOST_DEVICE std::int64_t stride() const noexcept { return stride_; }
  [[nodiscard]] WEFT_HOST_DEVICE bool empty() const noexcept { return size_ == 0; }

  /// Unchecked, and only for code that runs where the memory is.
  WEFT_HOST_DEVICE T& operator[](std::int64_t i) const { return data_[i * stride_]; }

  [[nodiscard]] VectorView view() const noexcept { return *this; }

  /// `count` elements from `first`, `step` apart. Throws DimensionError if they pass the end.
  [[nodiscard]] VectorView slice(std::int64_t first, std::int64_t count,
                                 std::int64_t step = 1) const {
    detail::check_slice(size_, first, count, step);
    return {detail::Unchecked{}, space_, count > 0 ? data_ + first * stride_ : data_, count,
            count > 1 ? stride_ * step : 1};
  }

  /// The same elements, with their work done by `space`: another stream, or another host space.
  template <ExecutionSpace Other>
  [[nodiscard]] VectorView<T, Other> on(Other space) const {
    detail::check_reachable(space_, space);
    return {detail::Unchecked{}, space, data_, size_, stride_};
  }

 private:
  Space space_;
  T* data_;
  std::int64_t size_;
  std::int64_t stride_;
};

// The constructors block deduction, since some compilers would prefer them to this guide.
template <class Space, class T>
VectorView(Space, T*, std::int64_t, std::int64_t = 1) -> VectorView<detail::ViewedAs<T>, Space>;

namespace detail {

template <class T>
inline constexpr bool is_vector_view = false;
template <class T, class Space>
inline constexpr bool is_vector_view<VectorView<T, Space>> = true;

// The `remove_cvref_t` works around nvcc 12.4. Before `::`, it confuses an alias of a bare
// `decltype` with another such alias, for example `iterator_t`.
template <class X>
using ViewOf = std::remove_cvref_t<decltype(std::declval<X&>().view())>;
template <class X>
using ValueOf = typename std::remove_cvref_t<X>::value_type;
template <class X>
using SpaceOf = typename std::remove_cvref_t<X>::space_type;

}  // namespace detail

/// A `Vector` or a `VectorView`. Every algorithm takes both.
template <class X>
concept VectorLike = detail::is_vector_view<detail::ViewOf<X>>;

}  // namespace weft
