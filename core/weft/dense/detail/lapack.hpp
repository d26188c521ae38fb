// The compiled side of `lu`, `cholesky` and `eigh`.
#pragma once

#include <cstdint>

#include <weft/dense/array_view.hpp>
#include <weft/value.hpp>

namespace weft::detail {

/// One of LAPACK's routines, on column-major matrices with no gaps. All but the first two take the
/// lower triangle.
template <class T>
struct LapackCall {
  enum class Routine : std::uint8_t { getrf, getrs, potrf, potrs, heevd };

  Routine routine;
  std::int64_t n;
  T* A;
  std::int64_t* pivots = nullptr;  // room for n, in whatever form the library has them
  T* B = nullptr;
  std::int64_t sides = 0;  // B's columns
  RealOf<T>* values = nullptr;
};

template <class T, class Space>
struct LapackOps {
  /// Checks A, and runs a factorisation or `heevd` on it. Throws if that fails.
  static void factor(const char* op, Space space, LapackCall<T> call);
  /// x = A^-1 b. It fills in `B` and `sides`.
  static void solve(const char* op, LapackCall<T> call, DenseMatrixView<const T, Space> b,
                    DenseMatrixView<T, Space> x);
};

}  // namespace weft::detail
