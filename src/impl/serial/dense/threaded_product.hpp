// A dense product on the threads of a host space, through BLAS where it can be.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>

#include <weft/impl/generic/dense/blas_form.hpp>
#include <weft/impl/serial/dense/product.hpp>
#include <weft/primitives/backend.hpp>

namespace weft::detail::serial {

// Waking a thread costs about as much as this many of a dense product's multiply-adds.
inline constexpr std::int64_t dense_grain = std::int64_t{1} << 15;

/// Cuts C's longer side into at most `most` shares, and calls `run` on a thread for each. The
/// threads are the space's own, so Serial stays serial and two pools never compete.
template <class T, HostSpace Space, class Run>
void split_product(Space space, const DenseProduct<T>& product, std::int64_t most, Run run) {
  const bool by_rows = product.C.rows > product.C.cols;
  const std::int64_t length = by_rows ? product.C.rows : product.C.cols;
  const StridedMatrix<const T>& shared = by_rows ? product.B : product.A;
  const std::int64_t grain =
      std::max(div_up(dense_grain, shared.rows * shared.cols), div_up(length, most));
  Backend<Space>::for_ranges(space, length, grain, [&](std::int64_t begin, std::int64_t end) {
    run(by_rows ? product.row_range(begin, end) : product.col_range(begin, end));
  });
}

/// Whether BLAS, whose integers may have 32 bits, can index `M`, both as it is and packed.
template <class T>
bool fits_blas(const StridedMatrix<T>& M) {
  constexpr std::int64_t most = std::numeric_limits<std::int32_t>::max();
  const bool is_vector = M.rows == 1 || M.cols == 1;  // some count a vector's span in 32 bits too
  return std::max({M.rows, M.cols, M.row_stride, M.col_stride}) <= most &&
         (!is_vector || M.rows * M.row_stride + M.cols * M.col_stride <= most);
}

template <class T, HostSpace Space>
void threaded_multiply(const char* op, Space space, const DenseProduct<T>& product) {
  const int callers = blas_callers();
  // Packing the matrix of a gemv would cost more than the product.
  const bool needs_costly_copy = product.C.cols == 1 && !is_blas_input(product.A);
  if (callers == 0 || needs_costly_copy ||
      !(fits_blas(product.A) && fits_blas(product.B) && fits_blas(product.C))) {
    return split_product(space, product, Backend<Space>::threads(space), blocked_multiply<T>);
  }
  in_blas_form(op, space, product, [&](const DenseProduct<T>& ready) {
    split_product(space, ready, callers, blas_multiply<T>);
  });
}

}  // namespace weft::detail::serial
