// Plain forms of the operations for which the host and CUDA have kernels of their own.
#pragma once

#include <cstdint>

#include <weft/dense/farthest_pair.hpp>
#include <weft/dense/vector.hpp>
#include <weft/dense/detail/product.hpp>
#include <weft/impl/generic/dense/farther.hpp>
#include <weft/impl/generic/formats/gapped_csr.hpp>
#include <weft/impl/portable/primitives/backend.hpp>

namespace weft::detail {

/// A thread to each element of C.
template <class T, PortableSpace Space>
void multiply_dense(const char* op, Space space, const DenseProduct<T>& product) {
  Backend<Space>::for_each(
      op, space, product.C.rows * product.C.cols, WEFT_LAMBDA(std::int64_t place) {
        const std::int64_t i = place % product.C.rows, j = place / product.C.rows;
        T sum{};
        for (std::int64_t k = 0; k < product.A.cols; ++k)
          sum = add(sum, mul(product.A.element(i, k), product.B.element(k, j)));
        T& out = *product.C.at(i, j);
        out = combine(product.alpha.get(), sum, product.beta.get(), out);
      });
}

/// For each row, the farthest of those after it.
template <class T, PortableSpace Space>
Vector<FarthestPair<DistanceOf<T>>, Space> farthest_candidates(
    DenseMatrixView<const T, Space> points) {
  using Distance = DistanceOf<T>;
  Vector<FarthestPair<Distance>, Space> candidates(points.space(), points.rows(), uninitialized);
  assign(
      "farthest_pair", candidates.view(), WEFT_LAMBDA(std::int64_t i) {
        FarthestPair<Distance> best = Farther<Distance>::identity();
        for (std::int64_t j = i + 1; j < points.rows(); ++j) {
          Distance sum = 0;
          for (std::int64_t k = 0; k < points.cols(); ++k) {
            const Distance difference = add<Distance>(points(i, k), -Distance{points(j, k)});
            sum = add(sum, mul(difference, difference));
          }
          best = Farther<Distance>{}(best, {sum, i, j});
        }
        return best;
      });
  return candidates;
}

namespace formats {

/// A thread to each row.
template <class T, PortableSpace Space, class Stored, class Column, class Offset>
void multiply_ranges(const Filled<Stored, Ranges<Column, Offset>>& A, AnyIndices rows,
                     std::int64_t count, const Spmv<T, Space>& product, ErrorSink errors) {
  const RangeTerm<T, Space, Stored, Column, Offset> term{A, product.x};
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

}  // namespace formats
}  // namespace weft::detail
