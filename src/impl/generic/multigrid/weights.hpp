// The Jacobi weights of a level's rows. They come from bounds that each row gives by itself, so the
// set-up estimates no eigenvalue.
#pragma once

#include <cstdint>

#include <weft/detail/arithmetic.hpp>
#include <weft/impl/generic/dense/find.hpp>
#include <weft/impl/generic/multigrid/rows.hpp>
#include <weft/precond/detail/common.hpp>

namespace weft::detail::multigrid {

/// For each coarse row, the sum of the moduli of the fine entries that it was added up from, and
/// the share of that which may be rounding errors. A diagonal entry below that share stands for a
/// null vector, such as the constant on a part of a pure Neumann problem.
template <class Space>
struct Magnitudes {
  Vector<double, Space> of_rows;
  double noise;
};

template <class T, class Space>
struct Weights {
  /// 1 over the row's 1-norm, with the phase of its diagonal entry, or 0 for a null row. The
  /// eigenvalues of W A are then at most 1 (Baker, Falgout, Kolev and Yang, 2011).
  Vector<T, Space> smoother;
  /// The same for the prolongator, which needs the largest eigenvalue closely rather than safely.
  /// For the entries off the diagonal it takes twice their 2-norm if that is less, which is where
  /// the spectrum of a matrix with random signs ends.
  Vector<T, Space> prolongator;
  /// 1 for the rows that are so diagonally dominant that smoothing solves them, such as Dirichlet
  /// and penalty rows, and for null rows. They reach no coarse level.
  Vector<std::uint8_t, Space> is_left_out;
};

/// With `scales`, the norms are those of S A S, for S = diag(scales). `magnitudes` are filled in if
/// they are empty, as on the finest level.
template <class T, class Space>
Weights<T, Space> weigh_rows(const AnyCsr<T, Space>& matrix, Magnitudes<Space>& magnitudes,
                             const double* scales = nullptr) {
  constexpr double dominant = 0.2;
  const Space space = matrix.space;
  const std::int64_t n = matrix.rows;
  const bool is_finest = magnitudes.of_rows.empty();
  if (is_finest) magnitudes.of_rows = {space, n, uninitialized};
  Weights<T, Space> weights{
      {space, n, uninitialized}, {space, n, uninitialized}, {space, n, uninitialized}};
  const Rows<T> A(matrix);
  T *smoother = weights.smoother.data(), *prolongator = weights.prolongator.data();
  std::uint8_t* is_left_out = weights.is_left_out.data();
  double* magnitude = magnitudes.of_rows.data();
  const double noise = magnitudes.noise;
  each_row(
      space, n, WEFT_LAMBDA(std::int64_t i) {
        const T diagonal = A.at(i, i);
        const double size = modulus(diagonal);
        const double unit = div(1.0, scales != nullptr ? mul(size, scales[i]) : size);
        double sum = 0, squares = 0;  // off the diagonal, and relative to it
        for (const std::int64_t k : A.row(i)) {
          const std::int32_t j = A.columns[k];
          const double entry =
              scales != nullptr ? mul(modulus(A.values[k]), scales[j]) : modulus(A.values[k]);
          const double share = j != i ? mul(entry, unit) : 0;
          sum = add(sum, share);
          squares = add(squares, mul(share, share));
        }
        if (is_finest) magnitude[i] = mul(size, add(1.0, sum));
        const bool is_null = !is_finest && !(size > mul(noise, magnitude[i]));
        const T inverse = div(T{1}, diagonal);
        smoother[i] = is_null ? T{} : div(inverse, add(1.0, sum));
        prolongator[i] = is_null ? T{} : div(inverse, add(1.0, min(sum, mul(2.0, root(squares)))));
        is_left_out[i] = is_null || sum <= dominant;
      });
  return weights;
}

/// Throws PivotError for the first row of the finest level that has no weight. Waits.
template <class T, class Space>
void check_weights(const AnyCsr<T, Space>& matrix, const Weights<T, Space>& weights) {
  const T* weight = weights.smoother.data();
  const std::int64_t row = find_first(
      op, matrix.space, matrix.rows,
      WEFT_LAMBDA(std::int64_t i) { return !is_finite(weight[i]) || weight[i] == T{}; });
  if (row == matrix.rows) return;
  const Rows<T> A(matrix);
  const bool is_zero = find_first(
                           op, matrix.space, 1,
                           WEFT_LAMBDA(std::int64_t /*i*/) { return A.at(row, row) == T{}; }) == 0;
  if (is_zero)
    fail_pivot(op, "diagonal entry", row, "zero or missing, as in a saddle point system");
  fail_pivot(op, "1-norm", row, "not finite, or out of range");
}

/// Whether A is Hermitian apart from the rows that are left out, which Dirichlet conditions may
/// have cleared without their columns. Waits.
template <class T, class Space>
bool is_hermitian(const AnyCsr<T, Space>& matrix, const Weights<T, Space>& weights) {
  constexpr double tolerance = 1e-5;
  const Rows<T> A(matrix);
  const T* weight = weights.smoother.data();
  const std::uint8_t* is_left_out = weights.is_left_out.data();
  return !any_entry(
      op, matrix, WEFT_LAMBDA(std::int64_t i, std::int64_t k) {
        const std::int32_t j = A.columns[k];
        const T skew = sub(A.values[k], conjugated(j == i ? A.values[k] : A.at(j, i)));
        return skew != T{} && modulus(mul(weight[i], skew)) > tolerance && is_left_out[i] == 0 &&
               is_left_out[j] == 0;
      });
}

/// Where the unknowns of a Hermitian A have different units, such as the displacements and
/// rotations of a shell, 1-norms are far larger than the diagonal. They are then taken as if that
/// were 1.
template <class T, class Space>
void balance_weights(const AnyCsr<T, Space>& matrix, Magnitudes<Space>& magnitudes,
                     Weights<T, Space>& weights) {
  constexpr double most_over_diagonal = 16;
  const Rows<T> A(matrix);
  const T* weight = weights.smoother.data();
  if (matrix.rows == find_first(
                         op, matrix.space, matrix.rows, WEFT_LAMBDA(std::int64_t i) {
                           return weight[i] != T{} &&
                                  mul(most_over_diagonal, modulus(mul(weight[i], A.at(i, i)))) < 1;
                         })) {
    return;
  }
  const auto scales = tabulate<double>(
      matrix.space, matrix.rows, WEFT_LAMBDA(std::int64_t i) {
        return weight[i] != T{} ? div(1.0, root(modulus(A.at(i, i)))) : 0;
      });
  weights = weigh_rows(matrix, magnitudes, scales.data());
}

/// The adjoint of A, on A's own pattern.
template <class T, class Space>
Vector<T, Space> adjoint_values(const AnyCsr<T, Space>& matrix) {
  const Rows<T> A(matrix);
  return tabulate_entries<T>(
      matrix,
      WEFT_LAMBDA(std::int64_t i, std::int64_t k) { return conjugated(A.at(A.columns[k], i)); });
}

}  // namespace weft::detail::multigrid
