#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include <weft/macros.hpp>

namespace weft {

namespace detail {

template <std::size_t I, class T>
struct Member {
  T value;
};

template <class Indices, class... T>
struct Members;
template <std::size_t... I, class... T>
struct Members<std::index_sequence<I...>, T...> : Member<I, T>... {
  Members() = default;
  WEFT_HOST_DEVICE Members(const T&... values) : Member<I, T>{values}... {}
};

template <std::size_t I, class T>
WEFT_HOST_DEVICE const T& member(const Member<I, T>& base) {
  return base.value;
}

}  // namespace detail

/// Several values that a kernel can make and copy, unlike a `std::tuple`. Write one as
/// `Tuple{a, b}`, and read it by `get<0>()` or a structured binding.
template <class... T>
class Tuple {
 public:
  Tuple() = default;
  WEFT_HOST_DEVICE Tuple(const T&... values) : members_(values...) {}

  template <std::size_t I>
  [[nodiscard]] WEFT_HOST_DEVICE const auto& get() const {
    return detail::member<I>(members_);
  }

 private:
  detail::Members<std::index_sequence_for<T...>, T...> members_;
};

}  // namespace weft

// NOLINTBEGIN(bugprone-std-namespace-modification): structured bindings need these two
template <class... T>
struct std::tuple_size<weft::Tuple<T...>> : std::integral_constant<std::size_t, sizeof...(T)> {};

template <std::size_t I, class... T>
struct std::tuple_element<I, weft::Tuple<T...>> {
  using type =
      std::remove_reference_t<decltype(std::declval<weft::Tuple<T...>>().template get<I>())>;
};
// NOLINTEND(bugprone-std-namespace-modification)
