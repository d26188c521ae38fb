// Atomic updates, for the body of a `for_each` on any space and for your own kernels. They take
// float, double, and 32-bit and 64-bit integers, which wrap. Each returns the value that it found,
// and orders no other access. Updates land in any order, so the last bits of a floating-point sum
// or product vary from run to run.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstring>
#include <type_traits>

#include <weft/detail/rounded.hpp>
#include <weft/macros.hpp>
#include <weft/primitives/reducers.hpp>
#include <weft/value.hpp>

namespace weft {

namespace detail {

template <class T>
concept AtomicNumber =
    !std::is_const_v<T> && (Real<T> || (std::integral<T> && (sizeof(T) == 4 || sizeof(T) == 8)));

// CUDA's overloads know `long long`, but not the `long` that `std::int64_t` is.
template <class T>
using AtomicBits = std::conditional_t<sizeof(T) == 4, unsigned, unsigned long long>;
template <class T>
using AtomicInteger =
    std::conditional_t<std::is_signed_v<T>, std::make_signed_t<AtomicBits<T>>, AtomicBits<T>>;

template <class To, class From>
WEFT_HOST_DEVICE To bits_as(From from) {
  To to;
  memcpy(&to, &from, sizeof(To));
  return to;
}

template <class T>
WEFT_HOST_DEVICE T atomic_read(T* address) {
#ifdef __CUDA_ARCH__
  return *static_cast<volatile T*>(address);
#else
  T value;
  __atomic_load(address, &value, __ATOMIC_RELAXED);
  return value;
#endif
}

/// Compare-and-swap: writes `next` if `*address` has the bits of `seen`, and else updates `seen`.
template <class T>
WEFT_HOST_DEVICE bool compare_exchange(T* address, T& seen, T next) {
#ifdef __CUDA_ARCH__
  using Bits = AtomicBits<T>;
  const auto expected = bits_as<Bits>(seen);
  const Bits found = atomicCAS(reinterpret_cast<Bits*>(address), expected, bits_as<Bits>(next));
  seen = bits_as<T>(found);
  return found == expected;
#else
  return __atomic_compare_exchange(address, &seen, &next, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
#endif
}

/// `*address = join(*address, value)`. Most calls of a min or a max change nothing, and only read.
template <class T, class Join>
WEFT_HOST_DEVICE T atomic_join(T* address, T value, Join join) {
  T seen = atomic_read(address);
  while (true) {
    const T next = join(seen, value);
    const bool unchanged = bits_as<AtomicBits<T>>(next) == bits_as<AtomicBits<T>>(seen);
    if (unchanged || compare_exchange(address, seen, next)) return seen;
  }
}

}  // namespace detail

/// *address += value
template <detail::AtomicNumber T>
WEFT_HOST_DEVICE T atomic_add(T* address, std::type_identity_t<T> value) {
#ifdef __CUDA_ARCH__
  using Native = std::conditional_t<detail::Real<T>, T, detail::AtomicBits<T>>;
  return static_cast<T>(atomicAdd(reinterpret_cast<Native*>(address), static_cast<Native>(value)));
#else
  if constexpr (std::integral<T>) {
    return __atomic_fetch_add(address, value, __ATOMIC_RELAXED);
  } else {
    return detail::atomic_join(address, value, Sum<T>{});
  }
#endif
}

/// The same for a `Complex`, or for a type of yours that is made of `Component`s and nothing else:
/// `atomic_add<float>(&forces[i], push)`. Each real component is added atomically on its own.
template <class Component = void, Element T>
  requires std::is_class_v<T>
WEFT_HOST_DEVICE void atomic_add(T* address, const std::type_identity_t<T>& value) {
  using Part = RealOf<std::conditional_t<std::is_void_v<Component>, T, Component>>;
  static_assert(
      detail::AtomicNumber<Part> && sizeof(T) % sizeof(Part) == 0 && alignof(T) >= alignof(Part),
      "weft: name the one number type that this type is made of, as in "
      "atomic_add<double>(&x, y). Add members of mixed types one by one");
  for (std::size_t i = 0; i < sizeof(T) / sizeof(Part); ++i) {
    weft::atomic_add(reinterpret_cast<Part*>(address) + i,
                     reinterpret_cast<const Part*>(&value)[i]);
  }
}

/// *address *= value
template <detail::AtomicNumber T>
WEFT_HOST_DEVICE T atomic_multiply(T* address, std::type_identity_t<T> value) {
  return detail::atomic_join(address, value, Product<T>{});
}

/// *address = min(*address, value). A NaN wins.
template <detail::AtomicNumber T>
WEFT_HOST_DEVICE T atomic_min(T* address, std::type_identity_t<T> value) {
#ifdef __CUDA_ARCH__
  if constexpr (std::integral<T>) {
    using Native = detail::AtomicInteger<T>;
    return atomicMin(reinterpret_cast<Native*>(address), Native{value});
  } else
#endif
    return detail::atomic_join(address, value, Min<T>{});
}

/// *address = max(*address, value). A NaN wins.
template <detail::AtomicNumber T>
WEFT_HOST_DEVICE T atomic_max(T* address, std::type_identity_t<T> value) {
#ifdef __CUDA_ARCH__
  if constexpr (std::integral<T>) {
    using Native = detail::AtomicInteger<T>;
    return atomicMax(reinterpret_cast<Native*>(address), Native{value});
  } else
#endif
    return detail::atomic_join(address, value, Max<T>{});
}

}  // namespace weft
