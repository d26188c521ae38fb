// CHOLMOD and UMFPACK, loaded on first use. Linking them would map a BLAS into every program, and
// start its threads there.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include <weft/precond/direct.hpp>

namespace weft::detail::serial {

/// A square matrix in compressed columns, which are sorted. A complex value is two doubles.
struct CscArrays {
  std::int64_t size;
  const std::int64_t* offsets;
  const std::int64_t* rows;
  const double* values;
  bool is_complex;
};

/// An analysed matrix, whose arrays must live until `factorise` returns. Each call runs on the
/// calling thread alone, and may throw OutOfMemoryError.
struct Factorisation {
  virtual ~Factorisation() = default;
  /// Returns the column of a pivot that is zero, or for Cholesky not positive, if there is one.
  virtual std::optional<std::int64_t> factorise() = 0;
  /// Overwrites x with its product by the inverse, or by the inverse's adjoint.
  virtual void solve(double* x, bool adjoint) = 0;

  double entries = 0;  // of the factors, as predicted
  double flops = 0;
};

/// Each needs `has_direct_solver()`.
[[nodiscard]] std::unique_ptr<Factorisation> analyse_cholesky(const CscArrays& A);
[[nodiscard]] std::unique_ptr<Factorisation> analyse_lu(const CscArrays& A);

}  // namespace weft::detail::serial
