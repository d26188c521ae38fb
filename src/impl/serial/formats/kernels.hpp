// The formats' kernels of both host spaces.
#pragma once

#include <cstdint>

#include <weft/impl/generic/formats/kernels.hpp>
#include <weft/impl/serial/sparse/kernels.hpp>

namespace weft::detail::formats {

template <HostSpace Space>
struct FormatKernels<Space> : GenericFormatKernels<Space, UpdateHostRow> {
  /// `spmv_rows` has checked the row indices already, so there are no errors to report.
  template <class T, class Stored, class Column, class Offset>
  static void multiply_gapped_csr(const WithValues<Stored, GappedCsr<Column, Offset>>& A,
                                  AnyIndices rows, std::int64_t count,
                                  const Spmv<T, Space>& product, ErrorSink /*errors*/) {
    const GappedCsrTerm<T, Serial, Stored, Column, Offset> term{A, product.x.on(Serial{})};
    const UpdateHostRow<T, Space> store(product);
    Backend<Space>::for_ranges(
        product.y.space(), count, 256, [&](std::int64_t begin, std::int64_t end) {
          for (std::int64_t i = begin; i < end; ++i) {
            const std::int64_t row = rows.data != nullptr ? rows[i] : i;
            const Range range = range_of(A, row);
            store(row, serial::reduce(range.begin, range.end, Sum<T>{}, term));
          }
        });
  }
};

}  // namespace weft::detail::formats
