// Short ways to make arrays on the suite's space, and to look at them.
#pragma once

#include <numeric>

#include "support/support.hpp"

namespace test {

template <int Rank, class T = double>
using Array = weft::Array<T, Rank, Space>;

inline constexpr weft::Layout layouts[] = {weft::Layout::row_major, weft::Layout::column_major};

/// A row-major array of the given values.
template <int Rank, class T = double>
Array<Rank, T> array_of(const weft::Indices<Rank>& shape, const std::vector<T>& values) {
  Array<Rank, T> a(space(), shape);
  weft::copy(weft::view_of(values), a.flat());
  return a;
}

/// An array that holds 0, 1, 2, ... in memory order.
template <int Rank>
Array<Rank> counting(const weft::Indices<Rank>& shape,
                     weft::Layout layout = weft::Layout::row_major) {
  Array<Rank> a(space(), shape, layout);
  std::vector<double> values(a.size());
  std::iota(values.begin(), values.end(), 0);
  weft::copy(weft::view_of(values), a.flat());
  return a;
}

/// The elements of an array, the last index fastest.
template <weft::ArrayLike A>
std::vector<typename A::value_type> by_rows(const A& a) {
  const auto host = weft::copy_to(weft::Serial{}, a, weft::Layout::row_major);
  return to_host(host.flat());
}

}  // namespace test
