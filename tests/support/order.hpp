// The summation order as docs/same-bits.md words it, sharing no code with the library.
#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

namespace test {

template <class T>
T documented_sum(const std::vector<T>& terms) {
  if (terms.size() <= 128) {
    T sum{};
    for (const T& term : terms) sum = sum + term;
    return sum;
  }
  std::vector<T> level;
  for (std::size_t leaf = 0; leaf < terms.size(); leaf += 256) {
    const std::size_t end = std::min(terms.size(), leaf + 256);
    for (std::size_t lane = leaf; lane < std::min(end, leaf + 32); ++lane) {
      T sum{};
      for (std::size_t i = lane; i < end; i += 32) sum = sum + terms[i];
      level.push_back(sum);
    }
  }
  while (level.size() > 1) {
    std::vector<T> next;
    for (std::size_t i = 0; i < level.size(); i += 2) {
      next.push_back(i + 1 < level.size() ? level[i] + level[i + 1] : level[i]);
    }
    level = next;
  }
  return level[0];
}

template <class T>
std::vector<T> documented_scan(const std::vector<T>& terms, bool inclusive) {
  std::vector<T> results(terms.size());
  const auto scan_leaf = [&](std::size_t leaf, T last) {
    T carry{}, lane{};
    for (std::size_t i = leaf * 256; i < std::min(terms.size(), leaf * 256 + 256); ++i) {
      if (i % 8 == 0) carry = last, lane = T{};
      lane = lane + terms[i];
      results[i] = inclusive ? carry + lane : last;
      last = carry + lane;
    }
    return last;
  };
  std::vector<T> totals;
  while (totals.size() * 256 < terms.size()) totals.push_back(scan_leaf(totals.size(), T{}));
  if (totals.size() < 2) return results;
  const std::vector<T> carries = documented_scan(totals, false);
  for (std::size_t leaf = 0; leaf < totals.size(); ++leaf) scan_leaf(leaf, carries[leaf]);
  return results;
}

/// Sizes on both sides of every boundary in the order, and in how the spaces share it out.
inline const std::vector<int> awkward_sizes = {0,    1,    2,    31,   33,    128,   129,
                                               255,  256,  257,  300,  513,   1025,  2048,
                                               4097, 8192, 8193, 9999, 16385, 65537, 300001};

}  // namespace test
