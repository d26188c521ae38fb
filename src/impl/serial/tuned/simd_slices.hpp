// Kernels for the sliced layout of a real matrix and a contiguous x, with the bits of CSR.
#pragma once

#include <cstdint>

#include <weft/detail/rounded.hpp>
#include <weft/tuned/detail/sliced.hpp>

namespace weft::detail::simd {

template <Real T, Real Stored>
struct SliceKernels {
  /// Writes the sums of a window's rows in their order, and zero for a vacant seat.
  static void sum_window(const sliced::Matrix<Stored>& A, std::int64_t window, const T* x, T* sums);
  static T sum_leaf(const sliced::Matrix<Stored>& A, std::int64_t leaf, const T* x);
};

}  // namespace weft::detail::simd
