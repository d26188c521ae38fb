// The tuned module's kernels on a portable space.
#pragma once

#include <cstddef>
#include <cstdint>

#include <weft/impl/generic/tuned/kernels.hpp>
#include <weft/impl/portable/tuned/sliced_product.hpp>

namespace weft::detail {

template <PortableSpace Space>
struct TunedKernels<Space> : GenericTunedKernels<Space> {
  template <class Stored, class T, Finisher<T> Rows>
  static void multiply(const char* op, const sliced::Matrix<Stored>& A,
                       VectorView<const T, Space> x, const Rows& rows) {
    const portable::Scratch<T, Space> updated(op, x.space(), rows.reduces ? A.pattern.rows : 0);
    const portable::KeptRows<T, Rows> kept{rows, updated.data()};
    portable::sum_rows<T, T>(op, x.space(), A, x, kept);
    if (!rows.reduces) return;
    Backend<Space>::reduce(op, x.space(), A.pattern.rows, rows.reducer, kept,
                           CallFinish<Rows>{rows});
  }

  template <class Stored, class T>
  static void multiply_block(const sliced::Matrix<Stored>& A, const Spmm<T, Space>& product) {
    using Part = LineOfColumns<T, Space>;
    for (Part part{product, 0}; part.first < product.Y.cols(); part.first += Part::width)
      portable::sum_rows<T, typename Part::Sums>("spmm", product.Y.space(), A, part, part);
  }
};

}  // namespace weft::detail
