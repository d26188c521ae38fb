// The products and norms of tall-skinny blocks.
#pragma once

#include <cstdint>

#include <weft/batched/detail/ops.hpp>
#include <weft/dense/array_ops.hpp>
#include <weft/dense/reductions.hpp>
#include <weft/detail/small_array.hpp>
#include <weft/impl/generic/batched/checks.hpp>
#include <weft/impl/generic/batched/kernels.hpp>
#include <weft/impl/generic/dense/norm.hpp>
#include <weft/impl/generic/lambda.hpp>

namespace weft::detail {

template <class T, class Space>
void TallOps<T, Space>::inner_products(In X, In Y, Out C) {
  const char* op = "inner_products";
  batched::check_block(op, "X", region_of(X), X.rows(), X.cols());
  batched::check_block(op, "Y", region_of(Y), X.rows(), Y.cols());
  batched::check_block(op, "C", region_of(C), X.cols(), Y.cols());
  check_disjoint(op, "X", region_of(X), "C", region_of(C));
  check_disjoint(op, "Y", region_of(Y), "C", region_of(C));
  if (X.rows() == 0 || C.size() == 0) return set_zero(C);

  batched::LeafProducts<T> job{strided_matrix(X), strided_matrix(Y), nullptr};
  const std::int64_t leaves = job.leaves();
  const Buffer<T, Space> sums(op, C.space(), C.size() * leaves);
  job.sums = sums.data();
  BatchedKernels<Space>::leaf_products(op, C.space(), job);
  Backend<Space>::reduce_segments(
      op, C.space(), AnySegments{C.size(), sums.size(), leaves}, Sum<T>{}, ReadFrom{job.sums},
      WEFT_LAMBDA(std::int64_t e, T sum) { C(e / C.cols(), e % C.cols()) = sum; });
}

template <class T, class Space>
void TallOps<T, Space>::linear_combinations(Coefficient<T> alpha, In X, In C, Coefficient<T> beta,
                                            Out Y) {
  const char* op = "linear_combinations";
  batched::check_block(op, "X", region_of(X), X.rows(), X.cols());
  batched::check_block(op, "C", region_of(C), X.cols(), C.cols());
  batched::check_block(op, "Y", region_of(Y), X.rows(), C.cols());
  check_disjoint(op, "C", region_of(C), "Y", region_of(Y));
  // A block of rows is read whole before it is written.
  if (Y.data() != X.data() || Y.cols() > X.cols() || !region_of(Y).has_strides_of(region_of(X)))
    check_disjoint(op, "X", region_of(X), "Y", region_of(Y));
  const DenseProduct<T> product{alpha, strided_matrix(X), strided_matrix(C), beta,
                                strided_matrix(Y)};
  // With no terms, the general product calls no library.
  if (X.size() == 0 || Y.size() == 0)
    return DenseProductOps<T, Space>::multiply(op, Y.space(), product);
  BatchedKernels<Space>::linear_combinations(op, Y.space(), product);
}

/// `SumSquares` for a few adjacent columns at once.
template <class T>
struct SumSquaresOfColumns {
  static constexpr int width = 32 / sizeof(T);  // a sector of a GPU's cache
  using term_type = SmallArray<T, width>;
  struct value_type {
    SquareSums<RealOf<T>> at[width];
  };

  [[nodiscard]] WEFT_HOST_DEVICE value_type identity() const { return {}; }
  template <class Next>
  WEFT_HOST_DEVICE value_type operator()(value_type sums, const Next& next) const {
    batched::in_turn(0, width,
                     [&](int j) { sums.at[j] = SumSquares<T>{}(sums.at[j], next.at[j]); });
    return sums;
  }
};

template <class T, class Space>
void TallOps<T, Space>::column_norms(In X, VectorView<RealOf<T>, Space> norms) {
  const char* op = "column_norms";
  if (norms.size() != X.cols())
    fail<DimensionError>(op, ": X has ", X.cols(), " columns, but norms has ", norms.size(),
                         " elements");
  check_disjoint(op, "X", region_of(X), "norms", region_of(norms));
  if (X.stride(0) <= X.stride(1)) {
    for (std::int64_t j = 0; j < X.cols(); ++j)
      NormOps<T, Space>::norm2(op, X.slice(all, j).on(norms.space()),
                               norms.data() + j * norms.stride());
    return;
  }
  using Reducer = SumSquaresOfColumns<T>;
  for (std::int64_t first = 0; first < X.cols(); first += Reducer::width) {
    const std::int64_t count = min(X.cols() - first, Reducer::width);
    Backend<Space>::reduce(
        op, norms.space(), X.rows(), Reducer{},
        WEFT_LAMBDA(std::int64_t i) {
          typename Reducer::term_type row;
          for (int j = 0; j < Reducer::width; ++j) row.at[j] = j < count ? X(i, first + j) : T{};
          return row;
        },
        WEFT_LAMBDA(const typename Reducer::value_type& sums) {
          for (int j = 0; j < Reducer::width; ++j) {
            if (j < count) norms[first + j] = sums.at[j].norm();
          }
        });
  }
}

}  // namespace weft::detail
