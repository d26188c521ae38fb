// One value in a space's memory, which passes from a reduction to the next operation without a
// trip to the host.
#pragma once

#include <concepts>
#include <type_traits>

#include <weft/dense/detail/copy_region.hpp>
#include <weft/dense/vector.hpp>
#include <weft/dense/vector_view.hpp>
#include <weft/space/detail/await.hpp>
#include <weft/space/serial.hpp>

namespace weft {

/// One value in memory that the caller owns, such as an element of a vector.
template <Element T, ExecutionSpace Space>
class ScalarView {
 public:
  using element_type = T;
  using value_type = std::remove_const_t<T>;
  using space_type = Space;

  /// Throws ArgumentError if `data` is null or misaligned.
  ScalarView(Space space, T* data) : space_(space), data_(data) {
    detail::check_pointer("ScalarView", "data", data, 1);
  }

  template <class U>
    requires(std::same_as<const U, T> && !std::is_const_v<U>)
  WEFT_HOST_DEVICE ScalarView(const ScalarView<U, Space>& other)
      : space_(other.space()), data_(other.data()) {}

  [[nodiscard]] WEFT_HOST_DEVICE Space space() const noexcept { return space_; }
  [[nodiscard]] WEFT_HOST_DEVICE T* data() const noexcept { return data_; }
  /// Only for code that runs where the memory is.
  WEFT_HOST_DEVICE T& operator*() const { return *data_; }

  /// The value, on the host. Waits.
  [[nodiscard]] value_type get() const {
    detail::Slot<value_type> result;
    detail::copy_region(space_, detail::region(data_, 1), Serial{},
                        detail::region(&result.value, 1));
    return result.value;
  }

  /// Queues a write of `value`. Doesn't wait.
  void set(const value_type& value) const
    requires(!std::is_const_v<T>)
  {
    detail::RegionOps<Space>::fill(space_, detail::region(data_, 1), &value);
  }

  [[nodiscard]] ScalarView view() const noexcept { return *this; }

  /// The same value, with its work done by `space`.
  template <ExecutionSpace Other>
  [[nodiscard]] ScalarView<T, Other> on(Other space) const {
    detail::check_reachable(space_, space);
    return {space, data_};
  }

 private:
  Space space_;
  T* data_;
};

/// Owns one value. It serves as the output of a reduction, and as any `alpha` or `beta`.
template <Element T, ExecutionSpace Space>
class Scalar {
 public:
  using value_type = T;
  using space_type = Space;

  /// Zero, or `value`. Neither waits.
  explicit Scalar(Space space) : storage_(space, 1) {}
  Scalar(Space space, const T& value) : storage_(space, 1, uninitialized) { set(value); }

  [[nodiscard]] Space space() const noexcept { return storage_.space(); }
  [[nodiscard]] T* data() noexcept { return storage_.data(); }
  [[nodiscard]] const T* data() const noexcept { return storage_.data(); }

  /// The value, on the host. Waits.
  [[nodiscard]] T get() const { return view().get(); }
  /// Queues a write of `value`. Doesn't wait.
  void set(const T& value) { view().set(value); }

  [[nodiscard]] ScalarView<T, Space> view() & { return {space(), data()}; }
  [[nodiscard]] ScalarView<const T, Space> view() const& { return {space(), data()}; }
  void view() const&& = delete;

  operator ScalarView<T, Space>() & { return view(); }
  operator ScalarView<const T, Space>() & { return view(); }
  operator ScalarView<const T, Space>() const& { return view(); }
  operator ScalarView<const T, Space>() const&& = delete;

 private:
  Vector<T, Space> storage_;
};

namespace detail {

template <class T>
inline constexpr bool is_scalar_view = false;
template <class T, class Space>
inline constexpr bool is_scalar_view<ScalarView<T, Space>> = true;

}  // namespace detail

/// A `Scalar` or a `ScalarView`.
template <class S>
concept ScalarLike = detail::is_scalar_view<detail::ViewOf<S>>;

}  // namespace weft
