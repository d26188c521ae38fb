#pragma once

#include <concepts>
#include <cstdint>
#include <type_traits>
#include <utility>

#include <weft/dense/array_view.hpp>
#include <weft/dense/detail/copy_region.hpp>
#include <weft/dense/vector.hpp>
#include <weft/space/detail/buffer.hpp>
#include <weft/space/indices.hpp>

namespace weft {

/// Owns a contiguous multidimensional array. Like a `Vector` it is move-only, and starts zeroed.
template <Element T, int Rank, ExecutionSpace Space>
class Array {
 public:
  using value_type = T;
  using space_type = Space;
  using View = ArrayView<T, Rank, Space>;
  using ConstView = ArrayView<const T, Rank, Space>;
  static constexpr int rank = Rank;

  /// An empty array.
  Array() : Array(Space{}, {}) {}

  /// Throws DimensionError, LimitError or OutOfMemoryError for a shape that it can't have.
  Array(Space space, const Indices<Rank>& shape, Layout layout = Layout::row_major)
      : Array(space, shape, layout, uninitialized) {
    detail::RegionOps<Space>::zero(space, detail::region(data(), size()));
  }
  Array(Space space, const Indices<Rank>& shape, Uninitialized tag)
      : Array(space, shape, Layout::row_major, tag) {}
  Array(Space space, const Indices<Rank>& shape, Layout layout, Uninitialized /*tag*/)
      : shape_(shape),
        strides_(detail::packed_strides("Array", shape, layout)),
        layout_(layout),
        storage_(detail::Buffer<T, Space>("Array", space, detail::volume(shape))) {}

  Array(Array&& other) noexcept
      : shape_(std::exchange(other.shape_, {})),
        strides_(other.strides_),
        layout_(other.layout_),
        storage_(std::move(other.storage_)) {}
  Array& operator=(Array&& other) noexcept {
    shape_ = std::exchange(other.shape_, {});
    strides_ = other.strides_;
    layout_ = other.layout_;
    storage_ = std::move(other.storage_);
    return *this;
  }
  ~Array() = default;

  [[nodiscard]] Space space() const noexcept { return storage_.space(); }
  [[nodiscard]] T* data() noexcept { return storage_.data(); }
  [[nodiscard]] const T* data() const noexcept { return storage_.data(); }
  [[nodiscard]] Layout layout() const noexcept { return layout_; }
  [[nodiscard]] Indices<Rank> shape() const noexcept { return shape_; }
  [[nodiscard]] Indices<Rank> strides() const noexcept { return strides_; }
  [[nodiscard]] std::int64_t extent(int axis) const { return shape_[axis]; }
  [[nodiscard]] std::int64_t stride(int axis) const { return strides_[axis]; }
  [[nodiscard]] std::int64_t size() const noexcept { return storage_.size(); }
  [[nodiscard]] std::int64_t rows() const noexcept
    requires(Rank == 2)
  {
    return shape_[0];
  }
  [[nodiscard]] std::int64_t cols() const noexcept
    requires(Rank == 2)
  {
    return shape_[1];
  }

  /// Elements can be reached directly on host spaces only. The indices are unchecked.
  T& operator()(std::integral auto... index) { return view_of_data(storage_.begin())(index...); }
  const T& operator()(std::integral auto... index) const {
    return view_of_data(storage_.begin())(index...);
  }

  /// A view, to capture in a kernel or to slice. A temporary has none, as it would dangle.
  [[nodiscard]] View view() & noexcept { return view_of_data(data()); }
  [[nodiscard]] ConstView view() const& noexcept { return view_of_data(data()); }
  void view() const&& = delete;

  /// The elements in memory order, for any operation on vectors.
  [[nodiscard]] VectorView<T, Space> flat() & noexcept { return storage_.view(); }
  [[nodiscard]] VectorView<const T, Space> flat() const& noexcept { return storage_.view(); }
  void flat() const&& = delete;

  operator View() & noexcept { return view(); }
  operator ConstView() & noexcept { return view(); }
  operator ConstView() const& noexcept { return view(); }
  operator ConstView() const&& = delete;

 private:
  template <class U>
  [[nodiscard]] ArrayView<U, Rank, Space> view_of_data(U* first) const noexcept {
    return {detail::Unchecked{}, space(), first, shape_, strides_};
  }

  Indices<Rank> shape_;
  Indices<Rank> strides_;
  Layout layout_;
  Vector<T, Space> storage_;
};

template <Element T, ExecutionSpace Space>
using DenseMatrix = Array<T, 2, Space>;

namespace detail {

/// The layout that is nearest to an array's strides.
template <ArrayLike A>
Layout layout_like(const A& a) {
  if constexpr (is_array_view<A>) {
    return a.stride(0) < a.stride(A::rank - 1) ? Layout::column_major : Layout::row_major;
  } else {
    return a.layout();
  }
}

}  // namespace detail

/// Zeros on `space`, in the shape and layout of `a`. They have its type unless `T` is given.
template <class T = void, ExecutionSpace Space, ArrayLike A>
[[nodiscard]] auto zeros_like(Space space, const A& a) {
  using U = std::conditional_t<std::is_void_v<T>, detail::ValueOf<A>, T>;
  return Array<U, A::rank, Space>(space, a.shape(), detail::layout_like(a));
}

template <class T = void, ExecutionSpace Space, VectorLike X>
[[nodiscard]] auto zeros_like(Space space, const X& x) {
  using U = std::conditional_t<std::is_void_v<T>, detail::ValueOf<X>, T>;
  return Vector<U, Space>(space, x.size());
}

/// `zeros_like` on the space of `a`.
template <class T = void, class A>
  requires ArrayLike<A> || VectorLike<A>
[[nodiscard]] auto zeros_like(const A& a) {
  return zeros_like<T>(a.space(), a);
}

}  // namespace weft
