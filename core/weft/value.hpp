// The types that containers hold.
#pragma once

#include <complex>
#include <concepts>
#include <cstdint>
#include <type_traits>

#include <weft/complex.hpp>

namespace weft {

namespace detail {

template <class T>
struct RealPart {
  using type = T;
};
template <class T>
struct RealPart<Complex<T>> {
  using type = T;
};

template <class T>
concept ComplexValue = std::same_as<T, Complex<float>> || std::same_as<T, Complex<double>>;

/// `Complex<T>` for `std::complex<T>`, else `T`: the element type of a view of a `T*`.
template <class T>
struct Viewed {
  using type = T;
};
template <class T>
struct Viewed<std::complex<T>> {
  using type = Complex<T>;
};
template <class T>
struct Viewed<const std::complex<T>> {
  using type = const Complex<T>;
};
template <class T>
using ViewedAs = typename Viewed<T>::type;

/// A `std::complex` type whose arrays a view of `T` can take.
template <class U, class T>
concept ViewableAs = !std::same_as<ViewedAs<U>, U> && std::convertible_to<ViewedAs<U>*, T*>;

}  // namespace detail

/// What a container can hold.
template <class T>
concept Element = std::is_trivially_copyable_v<T> && !std::is_array_v<T>;

/// What the algebra is compiled for.
template <class T>
concept Value = detail::Real<T> || detail::ComplexValue<T>;

namespace detail {

template <class T, class... List>
concept OneOf = (std::same_as<T, List> || ...);

// The library's other type lists.
template <class T>
concept IndexType = OneOf<T, std::int32_t, std::int64_t>;
template <class T>
concept Number = Value<T> || IndexType<T>;

/// The single-precision and double-precision counterparts of a value type.
template <class T>
using Single = std::conditional_t<Real<T>, float, Complex<float>>;
template <class T>
using Double = std::conditional_t<Real<T>, double, Complex<double>>;

/// A matrix of `Stored` can multiply vectors of `T`.
template <class Stored, class T>
concept Multiplies = OneOf<T, Stored, Double<Stored>>;

}  // namespace detail

/// `R` for `Complex<R>`, else `T` itself: the type of a norm.
template <class T>
using RealOf = typename detail::RealPart<std::remove_const_t<T>>::type;

}  // namespace weft
