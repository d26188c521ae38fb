// A basis S that is orthonormal under B, with its products A S and B S. Its first columns are the
// constraints.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>

#include <weft/batched/tall.hpp>
#include <weft/dense/array_ops.hpp>
#include <weft/dense/elementwise.hpp>
#include <weft/eigen/detail/pencil.hpp>
#include <weft/impl/generic/eigen/projected.hpp>

namespace weft::detail::eigen {

template <class T, class Space>
DenseMatrixView<T, Space> columns(DenseMatrixView<T, Space> X, std::int64_t first,
                                  std::int64_t count) {
  return X.slice(all, Slice{first, count});
}

// In the next three, `ranks` is null for one process.

/// X' Y, on the host. Waits.
template <class T, class Space>
Small<T> products_of(const distributed::Ranges* ranks, DenseMatrixView<T, Space> X,
                     DenseMatrixView<T, Space> Y) {
  DenseMatrix<T, Space> own(X.space(), {X.cols(), Y.cols()}, uninitialized);
  inner_products(X, Y, own);
  Small<T> C = copy_to(Serial{}, own);
  if (ranks != nullptr) communicator_of(*ranks).all_reduce(C.data(), C.size(), Sum<T>{});
  return C;
}

/// W -= Y (X' W)
template <class T, class Space>
void project_out(const distributed::Ranges* ranks, DenseMatrixView<T, Space> X,
                 DenseMatrixView<T, Space> Y, DenseMatrixView<T, Space> W) {
  if (X.cols() == 0) return;
  DenseMatrix<T, Space> along(W.space(), {X.cols(), W.cols()}, uninitialized);
  ranks != nullptr ? copy(products_of(ranks, X, W), along) : inner_products(X, W, along);
  linear_combinations(-1, Y, along, 1, W);
}

/// The columns' norms, on the host. Waits.
template <class T, class Space>
Vector<RealOf<T>, Serial> norms_of_columns(const distributed::Ranges* ranks,
                                           DenseMatrixView<T, Space> X) {
  using R = RealOf<T>;
  Vector<R, Space> own(X.space(), X.cols(), uninitialized);
  column_norms(X, own);
  auto norms = copy_to(Serial{}, own);
  const auto hypotenuse = [](R a, R b) { return modulus(Complex<R>(a, b)); };
  if (ranks != nullptr) communicator_of(*ranks).all_reduce(norms.data(), norms.size(), hypotenuse);
  return norms;
}

template <class T, class Space>
class Basis {
  using R = RealOf<T>;
  using View = DenseMatrixView<T, Space>;

 public:
  Basis(const Pencil<T, Space>& pencil, Space space, std::int64_t rows, std::int64_t room)
      : pencil_(pencil),
        S_(space, {rows, room}, Layout::column_major),
        AS_(space, {rows, room}, Layout::column_major),
        BS_(space, {rows, pencil.B != nullptr ? room : 0}, Layout::column_major) {}

  [[nodiscard]] std::int64_t size() const { return size_; }
  /// What was wrong with B or a new column, if anything.
  [[nodiscard]] Flaw flaw() const { return flaw_; }

  [[nodiscard]] View S(std::int64_t first, std::int64_t count) {
    return columns(S_.view(), first, count);
  }
  [[nodiscard]] View AS(std::int64_t first, std::int64_t count) {
    return columns(AS_.view(), first, count);
  }
  [[nodiscard]] View BS(std::int64_t first, std::int64_t count) {
    return columns(pencil_.B != nullptr ? BS_.view() : S_.view(), first, count);
  }

  /// Takes in the `count` columns that the caller has written after the last. Those that depend on
  /// the others are dropped. The first round may cancel nearly all of a column, and the second
  /// mends its rounding errors.
  void extend(std::int64_t count) {
    const auto norms = norms_of_columns(pencil_.ranks, S(size_, count));
    for (std::int64_t j = 0; j < count; ++j) {
      if (!is_finite(norms[j])) flaw_ = Flaw::not_finite;
      if (norms[j] > 0)
        scale(
            std::ldexp(R{1}, -std::max(std::ilogb(norms[j]), std::numeric_limits<R>::min_exponent)),
            S_.view().slice(all, size_ + j));
    }
    for (const bool is_second : {false, true}) {
      if (count == 0 || flaw_ != Flaw::none) return;
      const View W = S(size_, count);
      project_out(pencil_.ranks, BS(0, size_), S(0, size_), W);
      if (pencil_.B != nullptr) apply(*pencil_.B, W, BS(size_, count));
      const auto weights =
          orthonormal_weights(products_of(pencil_.ranks, W, BS(size_, count)), is_second, flaw_);
      const auto on_space = copy_to(W.space(), weights);
      linear_combinations(W, on_space, S(size_, weights.cols()));
      if (is_second && pencil_.B != nullptr)
        linear_combinations(BS(size_, count), on_space, BS(size_, weights.cols()));
      count = weights.cols();
    }
    apply(pencil_.A, S(size_, count), AS(size_, count));
    size_ += count;
  }

  /// Replaces the columns from `first` on by their combinations with these weights.
  void combine(std::int64_t first, const Small<T>& weights) {
    const auto on_space = copy_to(S_.space(), weights);
    for (DenseMatrix<T, Space>* block : {&S_, &AS_, &BS_}) {
      if (block->cols() == 0) continue;
      linear_combinations(columns(block->view(), first, size_ - first), on_space,
                          columns(block->view(), first, weights.cols()));
    }
    size_ = first + weights.cols();
  }

  /// Computes the products of some columns afresh, since combining them adds up rounding errors.
  void refresh(std::int64_t first, std::int64_t count) {
    apply(pencil_.A, S(first, count), AS(first, count));
    if (pencil_.B != nullptr) apply(*pencil_.B, S(first, count), BS(first, count));
  }

 private:
  static void apply(const AnyOperator<T, Space>& F, View in, View out) {
    for (std::int64_t j = 0; j < in.cols(); ++j) F(in.slice(all, j), out.slice(all, j));
  }

  const Pencil<T, Space>& pencil_;
  DenseMatrix<T, Space> S_, AS_, BS_;
  std::int64_t size_ = 0;
  Flaw flaw_ = Flaw::none;
};

}  // namespace weft::detail::eigen
