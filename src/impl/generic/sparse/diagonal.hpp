#pragma once

#include <cstdint>

#include <weft/dense/detail/fold_templates.hpp>
#include <weft/detail/arithmetic.hpp>
#include <weft/impl/generic/dense/find.hpp>
#include <weft/impl/generic/lambda.hpp>
#include <weft/impl/generic/sparse/entries.hpp>
#include <weft/sparse/diagonal.hpp>

namespace weft::detail {

/// The index of the first stored entry at each (i, i). Throws StructureError if row `i` has none
/// and is wanted, which means that `wanted` is null or `wanted[i] >= 0`.
template <class Space>
Vector<std::int64_t, Space> diagonal_places(const char* op, const AnyPattern<Space>& A,
                                            const std::int64_t* wanted) {
  Vector<std::int64_t, Space> places(A.space, min(A.rows, A.cols), uninitialized);
  fill(places, A.entries());
  std::int64_t* first = places.data();
  for_each_entry(
      op, A, WEFT_LAMBDA(std::int64_t row, std::int64_t k) {
        if (A.columns[k] == row) weft::atomic_min(first + row, k);
      });
  const std::int64_t row = find_first(
      op, A.space, places.size(), WEFT_LAMBDA(std::int64_t i) {
        return first[i] == A.entries() && (wanted == nullptr || wanted[i] >= 0);
      });
  if (row < places.size()) {
    fail<StructureError>(op, ": row ", row,
                         " (counted from 0) stores no diagonal entry; give it one with add(1, A, "
                         "0, identity_matrix)");
  }
  return places;
}

template <class T, class Space>
void DiagonalOps<T, Space>::get(const char* op, const AnyCsr<T, Space>& A,
                                VectorView<T, Space> out) {
  if (A.entries() == 0) return set_zero(out);
  // An entry is on the diagonal if it lies in the row that its column names.
  Backend<Space>::reduce_segments(
      op, out.space(), AnySegments{A.rows, A.entries(), 0, A.offsets}, Sum<T>{},
      WEFT_LAMBDA(std::int64_t k) {
        const std::int64_t i = A.columns[k];
        return i < A.rows && A.offsets[i] <= k && k < A.offsets[i + 1] ? A.values[k] : T{};
      },
      WEFT_LAMBDA(std::int64_t row, T sum) {
        if (row < out.size()) out[row] = sum;
      });
}

template <class T, class Space>
void DiagonalOps<T, Space>::set(const char* op, In d, const AnyCsr<T, Space>& A) {
  const auto places = diagonal_places(op, A, nullptr);
  const std::int64_t* first = places.data();
  T* values = const_cast<T*>(A.values);
  for_each_entry(
      op, A, WEFT_LAMBDA(std::int64_t row, std::int64_t k) {
        if (A.columns[k] == row) values[k] = k == first[row] ? d[row] : T{};
      });
  A.space.fence();
}

template <class T, class Space>
void DiagonalOps<T, Space>::scale(const char* op, Side side, In d, const AnyCsr<T, Space>& A) {
  T* values = const_cast<T*>(A.values);
  if (side == Side::rows) {
    for_each_entry(
        op, A,
        WEFT_LAMBDA(std::int64_t row, std::int64_t k) { values[k] = scaled(d[row], values[k]); });
  } else {
    assign(
        op, VectorView<T, Space>(Unchecked{}, A.space, values, A.entries(), 1),
        WEFT_LAMBDA(std::int64_t k) { return scaled(d[A.columns[k]], values[k]); });
  }
}

}  // namespace weft::detail
