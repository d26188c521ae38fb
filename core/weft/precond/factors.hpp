// The sparse triangular solve, and the preconditioners that are two of them. Each class takes a
// square matrix in any format, of fewer than 2^31 rows, and keeps no reference to it. It has:
//
//   M(r, z)             z = M^-1 r, queued on z's space. z may be r.
//   M.update_values(A)  takes new values on the same pattern, into the same memory.
//   M.space(), M.rows() and M.cols().
//
// Making one and `update_values` allocate and wait. They throw PivotError for the first row whose
// pivot is missing, zero or not finite, and StructureError if the pattern has changed.
// `update_values` then changes nothing.
#pragma once

#include <cstdint>

#include <weft/precond/detail/factors.hpp>

namespace weft {

enum class Triangle : std::uint8_t { lower, upper };
/// A unit diagonal is taken to hold ones, whatever is stored there.
enum class Diagonal : std::uint8_t { stored, unit };

/// M = one triangle of A. The entries in the other are ignored.
template <Value T, ExecutionSpace Space>
class TriangularSolver : public detail::Factored<T, Space> {
  using Kind = detail::Factoring::Kind;

 public:
  template <MatrixLike Matrix>
  TriangularSolver(const Matrix& A, Triangle triangle, Diagonal diagonal = Diagonal::stored)
      : TriangularSolver::Factored(
            {"TriangularSolver", triangle == Triangle::lower ? Kind::lower : Kind::upper,
             diagonal == Diagonal::unit},
            A) {}
};

struct FactorOptions {
  /// The diagonal is first multiplied by 1 + shift. A little, such as 0.01 or 0.1, cures a pivot
  /// that has become too small. `Ic0` starts from it, and raises it as far as it must.
  double shift = 0;
};

/// M = L U, the incomplete factors on A's own pattern and its diagonal, with no pivoting.
template <Value T, ExecutionSpace Space>
class Ilu0 : public detail::Factored<T, Space> {
 public:
  template <MatrixLike Matrix>
  explicit Ilu0(const Matrix& A, const FactorOptions& options = {})
      : Ilu0::Factored({"Ilu0", detail::Factoring::Kind::ilu, false, options.shift}, A) {}
};

/// M = L D L', the incomplete Cholesky factors of a Hermitian A that is positive or negative
/// definite. It reads the lower triangle alone, or the upper if only that holds values. It throws
/// PivotError too if one or two rows show that A isn't definite.
template <Value T, ExecutionSpace Space>
class Ic0 : public detail::Factored<T, Space> {
 public:
  template <MatrixLike Matrix>
  explicit Ic0(const Matrix& A, const FactorOptions& options = {})
      : Ic0::Factored({"Ic0", detail::Factoring::Kind::ic, false, options.shift}, A) {}

  /// The shift that the latest values needed.
  using detail::Factored<T, Space>::shift;
};

template <MatrixLike Matrix>
TriangularSolver(const Matrix&, Triangle, Diagonal = Diagonal::stored)
    -> TriangularSolver<typename Matrix::value_type, typename Matrix::space_type>;
template <MatrixLike Matrix>
Ilu0(const Matrix&, const FactorOptions& = {})
    -> Ilu0<typename Matrix::value_type, typename Matrix::space_type>;
template <MatrixLike Matrix>
Ic0(const Matrix&, const FactorOptions& = {})
    -> Ic0<typename Matrix::value_type, typename Matrix::space_type>;

}  // namespace weft
