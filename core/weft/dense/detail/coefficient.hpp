// The scalar arguments of public functions: an alpha, a beta, or a reduction's result.
#pragma once

#include <concepts>
#include <type_traits>

#include <weft/dense/detail/operands.hpp>
#include <weft/dense/scalar.hpp>
#include <weft/value.hpp>

namespace weft::detail {

/// A factor that is either known now, or read from a `Scalar` when the kernel runs.
template <class T>
struct Coefficient {
  T value;
  const RealOf<T>* real = nullptr;
  const RealOf<T>* imag = nullptr;

  [[nodiscard]] WEFT_HOST_DEVICE T get() const {
    if (real == nullptr) return value;
    if constexpr (ComplexValue<T>) {
      return {*real, imag == nullptr ? 0 : *imag};
    } else {
      return *real;
    }
  }
};

/// `factor` as a coefficient of an operation that writes `out`.
template <class Factor, class Out, class T = ValueOf<Out>, class Space = SpaceOf<Out>>
Coefficient<T> coefficient([[maybe_unused]] const char* op, [[maybe_unused]] const char* name,
                           const Factor& factor, [[maybe_unused]] const Out& out) {
  if constexpr (ScalarLike<const Factor>) {
    using U = ValueOf<Factor>;
    static_assert(std::same_as<U, T> || std::same_as<U, RealOf<T>>,
                  "weft: a Scalar factor must hold the vector's value type, or its real type");
    const auto scalar = factor.view();
    check_same_device(op, name, scalar.space(), "the output", out.space());
    check_disjoint(op, name, region(scalar.data(), 1), "the output", region_of(out));
    if constexpr (HostSpace<Space>) {
      return {T(*scalar)};
    } else {
      const auto* parts = reinterpret_cast<const RealOf<T>*>(scalar.data());
      return {T{}, parts, ComplexValue<U> ? parts + 1 : nullptr};
    }
  } else if constexpr (std::is_arithmetic_v<Factor>) {
    return {T(static_cast<RealOf<T>>(factor))};
  } else {
    static_assert(ComplexValue<T> && ComplexValue<ViewedAs<Factor>>,
                  "weft: alpha and beta are numbers or Scalars, and complex only for complex "
                  "vectors. Inputs come first, and the output last");
    return {T(ViewedAs<Factor>(factor))};
  }
}

/// Checks the `Scalar` that takes a reduction's result, and returns its address. The result is
/// written last, so it may lie inside the input.
template <class T, ScalarLike S, class Space>
T* result_pointer(const char* op, S& result, Space space) {
  static_assert(std::same_as<typename ViewOf<S>::element_type, T>,
                "weft: the result must be a writable Scalar of the type that the waiting form "
                "returns. For a norm that is the real type");
  check_same_device(op, "the input", space, "the result", result.space());
  return result.view().data();
}

}  // namespace weft::detail
