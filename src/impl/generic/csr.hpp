#pragma once

#include <cstdint>

#include <weft/impl/generic/arithmetic.hpp>
#include <weft/impl/generic/backend.hpp>
#include <weft/impl/generic/find.hpp>
#include <weft/impl/generic/segments.hpp>
#include <weft/sparse/csr_view.hpp>
#include <weft/sparse/spmv.hpp>

namespace weft::detail {

/// Takes a row's sum to y = alpha * sum + beta * y.
template <class T, class Space>
struct UpdateRow {
  Coefficient<T> alpha;
  Coefficient<T> beta;
  VectorView<T, Space> y;

  WEFT_HOST_DEVICE void operator()(std::int64_t row, T sum) const {
    y[row] = combine(alpha.get(), sum, beta.get(), y[row]);
  }
};

/// The product of a matrix with no entries, whose arrays may all be null.
template <class T, class Space>
void multiply_by_nothing(const Spmv<T, Space>& product) {
  Backend<Space>::template map<T>(
      "spmv", product.y.space(), product.y.size(), WEFT_LAMBDA(std::int64_t) { return T{}; },
      UpdateRow<T, Space>{product.alpha, product.beta, product.y});
}

/// An entry times its element of x. `X` is a pointer where x is contiguous, which saves a multiply.
template <class T, class Index, class X>
struct EntryProduct {
  const Index* columns;
  const T* values;
  X x;

  struct Entry {
    Index column;
    T value;
  };

  [[nodiscard]] WEFT_HOST_DEVICE Entry fetch(std::int64_t k) const {
    return {read_once(columns + k), read_once(values + k)};
  }
  [[nodiscard]] WEFT_HOST_DEVICE T follow(Entry entry) const {
    return mul(entry.value, x[entry.column]);
  }
  WEFT_HOST_DEVICE T operator()(std::int64_t k) const { return follow(fetch(k)); }
};

template <class T, class Space, class Index, class Offset>
void CsrOps<T, Space, Index, Offset>::spmv(View A, const Spmv<T, Space>& product) {
  if (A.entries() == 0) return multiply_by_nothing(product);
  const auto run = [&]<class X>(X x) {
    Backend<Space>::reduce_segments(
        "spmv", product.y.space(),
        OffsetSegments<Offset>{A.rows(), A.entries(), A.offsets().data()}, Sum<T>{},
        EntryProduct<T, Index, X>{A.columns().data(), A.values().data(), x},
        UpdateRow<T, Space>{product.alpha, product.beta, product.y});
  };
  product.x.stride() == 1 ? run(product.x.data()) : run(product.x);
}

template <class T, class Space, class Index, class Offset>
void CsrOps<T, Space, Index, Offset>::diagonal(View A, VectorView<T, Space> out) {
  Backend<Space>::for_each(
      "diagonal", out.space(), out.size(), WEFT_LAMBDA(std::int64_t row) {
        T sum{};
        if (A.entries() > 0) {
          for (Offset k = A.offsets()[row]; k < A.offsets()[row + 1]; ++k) {
            if (A.columns()[k] == row) sum = add(sum, A.values()[k]);
          }
        }
        out[row] = sum;
      });
}

template <class Space, class Index, class Offset>
void CsrPatternOps<Space, Index, Offset>::validate(const char* op, std::int64_t cols,
                                                   VectorView<const Offset, Space> offsets,
                                                   VectorView<const Index, Space> columns) {
  if (offsets.empty()) return;
  const std::int64_t rows = offsets.size() - 1;
  const std::int64_t entries = columns.size();
  const Space space = columns.space();

  const std::int64_t i = find_first(
      op, space, rows + 1, WEFT_LAMBDA(std::int64_t r) {
        return (r == 0 ? offsets[r] != 0 : offsets[r] < offsets[r - 1]) ||
               (r == rows && offsets[r] != entries);
      });
  if (i <= rows) {
    const Offset offset = fetch(offsets, i);
    if (i == 0 && offset != 0) {
      fail<StructureError>(op, ": offsets[0] is ", offset, ", but must be 0 (indices start at 0)");
    }
    if (i > 0 && offset < fetch(offsets, i - 1)) {
      fail<StructureError>(op, ": offsets[", i, "] is ", offset, ", which is less than the ",
                           fetch(offsets, i - 1), " before it");
    }
    fail<StructureError>(op, ": the last offset is ", offset, ", but there are ", entries,
                         " entries");
  }

  const std::int64_t k = find_first(
      op, space, entries,
      WEFT_LAMBDA(std::int64_t e) { return columns[e] < 0 || columns[e] >= cols; });
  if (k < entries) {
    const std::int64_t row =
        find_first(op, space, rows, WEFT_LAMBDA(std::int64_t r) { return offsets[r + 1] > k; });
    fail<StructureError>(op, ": columns[", k, "], in row ", row, ", is ", fetch(columns, k),
                         ", but the matrix has ", cols, " columns (indices start at 0)");
  }
}

}  // namespace weft::detail
