// Conversions between CSR and a dense matrix.
#pragma once

#include <cstdint>

#include <weft/formats/convert.hpp>
#include <weft/impl/generic/formats/common.hpp>
#include <weft/impl/generic/lambda.hpp>

namespace weft::detail {

namespace formats {

template <class T>
struct Dense {
  std::int64_t rows;
  std::int64_t cols;
  std::int64_t slots;  // the span of memory up to the last element
  std::int64_t row_stride;
  std::int64_t column_stride;
  const T* values;
};

template <class T, class Use>
WEFT_HOST_DEVICE void each_entry(const Dense<T>& A, std::int64_t row, const Use& use) {
  for (std::int64_t column = 0; column < A.cols; ++column) {
    const std::int64_t slot = row * A.row_stride + column * A.column_stride;
    if (A.values[slot] != T{}) use(column, slot);
  }
}

template <class Space>
IndexArray<Space> dense_slots(const char* op, const AnyPattern<Space>& A, std::int64_t row_stride,
                              std::int64_t column_stride) {
  IndexArray<Space> slots(A.space, A.entries(), A.rows * A.cols);
  const WritableIndices out = slots.out();
  for_each_entry(
      op, A, WEFT_LAMBDA(std::int64_t row, std::int64_t k) {
        out.set(k, row * row_stride + A.columns[k] * column_stride);
      });
  return slots;
}

}  // namespace formats

template <class T, class Space>
OwnedCsr<T, Space> DenseConvertOps<T, Space>::to_csr(const char* op,
                                                     DenseMatrixView<const T, Space> A) {
  const std::int64_t slots =
      A.size() == 0 ? 0 : (A.rows() - 1) * A.stride(0) + (A.cols() - 1) * A.stride(1) + 1;
  const formats::Dense<T> dense{A.rows(), A.cols(), slots, A.stride(0), A.stride(1), A.data()};
  return gather_values(op, formats::entries_of(op, A.space(), dense), A.data());
}

template <class T, class Space>
DenseMatrix<T, Space> DenseConvertOps<T, Space>::from_csr(const char* op, const AnyCsr<T, Space>& A,
                                                          const ConvertOptions& options) {
  const Indices<2> shape{A.rows, A.cols};
  formats::check_slots(op, {"DenseMatrix", "use CSR"}, checked_volume(op, shape.at, 2), A.entries(),
                       options, message(A.rows, " x ", A.cols), 1 << 27);
  return on_canonical(op, A, [&](const AnyCsr<T, Space>& csr) {
    DenseMatrix<T, Space> out(A.space, shape, options.layout);
    GatherOps<Space>::move(
        op, A.space, Indexed::destination,
        formats::dense_slots<Space>(op, csr, out.stride(0), out.stride(1)).view(),
        footprint(csr.all_values()), footprint(out.flat()));
    return out;
  });
}

}  // namespace weft::detail
