// The formats' kernels on a portable space.
#pragma once

#include <cstdint>

#include <weft/impl/generic/formats/kernels.hpp>
#include <weft/impl/generic/lambda.hpp>
#include <weft/impl/portable/sparse/kernels.hpp>

namespace weft::detail::formats {

template <PortableSpace Space>
struct FormatKernels<Space> : GenericFormatKernels<Space, UpdateRow> {
  /// A thread to each row.
  template <class T, class Stored, class Column, class Offset>
  static void multiply_gapped_csr(const WithValues<Stored, GappedCsr<Column, Offset>>& A,
                                  AnyIndices rows, std::int64_t count,
                                  const Spmv<T, Space>& product, ErrorSink errors) {
    const GappedCsrTerm<T, Space, Stored, Column, Offset> term{A, product.x};
    const UpdateRow<T, Space> store{product};
    Backend<Space>::for_each(
        "spmv", product.y.space(), count, WEFT_LAMBDA(std::int64_t i) {
          const std::int64_t row = rows.data != nullptr ? rows[i] : i;
          if (row < 0 || row >= term.A.rows)
            return errors.report({BadInput::Kind::index, i, row, term.A.rows});
          const Range range = range_of(term.A, row);
          store(row, portable::reduce(range.begin, range.end, Sum<T>{}, term));
        });
  }
};

}  // namespace weft::detail::formats
