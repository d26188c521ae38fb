// COO. A product finds the row offsets and then runs the CSR kernel, so it needs no atomics.
#pragma once

#include <cstdint>

#include <weft/formats/coo.hpp>
#include <weft/impl/generic/formats/common.hpp>
#include <weft/impl/generic/lambda.hpp>
#include <weft/sparse/spmv.hpp>

namespace weft::detail::formats {

template <class Space>
void check(const char* op, Space space, const Coo& A) {
  check_below(op, space, "row_indices", footprint(A.row_indices, A.slots), A.rows);
  check_below(op, space, "columns", footprint(A.columns, A.slots), A.cols);
  if (!A.by_row) return;
  const std::int64_t k = find_first(
      op, space, A.slots,
      WEFT_LAMBDA(std::int64_t i) { return i > 0 && A.row_indices[i] < A.row_indices[i - 1]; });
  if (k < A.slots)
    fail<StructureError>(op, ": row_indices[", k,
                         "] is less than the one before it; pass CooOrder::any");
}

/// A stable sort by row. It doesn't wait.
template <class Space>
DerivedPattern<Space> entries_of(const char* op, Space space, const Coo& A) {
  Vector<Index, Space> rows(space, A.slots, uninitialized);
  DerivedPattern<Space> out{{space, A.rows, A.cols, 0},
                            sorting_order<Index>(op, A.row_indices, A.rows, rows.view())};
  out.pattern.columns =
      gathered(op, space, footprint(A.columns, A.slots), out.origins.view(), A.cols);
  offsets_of_sorted(op, space, rows.data(), A.slots, out.pattern.offsets.out());
  return out;
}

template <class T, class Space, class Stored>
void multiply(const WithValues<Stored, Coo>& A, const Spmv<T, Space>& product) {
  const char* op = "spmv";
  const Space space = product.y.space();
  const auto as_csr = [&](const void* offsets, const void* columns, const Stored* values) {
    CsrProductOps<T, Space, Index, Index, Stored>::spmv(
        {Unchecked{}, space, A.rows, A.cols, A.slots, static_cast<const Index*>(offsets),
         static_cast<const Index*>(columns), values},
        product);
  };
  if (A.has_offsets) return as_csr(A.offsets, A.columns, A.values);
  if (A.by_row) {
    IndexArray<Space> offsets(space, A.rows + 1, A.slots);
    offsets_of_sorted(op, space, A.row_indices, A.slots, offsets.out());
    return as_csr(offsets.view().data, A.columns, A.values);
  }
  const auto sorted =
      gather_values(op, entries_of(op, space, static_cast<const Coo&>(A)), A.values);
  as_csr(sorted.view().offsets.data, sorted.view().columns.data, sorted.values.data());
}

template <class Space>
void write_triplets(const char* op, const AnyPattern<Space>& A, const Coo& pattern,
                    WritableIndices slots) {
  copy_indices(op, A.space, A.offsets, {footprint(pattern.offsets, A.rows + 1)});
  Index *rows = writable(pattern.row_indices), *columns = writable(pattern.columns);
  for_each_entry(
      op, A, WEFT_LAMBDA(std::int64_t row, std::int64_t k) {
        rows[k] = static_cast<Index>(row);
        columns[k] = static_cast<Index>(A.columns[k]);
        slots.set(k, k);
      });
}

template <class Space>
struct Builder<Coo, Space> : Request<Space> {
  static constexpr bool adds_duplicates = false;

  explicit Builder(const Request<Space>& request)
      : Request<Space>(request),
        pattern{request.A.rows, request.A.cols, request.A.entries(), nullptr, nullptr, true, true} {
    check_count(request.op, "entries", pattern.slots);
  }

  void write(WritableIndices slots) const { write_triplets(this->op, this->A, pattern, slots); }

  Coo pattern;
};

}  // namespace weft::detail::formats
