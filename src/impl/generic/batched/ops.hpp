// The batched calls: each checks its operands, and runs its task.
#pragma once

#include <weft/batched/detail/ops.hpp>
#include <weft/impl/generic/batched/checks.hpp>
#include <weft/impl/generic/batched/kernels.hpp>
#include <weft/impl/generic/batched/tasks.hpp>

namespace weft::detail {

namespace batched {

/// Runs `task` for each system of `first`.
template <class Space, class Task>
void run(const char* op, Space space, const Operand& first, const Task& task) {
  if (first.count() > 0) BatchedKernels<Space>::run(op, space, first.count(), task);
}

}  // namespace batched

template <class T, class Space>
void BatchedOps<T, Space>::solve(const char* op, Space space, In A, In b, Out x, Integers status) {
  const batched::Checks check(op, A);
  check.square();
  check.sides(b, x);
  check.status(status, {A, b, x});
  batched::run(op, space, A, batched::Solve<T>{A, b, x, status});
}

template <class T, class Space>
void BatchedOps<T, Space>::inverse(const char* op, Space space, In A, Out inverses,
                                   Integers status) {
  const batched::Checks check(op, A);
  check.square();
  check.shape(inverses, A.rows(), A.rows(), A);
  check.same_or_apart(inverses, A);
  check.status(status, {A, inverses});
  batched::run(op, space, A, batched::Solve<T>{A, {}, inverses, status});
}

template <class T, class Space>
void BatchedOps<T, Space>::lu(const char* op, Space space, Out A, Integers pivots,
                              Integers status) {
  const batched::Checks check(op, A);
  check.square();
  check.shape(pivots, A.rows(), 1, A);
  check.apart(pivots, {A});
  check.status(status, {A, pivots});
  batched::run(op, space, A, batched::LuFactor<T>{A, pivots, status});
}

template <class T, class Space>
void BatchedOps<T, Space>::lu_solve(const char* op, Space space, In LU,
                                    const batched::Typed<const int>& pivots, In b, Out x) {
  const batched::Checks check(op, LU);
  check.square();
  check.shape(pivots, LU.rows(), 1, LU);
  check.sides(b, x);
  check.apart(x, {pivots});
  batched::run(op, space, LU, batched::LuSolve<T>{LU, pivots, b, x});
}

template <class T, class Space>
void BatchedOps<T, Space>::cholesky(const char* op, Space space, Out A, Integers status) {
  const batched::Checks check(op, A);
  check.square();
  check.status(status, {A});
  batched::run(op, space, A, batched::CholeskyFactor<T>{A, status});
}

template <class T, class Space>
void BatchedOps<T, Space>::cholesky_solve(const char* op, Space space, In L, In b, Out x) {
  const batched::Checks check(op, L);
  check.square();
  check.sides(b, x);
  batched::run(op, space, L, batched::CholeskySolve<T>{L, b, x});
}

template <class T, class Space>
void BatchedOps<T, Space>::qr(const char* op, Space space, In A, Out Q, Out R) {
  const batched::Checks check(op, A);
  check.tall();
  check.shape(Q, A.rows(), A.cols(), A);
  check.shape(R, A.cols(), A.cols(), A);
  check.same_or_apart(Q, A);
  check.apart(R, {A, Q});
  batched::run(op, space, A, batched::Qr<T>{A, Q, R});
}

template <class T, class Space>
void BatchedOps<T, Space>::least_squares(const char* op, Space space, In A, In b, Out x,
                                         Integers status) {
  const batched::Checks check(op, A);
  check.tall();
  check.sides(b, x);
  check.status(status, {A, b, x});
  batched::run(op, space, A, batched::LeastSquaresFit<T>{A, b, x, status});
}

template <class T, class Space>
void BatchedOps<T, Space>::eigh(const char* op, Space space, In A,
                                const batched::Typed<RealOf<T>>& values,
                                const batched::Typed<T>* vectors, Integers status) {
  const batched::Checks check(op, A);
  check.square();
  check.shape(values, A.rows(), 1, A);
  check.apart(values, {A});
  check.status(status, {A, values});
  batched::Eigh<T> task{A, values, {}, status};
  if (vectors != nullptr) {
    check.shape(*vectors, A.rows(), A.rows(), A);
    check.same_or_apart(*vectors, A);
    check.apart(*vectors, {values, status});
    task.vectors = *vectors;
  }
  batched::run(op, space, A, task);
}

template <class T, class Space>
void BatchedOps<T, Space>::multiply(const char* op, Space space, Coefficient<T> alpha, In A, In B,
                                    Coefficient<T> beta, Out C) {
  const batched::Checks check(op, C);
  check.shape(A, C.rows(), A.cols(), C);
  check.shape(B, A.cols(), C.cols(), B.rows() != A.cols() ? A.untyped : C.untyped);
  check.apart(C, {A, B});
  batched::run(op, space, C, batched::Multiply<T>{alpha, A, B, beta, C});
}

}  // namespace weft::detail
