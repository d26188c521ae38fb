// The kernels of triangular solves and incomplete factorisations. A back end may override each.
#pragma once

#include <cstdint>

#include <weft/dense/vector.hpp>
#include <weft/detail/arithmetic.hpp>
#include <weft/impl/generic/graph/kernels.hpp>
#include <weft/impl/generic/precond/eliminate.hpp>

namespace weft::detail {

template <class T>
struct TriangleView {
  Dependencies pattern;
  const T* values;
  const T* diagonal;  // null for ones
};

/// x[row] = (b[row] - sum of A(row, j) x[j]) / A(row, row), with the terms subtracted in order.
template <class T, class Space>
struct Substitute {
  TriangleView<T> A;
  VectorView<const T, Space> b;
  VectorView<T, Space> x;

  WEFT_HOST_DEVICE void operator()(std::int64_t row) const {
    T rest = b[row];
    for (std::int64_t k = A.pattern.offsets[row]; k < A.pattern.offsets[row + 1]; ++k) {
      rest = sub(rest, mul(A.values[k], x[A.pattern.columns[k]]));
    }
    x[row] = A.diagonal != nullptr ? div(rest, A.diagonal[row]) : rest;
  }
};

template <class T>
struct EliminateRow {
  Eliminate job;
  T* values;

  WEFT_HOST_DEVICE void operator()(std::int64_t row) const {
    job(row, job.A.columns + job.A.offsets[row], values + job.A.offsets[row],
        SingleThreadTeam<T>{values});
  }
};

/// Each back end specialises this, with the members of `GenericPrecondKernels`.
template <class Space>
struct PrecondKernels;

/// A parallel loop for each level.
template <class Space>
struct GenericPrecondKernels {
  template <class T>
  static void substitute(const char* op, const TriangleView<T>& A, const Schedule<Space>& schedule,
                         VectorView<const T, Space> b, VectorView<T, Space> x) {
    for_each_row(op, x.space(), x.size(), schedule, Substitute<T, Space>{A, b, x});
  }

  /// `schedule` is that of the lower triangle.
  template <class T>
  static Vector<T, Space> eliminate(const char* op, const Eliminate& job,
                                    const Schedule<Space>& schedule, Vector<T, Space> values) {
    for_each_row(op, values.space(), job.A.rows, schedule, EliminateRow<T>{job, values.data()});
    return values;
  }
};

}  // namespace weft::detail
