// Many small dense systems, each solved by itself, with the same bits on every space and in every
// layout. The first axis of each operand counts the systems.
//
// `status` has an `int` for each system, which is 0 for success. A system that fails gets NaN for
// its solution, and spoils no other. A call is queued on its first output's space, and neither
// waits nor, in steady state, allocates.
//
// Shapes that disagree throw DimensionError, a matrix of over 2^20 elements LimitError, and an
// output that overlaps another operand ArgumentError, except where a call allows it.
#pragma once

#include <weft/batched/detail/batch.hpp>
#include <weft/batched/detail/ops.hpp>

namespace weft {

/// x = A^-1 b, by LU with partial pivoting. x may be b. A status is the 1-based step of a pivot
/// that is zero or not finite.
template <MatrixBatch Matrices, ColumnsBatch B, ColumnsBatch X, VectorLike Status>
void batched_solve(const Matrices& A, const B& b, X&& x, Status&& status) {
  const auto call = detail::batched::call_on("batched_solve", "x", x);
  call.ops.solve(call.op, x.space(), call.in("A", A), call.in("b", b), call.out("x", x),
                 call.out_integers("status", status));
}

/// The inverse of each matrix, which may take A's place. A status is that of `batched_solve`.
template <MatrixBatch Matrices, MatrixBatch Inverses, VectorLike Status>
void batched_inverse(const Matrices& A, Inverses&& inverses, Status&& status) {
  const auto call = detail::batched::call_on("batched_inverse", "inverses", inverses);
  call.ops.inverse(call.op, inverses.space(), call.in("A", A), call.out("inverses", inverses),
                   call.out_integers("status", status));
}

/// P A = L U, in place: U on and above the diagonal, and below it L, whose diagonal is 1. Step k of
/// system s exchanges the rows k and `pivots(s, k)`, from 0. A status is that of `batched_solve`.
template <MatrixBatch Matrices, VectorBatch Pivots, VectorLike Status>
void batched_lu(Matrices&& A, Pivots&& pivots, Status&& status) {
  const auto call = detail::batched::call_on("batched_lu", "A", A);
  call.ops.lu(call.op, A.space(), call.out("A", A), call.out_integers("pivots", pivots),
              call.out_integers("status", status));
}

/// x = A^-1 b, from the results of `batched_lu`. x may be b. It is NaN for a system whose
/// factorisation failed, or whose pivots are out of range.
template <MatrixBatch Matrices, VectorBatch Pivots, ColumnsBatch B, ColumnsBatch X>
void batched_lu_solve(const Matrices& LU, const Pivots& pivots, const B& b, X&& x) {
  const auto call = detail::batched::call_on("batched_lu_solve", "x", x);
  call.ops.lu_solve(call.op, x.space(), call.in("LU", LU), call.in_integers("pivots", pivots),
                    call.in("b", b), call.out("x", x));
}

/// A = L L' for Hermitian positive definite matrices, in their lower triangles. The upper ones play
/// no part. A status is the 1-based step of a pivot that isn't positive, from which on L is NaN.
template <MatrixBatch Matrices, VectorLike Status>
void batched_cholesky(Matrices&& A, Status&& status) {
  const auto call = detail::batched::call_on("batched_cholesky", "A", A);
  call.ops.cholesky(call.op, A.space(), call.out("A", A), call.out_integers("status", status));
}

/// x = A^-1 b, from the result of `batched_cholesky`. x may be b.
template <MatrixBatch Matrices, ColumnsBatch B, ColumnsBatch X>
void batched_cholesky_solve(const Matrices& L, const B& b, X&& x) {
  const auto call = detail::batched::call_on("batched_cholesky_solve", "x", x);
  call.ops.cholesky_solve(call.op, x.space(), call.in("L", L), call.in("b", b), call.out("x", x));
}

/// A = Q R for matrices of m x n, with m >= n. Q has n orthonormal columns whatever A's rank, and
/// may take A's place. R is upper triangular, and its diagonal is real and at least 0.
template <MatrixBatch Matrices, MatrixBatch Orthonormal, MatrixBatch Upper>
void batched_qr(const Matrices& A, Orthonormal&& Q, Upper&& R) {
  const auto call = detail::batched::call_on("batched_qr", "Q", Q);
  call.ops.qr(call.op, Q.space(), call.in("A", A), call.out("Q", Q), call.out("R", R));
}

/// The x that minimises |A x - b|, by QR, for matrices of m x n with m >= n. A status is the
/// 1-based number of a column that isn't finite, or depends on those before it up to rounding.
template <MatrixBatch Matrices, ColumnsBatch B, ColumnsBatch X, VectorLike Status>
void batched_least_squares(const Matrices& A, const B& b, X&& x, Status&& status) {
  const auto call = detail::batched::call_on("batched_least_squares", "x", x);
  call.ops.least_squares(call.op, x.space(), call.in("A", A), call.in("b", b), call.out("x", x),
                         call.out_integers("status", status));
}

/// The real eigenvalues of the Hermitian matrices in A's lower triangles, in ascending order, and
/// their orthonormal eigenvectors as the columns of `vectors`, which may take A's place. A status
/// is 1 if an entry or an eigenvalue isn't finite, or a diagonal entry isn't real.
template <MatrixBatch Matrices, VectorBatch Values, MatrixBatch Vectors, VectorLike Status>
void batched_eigh(const Matrices& A, Values&& values, Vectors&& vectors, Status&& status) {
  const auto call =
      detail::batched::call_on<detail::ValueOf<Matrices>>("batched_eigh", "values", values);
  const auto columns = call.out("vectors", vectors);
  call.ops.eigh(call.op, values.space(), call.in("A", A), call.out_reals("values", values),
                &columns, call.out_integers("status", status));
}

/// The eigenvalues alone.
template <MatrixBatch Matrices, VectorBatch Values, VectorLike Status>
void batched_eigh(const Matrices& A, Values&& values, Status&& status) {
  const auto call =
      detail::batched::call_on<detail::ValueOf<Matrices>>("batched_eigh", "values", values);
  call.ops.eigh(call.op, values.space(), call.in("A", A), call.out_reals("values", values), nullptr,
                call.out_integers("status", status));
}

}  // namespace weft
