// Zero-copy views of other libraries' containers. Each is recognised by its members, so none of
// those libraries is included. The container must outlive the view, so a temporary that owns its
// elements doesn't compile. weft/kokkos.hpp adds the overloads for Kokkos.
#pragma once

#include <concepts>
#include <cstdint>
#include <iterator>
#include <span>
#include <type_traits>
#include <utility>

#include <weft/config.hpp>
#include <weft/dense/array_view.hpp>
#include <weft/dense/vector_view.hpp>
#include <weft/space/cuda.hpp>
#include <weft/space/serial.hpp>
#include <weft/sparse/csr_view.hpp>

namespace weft {

namespace detail {

template <class X>
concept HostRange = requires(X& x) {
  requires std::is_pointer_v<decltype(std::data(x))>;
  requires std::contiguous_iterator<decltype(std::begin(x))>;
  std::size(x);
} && !requires { typename std::remove_cvref_t<X>::space_type; } && !requires(X& x) {
  x.innerStride();
};

/// Detects a `thrust::device_vector`: `device_pointer_cast` returns its argument's own type only
/// for a `device_ptr`.
template <class X>
concept ThrustVector = requires(X& x) {
  { device_pointer_cast(x.data()) } -> std::same_as<decltype(x.data())>;
};

template <class X>
concept EigenDense = requires(X& x) {
  x.data() + x.innerStride() + x.rowStride() + x.colStride();
  std::remove_cvref_t<X>::IsVectorAtCompileTime;
};

template <class X>
concept EigenSparse = requires(X& x) {
  x.valuePtr() + *x.outerIndexPtr() + *x.innerIndexPtr() + *x.innerNonZeroPtr();
  std::remove_cvref_t<X>::IsRowMajor;
};

template <class X>
constexpr void assert_outlives_call() {
  using Plain = std::remove_cvref_t<X>;
  constexpr bool owns = [] {
    if constexpr (requires { typename Plain::PlainObject; }) {
      return std::same_as<Plain, typename Plain::PlainObject>;
    } else {
      return !std::ranges::enable_borrowed_range<Plain>;
    }
  }();
  static_assert(std::is_lvalue_reference_v<X> || !owns,
                "weft: a view of a temporary would dangle. Give the container a name");
}

/// Reinterprets another library's indices as `std::int32_t` or `std::int64_t`. Its type has the
/// same width, but may be unsigned or be spelt differently.
template <std::integral I>
auto* as_indices(const I* indices) {
  static_assert(sizeof(I) == 4 || sizeof(I) == 8, "weft: a matrix's indices have 32 or 64 bits");
  return reinterpret_cast<const std::conditional_t<sizeof(I) == 4, std::int32_t, std::int64_t>*>(
      indices);
}

}  // namespace detail

/// A `Serial` view of a `std::vector`, a `std::span`, an array, or other contiguous host elements.
template <detail::HostRange Range>
  requires std::ranges::enable_borrowed_range<std::remove_cvref_t<Range>> ||
           std::is_lvalue_reference_v<Range>
[[nodiscard]] auto view_of(Range&& range) {
  return VectorView(Serial{}, std::data(range), static_cast<std::int64_t>(std::size(range)));
}

#if WEFT_HAS_CUDA
/// A view of a `thrust::device_vector`, on the current device's default stream as Thrust's work is.
template <detail::ThrustVector V>
[[nodiscard]] auto view_of(V&& vector) {
  detail::assert_outlives_call<V>();
  return VectorView(Cuda{}, vector.data().get(), static_cast<std::int64_t>(vector.size()));
}
#endif

/// A `Serial` view of Eigen's vector or dense matrix, or of a block or a map of one.
template <detail::EigenDense X>
[[nodiscard]] auto view_of(X&& x) {
  detail::assert_outlives_call<X>();
  if constexpr (std::remove_cvref_t<X>::IsVectorAtCompileTime) {
    return VectorView(Serial{}, x.data(), x.size(), x.size() > 1 ? x.innerStride() : 1);
  } else {
    using T = detail::ViewedAs<std::remove_pointer_t<decltype(x.data())>>;
    const auto stride = [&](std::int64_t own) { return x.size() > 0 ? own : 1; };
    return DenseMatrixView<T, Serial>(Serial{}, x.data(), {x.rows(), x.cols()},
                                      {stride(x.rowStride()), stride(x.colStride())});
  }
}

/// A `Serial` view of Eigen's row-major sparse matrix. Throws ArgumentError unless it is
/// compressed, and starts at its arrays' first entries.
template <detail::EigenSparse X>
[[nodiscard]] auto view_of(X&& A) {
  detail::assert_outlives_call<X>();
  static_assert(std::remove_cvref_t<X>::IsRowMajor,
                "weft: this matrix is column-major. Declare it Eigen::RowMajor, or view its "
                "transpose() and multiply by transpose_view of that");
  if (A.innerNonZeroPtr() != nullptr)
    detail::fail<ArgumentError>("view_of: the matrix has gaps; call makeCompressed() first");
  if (A.outerIndexPtr() != nullptr && A.outerIndexPtr()[0] != 0) {
    detail::fail<ArgumentError>("view_of: the rows start at entry ", A.outerIndexPtr()[0],
                                "; view the whole matrix, or copy the block");
  }
  return CsrView(Serial{}, A.rows(), A.cols(), A.nonZeros(), detail::as_indices(A.outerIndexPtr()),
                 detail::as_indices(A.innerIndexPtr()), A.valuePtr());
}

/// A view of any of the containers above, with its work done by `space`: `view_of(x).on(space)`.
template <ExecutionSpace Space, class X>
  requires detail::HostRange<X> || detail::ThrustVector<X> || detail::EigenDense<X> ||
           detail::EigenSparse<X>
[[nodiscard]] auto view_of(Space space, X&& x) {
  return weft::view_of(std::forward<X>(x)).on(space);
}

}  // namespace weft
