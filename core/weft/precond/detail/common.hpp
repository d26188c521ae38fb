// What weft's preconditioners share.
#pragma once

#include <cstdint>

#include <weft/dense/copy.hpp>
#include <weft/dense/detail/operands.hpp>
#include <weft/distributed/detail/parts.hpp>
#include <weft/error.hpp>
#include <weft/sparse/detail/operator_traits.hpp>
#include <weft/sparse/detail/products.hpp>
#include <weft/sparse/spmv.hpp>

namespace weft::detail {

template <class A>
concept AnyMatrix = MatrixLike<A> || DistributedMatrixLike<A>;

/// Checks the vectors of `M(r, z)`.
template <class M, class R, class Z>
void check_applied(const char* op, const M& preconditioner, R r, Z z) {
  check_same_device(op, "its matrix", preconditioner.space(), "z", z.space());
  if (r.size() != preconditioner.rows()) {
    fail<DimensionError>(op, ": its matrix has ", preconditioner.rows(), " rows, but r has ",
                         r.size(), " elements");
  }
  check_elementwise(op, "r", r, "z", z);
}

template <class M, class Matrix>
void check_update(const char* op, const M& preconditioner, const Matrix& A, std::int64_t cols) {
  assert_same_type<ValueOf<M>, ValueOf<Matrix>>();
  check_same_device(op, "A", A.space(), "its first matrix", preconditioner.space());
  if (A.rows() != preconditioner.rows() || cols != preconditioner.rows()) {
    fail<DimensionError>(op, ": A is ", A.rows(), " x ", cols, ", but its first matrix had ",
                         preconditioner.rows(), " rows");
  }
}

/// Checks the matrix of `M.update_values(A)`.
template <class M, MatrixLike Matrix>
void check_update(const char* op, const M& preconditioner, const Matrix& A) {
  check_update(op, preconditioner, A, A.cols());
}

/// Collective.
template <class M, DistributedMatrixLike Matrix>
void check_update(const char* op, const M& preconditioner, const Matrix& A) {
  together(&A.partition(), [&] {
    const auto& [columns, csr] = rank_matrix(A).block;
    check_update(op, preconditioner, csr, columns.own().count);
  });
}

/// out = f in, for a matrix or an `Operator`.
template <class F, class T, class Space>
void apply_operator(F& f, VectorView<const T, Space> in, VectorView<T, Space> out) {
  if constexpr (MatrixLike<std::remove_cv_t<F>>) {
    spmv(f, in, out);
  } else {
    f(in, out);
  }
}

/// Copies `from` into `to`, whose address a captured CUDA graph may hold. Waits.
template <class T, class Space>
void overwrite(const Vector<T, Space>& from, Vector<T, Space>& to) {
  weft::copy(from, to);
  to.space().fence();
}

[[noreturn]] inline void fail_pivot(const char* op, const char* what, std::int64_t row,
                                    const char* cause) {
  throw PivotError(message(op, ": the ", what, " of row ", row, " (counted from 0) is ", cause),
                   row);
}

}  // namespace weft::detail
