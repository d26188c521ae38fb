// Short ways to make operands on the suite's space, and to look at results.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <limits>
#include <random>
#include <string>
#include <vector>

#include <weft/weft.hpp>

#include "support/space.hpp"

namespace test {

using testing::Each;
using testing::ElementsAre;
using testing::ElementsAreArray;
using testing::HasSubstr;
using testing::IsNan;

using Z = weft::Complex<double>;
template <class T = double>
using Vector = weft::Vector<T, Space>;
using ValueTypes = testing::Types<float, double, weft::Complex<float>, weft::Complex<double>>;

inline constexpr double nan = std::numeric_limits<double>::quiet_NaN();
inline constexpr double inf = std::numeric_limits<double>::infinity();

template <class T>
Vector<T> on_space(const std::vector<T>& values) {
  return weft::copy_to(space(), weft::view_of(values));
}

template <class T = double>
Vector<T> vector_of(std::initializer_list<std::type_identity_t<T>> values) {
  return on_space(std::vector<T>(values));
}

template <weft::VectorLike X>
std::vector<typename X::value_type> to_host(const X& x) {
  const auto host = weft::copy_to(weft::Serial{}, x);
  return {host.begin(), host.end()};
}

/// Seeded values of mixed sign and size, so that any change of order changes a sum's bits.
template <class T = double>
std::vector<T> random_values(std::int64_t n, unsigned seed) {
  std::mt19937 engine(seed);
  const auto next = [&] {
    const double unit = static_cast<double>(engine()) / 0x1p31 - 1;
    return static_cast<weft::RealOf<T>>(unit * unit * unit * 1000 / 3);
  };
  std::vector<T> values(static_cast<std::size_t>(n));
  for (T& value : values) {
    if constexpr (std::is_arithmetic_v<T>) {
      value = next();
    } else {
      value = T{next(), next()};
    }
  }
  return values;
}

template <class T>
testing::AssertionResult same_bits(const T& a, const T& b) {
  // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): the bits are the point
  if (std::memcmp(&a, &b, sizeof(T)) == 0) return testing::AssertionSuccess();
  return testing::AssertionFailure()
         << testing::PrintToString(a) << " and " << testing::PrintToString(b) << " differ in bits";
}

template <class T>
testing::AssertionResult same_bits(const std::vector<T>& a, const std::vector<T>& b) {
  if (a.size() != b.size()) return testing::AssertionFailure() << "the sizes differ";
  for (std::size_t i = 0; i < a.size(); ++i) {
    if (auto result = same_bits(a[i], b[i]); !result) return result << " at " << i;
  }
  return testing::AssertionSuccess();
}

/// The message of the `E` that `call` throws.
template <class E, class Call>
std::string message_of(Call call) {
  try {
    call();
  } catch (const E& error) {
    return error.what();
  }
  return "(nothing was thrown)";
}

}  // namespace test

#define EXPECT_ERROR(statement, Type, text) \
  EXPECT_THAT(test::message_of<weft::Type>([&] { (void)(statement); }), testing::HasSubstr(text))

/// The same for an error that a device throws only when it is next waited for.
#define EXPECT_ERROR_BY_FENCE(statement, Type, text) \
  EXPECT_ERROR(((void)(statement), test::space().fence()), Type, text)
