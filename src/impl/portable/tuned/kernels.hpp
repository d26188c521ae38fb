// The tuned module's kernels on a portable space.
#pragma once

#include <cstddef>
#include <cstdint>

#include <weft/impl/generic/tuned/kernels.hpp>
#include <weft/impl/portable/tuned/sliced_product.hpp>
#include <weft/tuned/detail/stencil.hpp>

namespace weft::detail {
namespace portable {

/// The dot product, in `T`, of a row with x, which is read as `x[column]`.
template <class T, class V, class Stored, class X>
struct SumStencilRow {
  stencil::Matrix<Stored> A;
  X x;

  WEFT_HOST_DEVICE V operator()(std::int64_t row) const {
    V sum{};
    stencil::walk_row(A.pattern, A.values, row, [&](std::int64_t column, Stored value) {
      sum = add(sum, mul(T(value), x[column]));
    });
    return sum;
  }
};

/// Calls `store(row, sum)` for each row of A x.
template <class T, class V, class Space, class Stored, class X, class Store>
void sum_rows(const char* op, Space space, const stencil::Matrix<Stored>& A, const X& x,
              const Store& store) {
  Backend<Space>::template map<V>(op, space, A.pattern.rows, SumStencilRow<T, V, Stored, X>{A, x},
                                  store);
}

/// Runs a `Finisher` in two passes. As the product's store, it keeps what `update` returns, and as
/// the reduction's term it reads that back.
template <class T, class Rows>
struct KeptRows {
  Rows rows;
  T* updated;

  WEFT_HOST_DEVICE void operator()(std::int64_t row, T sum) const {
    const T value = rows.update(row, sum);
    if (rows.reduces) updated[row] = value;
  }
  WEFT_HOST_DEVICE auto operator()(std::int64_t row) const { return rows.term(row, updated[row]); }
};

}  // namespace portable

template <PortableSpace Space>
struct TunedKernels<Space> : GenericTunedKernels<Space> {
  template <class Matrix, class T, Finisher<T> Rows>
  static void multiply(const char* op, const Matrix& A, VectorView<const T, Space> x,
                       const Rows& rows) {
    const portable::Scratch<T, Space> updated(op, x.space(), rows.reduces ? A.pattern.rows : 0);
    const portable::KeptRows<T, Rows> kept{rows, updated.data()};
    portable::sum_rows<T, T>(op, x.space(), A, x, kept);
    if (!rows.reduces) return;
    Backend<Space>::reduce(op, x.space(), A.pattern.rows, rows.reducer, kept,
                           CallFinish<Rows>{rows});
  }

  template <class Matrix, class T>
  static void multiply_block(const Matrix& A, const Spmm<T, Space>& product) {
    using Part = LineOfColumns<T, Space>;
    for (Part part{product, 0}; part.first < product.Y.cols(); part.first += Part::width)
      portable::sum_rows<T, typename Part::Sums>("spmm", product.Y.space(), A, part, part);
  }
};

}  // namespace weft::detail
