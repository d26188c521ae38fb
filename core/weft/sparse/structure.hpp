// New CSR matrices from the entries of a matrix in any format. Each call runs on its space,
// validates a view, allocates, and waits. The result has a CSR source's index types, and otherwise
// 32-bit ones.
#pragma once

#include <cstdint>

#include <weft/dense/array_view.hpp>
#include <weft/dense/detail/index_checks.hpp>
#include <weft/sparse/detail/patterns.hpp>
#include <weft/sparse/spmv.hpp>

namespace weft {

namespace detail {

template <class T, class Space>
struct DropOps {
  static DerivedPattern<Space> above(const char* op, const AnyCsr<T, Space>& A, double tolerance);
};

template <class Matrix>
CsrFor<Matrix> band(const char* op, const Matrix& A, std::int64_t lowest, std::int64_t highest) {
  return derive(op, A, [&](const AnyCsrOf<Matrix>& csr) {
    return gather_values(op, PatternOps<SpaceOf<Matrix>>::band(op, csr, lowest, highest),
                         csr.values);
  });
}

/// What selects rows or columns: a vector of indices, a `Slice` or `all`.
template <class S>
concept Selector = VectorLike<const S> || OneOf<S, Slice, All>;

template <Selector S, class Space>
Selection selection_of(const char* op, const char* name, const S& some, Space space,
                       std::int64_t extent) {
  if constexpr (VectorLike<const S>) {
    return {{0, some.size()}, any_indices(op, name, some, space)};
  } else if constexpr (std::same_as<S, Slice>) {
    try {
      check_slice(extent, some.first, some.count, some.step);
    } catch (const DimensionError& error) {
      fail<DimensionError>(op, ": in the ", name, ", ", error.what());
    }
    return {some};
  } else {
    return {{0, extent}};
  }
}

template <class Matrix>
CsrFor<Matrix> part(const char* op, const Matrix& A, Selection rows, Selection columns) {
  using Ops = PatternOps<SpaceOf<Matrix>>;
  return derive(op, A, [&](const AnyCsrOf<Matrix>& csr) {
    return gather_values(op, Ops::part(op, csr, rows, columns, entry_limit<CsrFor<Matrix>>()),
                         csr.values);
  });
}

}  // namespace detail

/// `A` with each row sorted by column. Duplicates stay, in their order.
template <MatrixLike Matrix>
[[nodiscard]] detail::CsrFor<Matrix> sort_rows(const Matrix& A) {
  const char* op = "sort_rows";
  return detail::derive(op, A, [&](const detail::AnyCsrOf<Matrix>& csr) {
    return detail::gather_values(
        op, detail::PatternOps<detail::SpaceOf<Matrix>>::sort_rows(op, csr), csr.values);
  });
}

/// `A` with each row sorted, and duplicates added in their order. Zeros stay.
template <MatrixLike Matrix>
[[nodiscard]] detail::CsrFor<Matrix> sum_duplicates(const Matrix& A) {
  const char* op = "sum_duplicates";
  return detail::derive(
      op, A, [&](const detail::AnyCsrOf<Matrix>& csr) { return detail::canonical_copy(op, csr); });
}

/// `A` without the stored values whose modulus is at most `tolerance`, so by default its zeros. A
/// NaN stays, and duplicates are judged one by one. Throws ArgumentError for a negative tolerance.
template <MatrixLike Matrix>
[[nodiscard]] detail::CsrFor<Matrix> drop_small(const Matrix& A, double tolerance = 0) {
  const char* op = "drop_small";
  if (!(tolerance >= 0))
    detail::fail<ArgumentError>(op, ": the tolerance is ", tolerance, "; the least is 0");
  return detail::derive(op, A, [&](const detail::AnyCsrOf<Matrix>& csr) {
    using Ops = detail::DropOps<detail::ValueOf<Matrix>, detail::SpaceOf<Matrix>>;
    return detail::gather_values(op, Ops::above(op, csr, tolerance), csr.values);
  });
}

/// The entries on and below diagonal `k`. The main diagonal is 0 and those above it are positive,
/// so `k = -1` gives the strict triangle.
template <MatrixLike Matrix>
[[nodiscard]] detail::CsrFor<Matrix> lower_triangle(const Matrix& A, std::int64_t k = 0) {
  return detail::band("lower_triangle", A, detail::lowest<std::int64_t>, k);
}

/// The entries on and above diagonal `k`.
template <MatrixLike Matrix>
[[nodiscard]] detail::CsrFor<Matrix> upper_triangle(const Matrix& A, std::int64_t k = 0) {
  return detail::band("upper_triangle", A, k, detail::highest<std::int64_t>);
}

/// B(i, j) = A(rows[i], columns[j]), with sorted rows. Each of the two is a vector of indices, a
/// `Slice` or `all`. A row may be taken twice, but not a column. Throws ArgumentError for that and
/// for an index out of range, and DimensionError for a slice that passes the end.
template <MatrixLike Matrix, detail::Selector Rows, detail::Selector Columns>
[[nodiscard]] detail::CsrFor<Matrix> submatrix(const Matrix& A, const Rows& rows,
                                               const Columns& columns) {
  const char* op = "submatrix";
  return detail::part(op, A, detail::selection_of(op, "rows", rows, A.space(), A.rows()),
                      detail::selection_of(op, "columns", columns, A.space(), A.cols()));
}

/// `submatrix` where `rows` and `columns` are each a permutation or `all`. Throws DimensionError or
/// ArgumentError if they aren't.
template <MatrixLike Matrix, detail::Selector Rows, detail::Selector Columns>
[[nodiscard]] detail::CsrFor<Matrix> permute(const Matrix& A, const Rows& rows,
                                             const Columns& columns) {
  const char* op = "permute";
  const detail::Selection p = detail::selection_of(op, "rows", rows, A.space(), A.rows());
  const detail::Selection q = detail::selection_of(op, "columns", columns, A.space(), A.cols());
  if (p.slice.count != A.rows() || q.slice.count != A.cols()) {
    detail::fail<DimensionError>(op, ": A is ", A.rows(), " x ", A.cols(),
                                 ", but the permutations have ", p.slice.count, " and ",
                                 q.slice.count, " elements");
  }
  detail::PatternOps<detail::SpaceOf<Matrix>>::invert(op, "rows", A.space(), p.list, A.rows());
  return detail::part(op, A, p, q);
}

/// B(i, j) = A(order[i], order[j]).
template <MatrixLike Matrix, VectorLike Order>
[[nodiscard]] detail::CsrFor<Matrix> permute(const Matrix& A, const Order& order) {
  return permute(A, order, order);
}

}  // namespace weft
