// CSR that is one-based or has gaps, and products with some of its rows.
#pragma once

#include <cstdint>

#include <weft/formats/csr_variants.hpp>
#include <weft/formats/spmv_rows.hpp>
#include <weft/impl/generic/formats/common.hpp>
#include <weft/impl/generic/lambda.hpp>
#include <weft/space/detail/deferred_error.hpp>

namespace weft::detail::formats {

template <class Column, class Offset, class Use>
WEFT_HOST_DEVICE void each_entry(const GappedCsr<Column, Offset>& A, std::int64_t row,
                                 const Use& use) {
  const Range range = range_of(A, row);
  for (std::int64_t k = range.begin; k < range.end; ++k)
    use(std::int64_t{A.columns[k]} - A.base, k);
}

template <class Space>
void check_gaps(const char* op, Space space, AnyIndices starts, AnyIndices lengths,
                std::int64_t base, std::int64_t slots) {
  const std::int64_t row = find_first(
      op, space, starts.size, WEFT_LAMBDA(std::int64_t i) {
        return lengths[i] < 0 ||
               (lengths[i] > 0 && (starts[i] < base || lengths[i] > slots - (starts[i] - base)));
      });
  if (row == starts.size) return;
  fail<StructureError>(op, ": starts[", row, "] is ", fetch(space, starts, row), " and lengths[",
                       row, "] is ", fetch(space, lengths, row), ", but there are ", slots,
                       " slots (indices start at ", base, ")");
}

template <class Space, class Column, class Offset>
void check(const char* op, Space space, const GappedCsr<Column, Offset>& A) {
  if (A.has_lengths) {
    check_gaps(op, space, footprint(A.starts, A.rows), footprint(A.lengths, A.rows), A.base,
               A.slots);
  } else {
    check_rising(op, space, "offsets", footprint(A.starts, A.rows + 1), A.base, A.slots + A.base);
  }
  check_columns(op, space, A, A.base);
}

/// Slot `k`'s term of the product.
template <class T, class Space, class Stored, class Column, class Offset>
struct GappedCsrTerm {
  WithValues<Stored, GappedCsr<Column, Offset>> A;
  VectorView<const T, Space> x;

  struct Entry {
    Column column;
    Stored value;
  };

  [[nodiscard]] WEFT_HOST_DEVICE Entry fetch(std::int64_t k) const {
    return {read_once(A.columns + k), read_once(A.values + k)};
  }
  [[nodiscard]] WEFT_HOST_DEVICE T follow(Entry entry) const {
    return mul(T(entry.value), x[entry.column - A.base]);
  }
  WEFT_HOST_DEVICE T operator()(std::int64_t k) const { return follow(fetch(k)); }
};

/// The product for the listed rows, or for all rows if `rows.data` is null.
template <class T, class Space, class Stored, class Column, class Offset>
void multiply_rows(const WithValues<Stored, GappedCsr<Column, Offset>>& A, AnyIndices rows,
                   const Spmv<T, Space>& product, ErrorSink errors = {}) {
  const std::int64_t count = rows.data != nullptr ? rows.size : A.rows;
  if (count > 0) FormatKernels<Space>::multiply_gapped_csr(A, rows, count, product, errors);
}

template <class T, class Space, class Stored, class Column, class Offset>
void multiply(const WithValues<Stored, GappedCsr<Column, Offset>>& A,
              const Spmv<T, Space>& product) {
  if (A.has_lengths) return multiply_rows(A, {}, product);
  // One-based CSR runs the plain CSR kernel, with x, the columns and the values each shifted back
  // by one element. That makes it zero-based CSR whose entry 0 is in no row.
  const auto moved = [](auto* data, std::int64_t by) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): a pointer may not leave its array
    return reinterpret_cast<decltype(data)>(reinterpret_cast<std::uintptr_t>(data) -
                                            static_cast<std::uintptr_t>(by) * sizeof(*data));
  };
  Spmv<T, Space> shifted = product;
  const auto x = product.x;
  shifted.x = {Unchecked{}, x.space(), moved(x.data(), A.base * x.stride()), x.size() + A.base,
               x.stride()};
  CsrProductOps<T, Space, Column, Offset, Stored>::spmv(
      {Unchecked{}, product.y.space(), A.rows, A.cols + A.base, A.slots + A.base, A.starts,
       moved(A.columns, A.base), moved(A.values, A.base)},
      shifted, nullptr, A.base);
}

/// Plain CSR, as a part of another format.
template <class Space>
struct Builder<GappedCsr<Index, Index>, Space> : Request<Space> {
  static constexpr bool adds_duplicates = false;

  explicit Builder(const Request<Space>& request)
      : Request<Space>(request), pattern{request.A.rows, request.A.cols, request.A.entries()} {
    check_count(request.op, "entries", pattern.slots);
  }

  void write(WritableIndices slots) const {
    const Space space = this->A.space;
    copy_indices(this->op, space, this->A.offsets, {footprint(pattern.starts, pattern.rows + 1)});
    copy_indices(this->op, space, this->A.columns, {footprint(pattern.columns, pattern.slots)});
    iota(writable(space, static_cast<const Index*>(slots.data), slots.size));
  }

  GappedCsr<Index, Index> pattern;
};

template <class T, class Space, class Stored>
void RowProductOps<T, Space, Stored>::spmv(const Stored& A, AnyIndices rows,
                                           const Spmv<T, Space>& product) {
  if (rows.size == 0) return;
  const ErrorWatch<Space> watch("spmv_rows", product.y.space());
  multiply_rows(A, rows, product, watch.sink());
}

}  // namespace weft::detail::formats
