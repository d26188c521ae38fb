#pragma once

#include <cstdint>
#include <utility>

#include <weft/dense/reductions.hpp>
#include <weft/detail/arithmetic.hpp>
#include <weft/impl/generic/dense/find.hpp>
#include <weft/impl/generic/lambda.hpp>
#include <weft/impl/generic/sparse/diagonal.hpp>
#include <weft/impl/generic/sparse/entries.hpp>
#include <weft/sparse/dirichlet.hpp>

namespace weft::detail {

/// Replaces the entries that are zero or not finite by the largest, or by 1 if there is none.
template <class T, class Space>
void replace_unusable_diagonal(const char* op, VectorView<T, Space> d) {
  using R = RealOf<T>;
  Vector<R, Space> storage(d.space(), d.size(), uninitialized);
  const VectorView<R, Space> sizes = storage;
  assign(op, sizes, WEFT_LAMBDA(std::int64_t i) { return is_finite(d[i]) ? modulus(d[i]) : R{0}; });
  const auto largest = argmax(sizes);
  const T substitute = largest.value > 0 ? fetch(d, largest.index) : T{1};
  assign(op, d, WEFT_LAMBDA(std::int64_t i) { return sizes[i] > 0 ? d[i] : substitute; });
}

/// The entries of the free rows in the `count` fixed columns. Each column is renumbered to its
/// position in the list of fixed rows, `place[column]`.
template <class T, class Space>
OwnedCsr<T, Space> fixed_columns(const char* op, const AnyCsr<T, Space>& A,
                                 const std::int64_t* place, std::int64_t count) {
  auto chosen = select<Space>(
      op, A, WEFT_LAMBDA(std::int64_t row, std::int64_t k) {
        return place[row] < 0 && place[A.columns[k]] >= 0;
      });
  OwnedPattern<Space> renumbered(A.space, A.rows, count, chosen.origins.size());
  const AnyIndices columns = chosen.pattern.columns.view();
  copy_indices(op, A.space, chosen.pattern.offsets.view(), renumbered.offsets.out());
  assign_indices(
      op, A.space, renumbered.columns.out(),
      WEFT_LAMBDA(std::int64_t k) { return place[columns[k]]; });
  return gather_values<T, Space>(op, {std::move(renumbered), std::move(chosen.origins)}, A.values);
}

template <class T, class Space>
FixedRows<T, Space> DirichletOps<T, Space>::study(const char* op, AnyIndices rows,
                                                  const AnyCsr<T, Space>& A, bool columns) {
  Fixed fixed{last_places(op, A.space, rows, A.rows),
              Vector<std::int64_t, Space>(A.space),
              {A.space, A.rows, uninitialized},
              {{A.space, 0, rows.size, 0}, Vector<T, Space>(A.space)}};
  if (rows.size == 0) return fixed;
  const std::int64_t* place = fixed.places.data();
  fixed.first_entries = diagonal_places(op, A, place);
  const VectorView<T, Space> d = fixed.diagonal;
  DiagonalOps<T, Space>::get(op, A, d);
  const std::int64_t unusable = find_first(
      op, A.space, A.rows,
      WEFT_LAMBDA(std::int64_t i) { return place[i] >= 0 && (d[i] == T{} || !is_finite(d[i])); });
  if (unusable < A.rows) replace_unusable_diagonal(op, d);
  if (columns) fixed.columns = fixed_columns(op, A, place, rows.size);
  return fixed;
}

template <class T, class Space>
void DirichletOps<T, Space>::clear(const char* op, const Fixed& fixed, const AnyCsr<T, Space>& A,
                                   bool columns) {
  const std::int64_t* place = fixed.places.data();
  const std::int64_t* first = fixed.first_entries.data();
  const T* d = fixed.diagonal.data();
  T* entries = const_cast<T*>(A.values);
  if (first != nullptr) {
    for_each_entry(
        op, A, WEFT_LAMBDA(std::int64_t row, std::int64_t k) {
          if (place[row] >= 0 || (columns && place[A.columns[k]] >= 0))
            entries[k] = k == first[row] ? d[row] : T{};
        });
  }
  A.space.fence();
}

template <class T, class Space>
void DirichletOps<T, Space>::apply(const char* op, const Fixed& fixed,
                                   VectorView<const T, Space> values, VectorView<T, Space> b) {
  if (!fixed.columns.values.empty())
    fixed.columns.view().visit([&](auto csr) { spmv(-1, csr, values, 1, b); });
  const std::int64_t* place = fixed.places.data();
  const T* d = fixed.diagonal.data();
  assign(
      op, b, WEFT_LAMBDA(std::int64_t i) {
        return place[i] >= 0 ? scaled(d[i], values[place[i]]) : b[i];
      });
}

}  // namespace weft::detail
