#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <weft/dense/detail/copy_region.hpp>
#include <weft/dense/vector_view.hpp>
#include <weft/detail/checks.hpp>
#include <weft/macros.hpp>
#include <weft/space/indices.hpp>
#include <weft/space/space.hpp>
#include <weft/value.hpp>

namespace weft {

/// Which axis is contiguous: the last, as in C, or the first, as in Fortran.
enum class Layout : std::uint8_t { row_major, column_major };

/// In a slice of an array: `count` indices from `first`, `step` apart.
struct Slice {
  std::int64_t first;
  std::int64_t count;
  std::int64_t step = 1;
};

/// In a slice of an array: the whole axis.
struct All {};
inline constexpr All all{};

namespace detail {

template <int Rank>
Indices<Rank> packed_strides(const char* op, const Indices<Rank>& shape, Layout layout) {
  checked_volume(op, shape.at, Rank);
  Indices<Rank> strides{};
  std::int64_t stride = 1;
  for (int i = 0; i < Rank; ++i) {
    const int axis = layout == Layout::row_major ? Rank - 1 - i : i;
    strides[axis] = stride;
    if (shape[axis] > 0) stride *= shape[axis];
  }
  return strides;
}

/// Checks that a view of the caller's memory can be indexed, and if it is `writable` that no two
/// indices share an element.
void check_array(const void* data, const std::int64_t* shape, const std::int64_t* strides, int rank,
                 std::size_t element_bytes, std::size_t alignment, bool writable);

template <class S>
concept SliceSpecifier = std::integral<S> || std::same_as<S, Slice> || std::same_as<S, All>;

template <class T, class Space>
struct Adjoint;

}  // namespace detail

/// A strided multidimensional array in memory that the caller owns. Like a `VectorView` it is cheap
/// to copy, can be indexed inside kernels, and is read-only for a const `T`.
template <Element T, int Rank, ExecutionSpace Space>
class ArrayView {
  static_assert(Rank >= 1 && Rank <= detail::max_rank, "weft: an array has 1 to 6 axes");

 public:
  using element_type = T;
  using value_type = std::remove_const_t<T>;
  using space_type = Space;
  static constexpr int rank = Rank;

  /// Strides count elements. Throws DimensionError for a negative extent, and ArgumentError for a
  /// bad pointer, a stride below 1, or writable elements that would coincide.
  ArrayView(Space space, T* data, const Indices<Rank>& shape, const Indices<Rank>& strides)
      : ArrayView(detail::Unchecked{}, space, data, shape, strides) {
    detail::check_array(data, shape.at, strides.at, Rank, sizeof(T), alignof(T),
                        !std::is_const_v<T>);
  }
  ArrayView(Space space, T* data, const Indices<Rank>& shape, Layout layout = Layout::row_major)
      : ArrayView(space, data, shape, detail::packed_strides("ArrayView", shape, layout)) {}

  /// Views an array of `std::complex`.
  template <detail::ViewableAs<T> U>
  ArrayView(Space space, U* data, const Indices<Rank>& shape, const Indices<Rank>& strides)
      : ArrayView(space, reinterpret_cast<detail::ViewedAs<U>*>(data), shape, strides) {}
  template <detail::ViewableAs<T> U>
  ArrayView(Space space, U* data, const Indices<Rank>& shape, Layout layout = Layout::row_major)
      : ArrayView(space, reinterpret_cast<detail::ViewedAs<U>*>(data), shape, layout) {}

  WEFT_HOST_DEVICE ArrayView(detail::Unchecked /*tag*/, Space space, T* data,
                             const Indices<Rank>& shape, const Indices<Rank>& strides)
      : space_(space), data_(data), shape_(shape), strides_(strides) {}

  /// A writable view converts to a read-only one.
  template <class U>
    requires(std::same_as<const U, T> && !std::is_const_v<U>)
  WEFT_HOST_DEVICE ArrayView(const ArrayView<U, Rank, Space>& other)
      : ArrayView(detail::Unchecked{}, other.space(), other.data(), other.shape(),
                  other.strides()) {}

  [[nodiscard]] WEFT_HOST_DEVICE Space space() const noexcept { return space_; }
  [[nodiscard]] WEFT_HOST_DEVICE T* data() const noexcept { return data_; }
  [[nodiscard]] WEFT_HOST_DEVICE Indices<Rank> shape() const noexcept { return shape_; }
  [[nodiscard]] WEFT_HOST_DEVICE Indices<Rank> strides() const noexcept { return strides_; }
  [[nodiscard]] WEFT_HOST_DEVICE std::int64_t extent(int axis) const { return shape_[axis]; }
  [[nodiscard]] WEFT_HOST_DEVICE std::int64_t stride(int axis) const { return strides_[axis]; }
  [[nodiscard]] WEFT_HOST_DEVICE std::int64_t size() const noexcept {
    return detail::volume(shape_);
  }
  [[nodiscard]] WEFT_HOST_DEVICE std::int64_t rows() const noexcept
    requires(Rank == 2)
  {
    return shape_[0];
  }
  [[nodiscard]] WEFT_HOST_DEVICE std::int64_t cols() const noexcept
    requires(Rank == 2)
  {
    return shape_[1];
  }

  /// Unchecked, and only for code that runs where the memory is.
  template <std::integral... I>
    requires(sizeof...(I) == Rank)
  WEFT_HOST_DEVICE T& operator()(I... index) const {
    std::int64_t offset = 0;
    int axis = 0;
    ((offset += static_cast<std::int64_t>(index) * strides_[axis++]), ...);
    return data_[offset];
  }

  [[nodiscard]] ArrayView view() const noexcept { return *this; }

  /// Takes an index, a `Slice` or `all` for each axis. An index drops its axis, and with one axis
  /// left the result is a `VectorView`. Throws DimensionError for a slice that passes the end.
  template <detail::SliceSpecifier... S>
    requires(sizeof...(S) == Rank && !(std::integral<S> && ...))
  [[nodiscard]] auto slice(S... specifiers) const {
    constexpr int kept = (int{!std::integral<S>} + ...);
    Indices<kept> shape{};
    Indices<kept> strides{};
    std::int64_t offset = 0;
    int from = 0;
    int to = 0;
    const auto take = [&](Slice part, bool keep) {
      detail::check_slice(shape_[from], part.first, part.count, part.step);
      if (part.count > 0) offset += part.first * strides_[from];
      if (keep) shape[to] = part.count;
      if (keep) strides[to++] = strides_[from] * (part.count > 1 ? part.step : 1);
      ++from;
    };
    (take(as_slice(specifiers, shape_[from]), !std::integral<S>), ...);
    T* first = detail::volume(shape) > 0 ? data_ + offset : data_;
    if constexpr (kept == 1) {
      return VectorView<T, Space>(detail::Unchecked{}, space_, first, shape[0], strides[0]);
    } else {
      return ArrayView<T, kept, Space>(detail::Unchecked{}, space_, first, shape, strides);
    }
  }

  /// The same elements with the axes in reverse order.
  [[nodiscard]] ArrayView transposed() const noexcept {
    ArrayView result = *this;
    for (int axis = 0; axis < Rank; ++axis) {
      result.shape_[axis] = shape_[Rank - 1 - axis];
      result.strides_[axis] = strides_[Rank - 1 - axis];
    }
    return result;
  }

  /// The conjugate transpose, as an input of `gemv` or `gemm`. Nothing is copied.
  [[nodiscard]] detail::Adjoint<value_type, Space> adjoint() const noexcept
    requires(Rank == 2)
  {
    return {*this};
  }

  /// The elements in memory order, for any operation on vectors. Throws ArgumentError unless they
  /// are evenly spaced, as those of a whole `Array` are.
  [[nodiscard]] VectorView<T, Space> flat() const {
    const std::int64_t bytes = detail::even_spacing(region_of(*this));
    return {detail::Unchecked{}, space_, data_, size(), bytes / std::int64_t{sizeof(T)}};
  }

  /// The same elements, with their work done by `space`: another stream, or another host space.
  template <ExecutionSpace Other>
  [[nodiscard]] ArrayView<T, Rank, Other> on(Other space) const {
    detail::check_reachable(space_, space);
    return {detail::Unchecked{}, space, data_, shape_, strides_};
  }

 private:
  static Slice as_slice(Slice part, std::int64_t /*extent*/) { return part; }
  static Slice as_slice(All /*whole*/, std::int64_t extent) { return {0, extent}; }
  static Slice as_slice(std::integral auto index, std::int64_t /*extent*/) {
    return {static_cast<std::int64_t>(index), 1};
  }

  friend detail::Region region_of(const ArrayView& a) {
    detail::Region box = detail::region(a.data_, 1);
    box.rank = Rank;
    for (int axis = 0; axis < Rank; ++axis) {
      const bool steps = a.shape_[axis] > 1 && a.size() > 0;
      box.axes[static_cast<std::size_t>(axis)] = {
          a.shape_[axis], box.element_bytes * (steps ? a.strides_[axis] : 1)};
    }
    return box;
  }

  Space space_;
  T* data_;
  Indices<Rank> shape_;
  Indices<Rank> strides_;
};

template <Element T, ExecutionSpace Space>
using DenseMatrixView = ArrayView<T, 2, Space>;

namespace detail {

template <class T, class Space>
struct Adjoint {
  using value_type = T;
  using space_type = Space;

  [[nodiscard]] Space space() const noexcept { return of.space(); }

  DenseMatrixView<const T, Space> of;
};

template <class T>
inline constexpr bool is_array_view = false;
template <class T, int Rank, class Space>
inline constexpr bool is_array_view<ArrayView<T, Rank, Space>> = true;

}  // namespace detail

/// An `Array` or an `ArrayView`.
template <class A>
concept ArrayLike = detail::is_array_view<detail::ViewOf<A>>;

/// An `Array` or an `ArrayView` with two axes.
template <class A>
concept DenseMatrixLike = ArrayLike<A> && detail::ViewOf<A>::rank == 2;

}  // namespace weft
