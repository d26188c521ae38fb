// Zero-copy views of Kokkos's data for weft, and of weft's for Kokkos. Include <weft/kokkos.hpp>.
#pragma once

#include <Kokkos_Core.hpp>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include <weft/dense/array_view.hpp>
#include <weft/dense/scalar.hpp>
#include <weft/dense/vector_view.hpp>
#include <weft/space/kokkos.hpp>
#include <weft/space/launch_size.hpp>
#include <weft/sparse/csr_view.hpp>
#include <weft/view_of.hpp>

namespace weft {

namespace detail {

template <class T>
struct Viewed<Kokkos::complex<T>> {
  using type = Complex<T>;
};
template <class T>
struct Viewed<const Kokkos::complex<T>> {
  using type = const Complex<T>;
};

template <class X>
concept KokkosView = Kokkos::is_view<std::remove_cvref_t<X>>::value;

template <class X>
concept KokkosCrs = requires(const std::remove_cvref_t<X>& A) {
  { A.graph.row_map } -> KokkosView;
  { A.graph.entries } -> KokkosView;
  { A.values } -> KokkosView;
  A.numRows() + A.numCols();
} && !requires(const std::remove_cvref_t<X>& A) { A.blockDim(); };

/// The `Kokkos::Device` (execution space and memory space) that corresponds to a weft space.
template <class Space>
struct InKokkos {
  using type = Kokkos::Device<typename Space::execution_space, typename Space::memory_space>;
};
template <HostSpace Space>
struct InKokkos<Space> {
  using type = Kokkos::Device<Kokkos::DefaultHostExecutionSpace, Kokkos::HostSpace>;
};
template <CudaSpace Space>
struct InKokkos<Space> {
#ifdef KOKKOS_ENABLE_CUDA
  using type = Kokkos::Device<Kokkos::Cuda, Kokkos::CudaSpace>;
#else
  static_assert(!CudaSpace<Space>, "weft: this Kokkos has no CUDA, so Cuda can't reach its Views");
#endif
};

template <class Space, class View>
constexpr void assert_reaches() {
  static_assert(
      Kokkos::SpaceAccessibility<typename InKokkos<Space>::type::execution_space,
                                 typename View::memory_space>::accessible,
      "weft: this space can't reach the View's memory. Use the View's own execution space, or "
      "Kokkos::create_mirror_view_and_copy");
}

template <class View>
void check_outlives_call(bool is_temporary, const View& view) {
  if (is_temporary && view.use_count() == 1)
    fail<ArgumentError>("view_of: this View is the last that holds its memory; give it a name");
}

template <class Space>
concept AnySpace =
    ExecutionSpace<std::remove_cvref_t<Space>> || KokkosExecution<std::remove_cvref_t<Space>>;

template <AnySpace Space>
auto as_space(Space&& space) {
  if constexpr (KokkosExecution<std::remove_cvref_t<Space>>) {
    return weft::space_of(std::forward<Space>(space));
  } else {
    return space;
  }
}

template <class Space, class View>
auto wrap(Space space, const View& view) {
  using Layout = typename View::array_layout;
  static_assert(OneOf<Layout, Kokkos::LayoutLeft, Kokkos::LayoutRight, Kokkos::LayoutStride>,
                "weft: view_of takes LayoutLeft, LayoutRight and LayoutStride");
  assert_reaches<Space, View>();
  using T = ViewedAs<typename View::value_type>;
  constexpr int rank = static_cast<int>(View::traits::rank);
  T* data = reinterpret_cast<T*>(view.data());
  if constexpr (rank == 0) {
    return ScalarView<T, Space>(space, data);
  } else {
    Indices<rank> shape{}, strides{};
    for (int axis = 0; axis < rank; ++axis) {
      shape[axis] = static_cast<std::int64_t>(view.extent(axis));
      strides[axis] = max<std::int64_t>(static_cast<std::int64_t>(view.stride(axis)), 1);
    }
    if constexpr (rank == 1) {
      return VectorView<T, Space>(space, data, shape[0], strides[0]);
    } else {
      return ArrayView<T, rank, Space>(space, data, shape, strides);
    }
  }
}

template <class T>
struct KokkosValue {
  using type = T;
};
template <class T>
struct KokkosValue<Complex<T>> {
  using type = Kokkos::complex<T>;
};
template <class T>
struct KokkosValue<const Complex<T>> {
  using type = const Kokkos::complex<T>;
};

/// `T` with `Rank` stars, which is how a `Kokkos::View` spells its rank.
template <class T, int Rank>
struct KokkosDataType : KokkosDataType<T*, Rank - 1> {};
template <class T>
struct KokkosDataType<T, 0> {
  using type = T;
};

/// A shape and its strides as a Kokkos layout of type `Form`.
template <class Form, int Rank>
Form layout_of(const Indices<Rank>& shape, const Indices<Rank>& strides) {
  Form layout;
  for (int axis = 0; axis < Rank; ++axis)
    layout.dimension[axis] = static_cast<std::size_t>(shape[axis]);
  if constexpr (std::same_as<Form, Kokkos::LayoutStride>) {
    for (int axis = 0; axis < Rank; ++axis)
      layout.stride[axis] = static_cast<std::size_t>(strides[axis]);
  } else {
    constexpr bool is_left = std::same_as<Form, Kokkos::LayoutLeft>;
    const auto packed =
        packed_strides("kokkos_view", shape, is_left ? Layout::column_major : Layout::row_major);
    for (int axis = 0; axis < Rank && volume(shape) > 0; ++axis) {
      if (shape[axis] == 1 || strides[axis] == packed[axis]) continue;
      fail<ArgumentError>("kokkos_view: axis ", axis, " has the stride ", strides[axis],
                          ", but that layout needs ", packed[axis], "; ask for LayoutStride");
    }
  }
  return layout;
}

/// An unmanaged View of the elements of `x`.
template <int Rank, class X, class Form>
auto unwrap(const X& x, const Form& layout) {
  using T = typename KokkosValue<typename X::element_type>::type;
  check_pointer("kokkos_view", "data", x.data(), x.data() != nullptr ? 1 : 0, 1, sizeof(T),
                alignof(T));
  return Kokkos::View<typename KokkosDataType<T, Rank>::type, Form,
                      typename InKokkos<SpaceOf<X>>::type, Kokkos::MemoryTraits<Kokkos::Unmanaged>>(
      reinterpret_cast<T*>(x.data()), layout);
}

}  // namespace detail

/// A `Kokkos::View` of rank 0 as a `ScalarView`, of rank 1 as a `VectorView`, and otherwise as an
/// `ArrayView`. `space` is weft's, or a Kokkos instance for `space_of`; one that can't reach the
/// View's memory doesn't compile. The result holds no reference, so keep a View of the
/// memory alive.
template <detail::AnySpace Space, detail::KokkosView View>
[[nodiscard]] auto view_of(Space&& space, View&& view) {
  detail::check_outlives_call(!std::is_lvalue_reference_v<View>, view);
  return detail::wrap(detail::as_space(std::forward<Space>(space)), view);
}

/// A Kokkos Kernels `CrsMatrix` as a `CsrView`, under the same rules as for a `Kokkos::View`.
template <detail::AnySpace Space, detail::KokkosCrs Matrix>
[[nodiscard]] auto view_of(Space&& space, Matrix&& A) {
  detail::check_outlives_call(!std::is_lvalue_reference_v<Matrix>, A.values);
  const auto own = detail::as_space(std::forward<Space>(space));
  const auto offsets = detail::wrap(own, A.graph.row_map);
  const auto columns = detail::wrap(own, A.graph.entries);
  const auto values = detail::wrap(own, A.values);
  return CsrView(own, A.numRows(), A.numCols(), columns.size(),
                 detail::as_indices(offsets.empty() ? nullptr : offsets.data()),
                 detail::as_indices(columns.data()), values.data());
}

/// Either of the above, on the default instance of the argument's own execution space.
template <class X>
  requires detail::KokkosView<X> || detail::KokkosCrs<X>
[[nodiscard]] auto view_of(X&& x) {
  return weft::view_of(typename std::remove_cvref_t<X>::execution_space{}, std::forward<X>(x));
}

/// An unmanaged `Kokkos::View` of a scalar, a vector or an array, owner or view. Unless a layout is
/// given, that is `LayoutRight` for a scalar or a `Vector`, and otherwise `LayoutStride`. `Complex`
/// becomes `Kokkos::complex`. Throws ArgumentError for data that doesn't fit the layout, or isn't
/// aligned for that type.
template <class KokkosLayout = void, class X>
  requires ScalarLike<X> || VectorLike<X> || ArrayLike<X>
[[nodiscard]] auto kokkos_view(X&& x) {
  constexpr bool is_packed =
      ScalarLike<X> || (VectorLike<X> && !detail::is_vector_view<std::remove_cvref_t<X>>);
  using Usual = std::conditional_t<is_packed, Kokkos::LayoutRight, Kokkos::LayoutStride>;
  using Form = std::conditional_t<std::is_void_v<KokkosLayout>, Usual, KokkosLayout>;
  const auto view = std::forward<X>(x).view();
  if constexpr (ScalarLike<X>) {
    return detail::unwrap<0>(view, Form());
  } else if constexpr (VectorLike<X>) {
    return detail::unwrap<1>(view, detail::layout_of<Form, 1>({view.size()}, {view.stride()}));
  } else {
    return detail::unwrap<decltype(view)::rank>(
        view, detail::layout_of<Form>(view.shape(), view.strides()));
  }
}

}  // namespace weft
