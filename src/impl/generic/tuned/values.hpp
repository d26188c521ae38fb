// The tests by which a layout finds out how far it can compress the values without loss.
#pragma once

#include <concepts>
#include <cstdint>

#include <weft/impl/generic/dense/find.hpp>
#include <weft/impl/generic/lambda.hpp>
#include <weft/space/atomics.hpp>

namespace weft::detail {

/// Bitwise equality. Unlike `==`, it tells +0 from -0, and a NaN equals itself.
template <Value T>
WEFT_HOST_DEVICE bool same_bits(T a, T b) {
  if constexpr (Real<T>) {
    return bits_as<AtomicBits<T>>(a) == bits_as<AtomicBits<T>>(b);
  } else {
    return same_bits(a.real(), b.real()) && same_bits(a.imag(), b.imag());
  }
}

/// Whether no index below `n` passes `test`. Where one does, so does usually one of the first few,
/// which are therefore tried first. Waits.
template <class Space, class Test>
bool none_of(const char* op, Space space, std::int64_t n, const Test& test) {
  const std::int64_t few = min(n, 4096);
  return find_first(op, space, few, test) == few && find_first(op, space, n, test) == n;
}

/// Whether single precision holds every one of `count` values exactly. Waits.
template <class T, class Space>
bool fit_single(const char* op, Space space, const T* values, std::int64_t count) {
  if constexpr (std::same_as<T, Single<T>>) return false;
  return none_of(
      op, space, count, WEFT_LAMBDA(std::int64_t k) {
        return !same_bits(T(static_cast<Single<T>>(values[k])), values[k]);
      });
}

}  // namespace weft::detail
