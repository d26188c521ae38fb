// Points on the host, and their farthest pair by the definition.
#pragma once

#include <algorithm>
#include <cstdint>
#include <ostream>
#include <random>
#include <type_traits>

#include "support/support.hpp"

namespace weft {

template <class Distance>
void PrintTo(const FarthestPair<Distance>& pair, std::ostream* out) {
  *out << "rows " << pair.first << " and " << pair.second << " at "
       << testing::PrintToString(pair.squared_distance);
}

}  // namespace weft

namespace test {

template <class T>
using Points = weft::DenseMatrix<T, weft::Serial>;
template <class T>
using Pair = weft::FarthestPair<std::conditional_t<std::is_integral_v<T>, std::int64_t, T>>;
using PointTypes = testing::Types<std::uint8_t, float, double>;

/// Bytes of any value, or reals whose sums change with their order.
template <class T>
Points<T> random_points(std::int64_t n, std::int64_t d, unsigned seed) {
  Points<T> points(weft::Serial{}, {n, d});
  if constexpr (std::is_integral_v<T>) {
    std::mt19937 engine(seed);
    for (std::int64_t i = 0; i < n * d; ++i) points.data()[i] = static_cast<T>(engine());
  } else {
    std::ranges::copy(random_values<T>(n * d, seed), points.data());
  }
  return points;
}

template <class T>
Pair<T> farthest_by_brute_force(const Points<T>& points) {
  using Distance = decltype(Pair<T>::squared_distance);
  const std::int64_t n = points.rows();
  const std::int64_t d = points.cols();
  const T* data = points.data();
  Pair<T> best{-1, 0, 0};
  for (std::int64_t i = 0; i < n; ++i) {
    for (std::int64_t j = i + 1; j < n; ++j) {
      Distance sum = 0;
      for (std::int64_t k = 0; k < d; ++k) {
        const Distance difference = Distance(data[i * d + k]) - Distance(data[j * d + k]);
        const volatile Distance square = difference * difference;  // volatile keeps it unfused
        sum += square;
      }
      if (sum > best.squared_distance) best = {sum, i, j};
    }
  }
  return best;
}

}  // namespace test
