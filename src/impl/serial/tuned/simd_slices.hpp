// SIMD kernels for a real sliced matrix and a contiguous x. Their results are bitwise equal
// to CSR's.
#pragma once

#include <cstdint>

#include <weft/detail/rounded.hpp>
#include <weft/tuned/detail/sliced.hpp>

namespace weft::detail::simd {

template <Real T, Real Stored>
struct SliceKernels {
  /// Writes the sums of a window's rows in row order, with zero for a vacant lane.
  static void sum_window(const sliced::Matrix<Stored>& A, std::int64_t window, const T* x, T* sums);
  static T sum_leaf(const sliced::Matrix<Stored>& A, std::int64_t leaf, const T* x);
};

}  // namespace weft::detail::simd
