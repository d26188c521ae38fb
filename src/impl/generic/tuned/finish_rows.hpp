// The epilogue of the built-in tuned products: the update of y, and a fused dot product or norm.
#pragma once

#include <cstdint>

#include <weft/detail/small_array.hpp>
#include <weft/impl/generic/dense/norm.hpp>
#include <weft/impl/generic/sparse/row_updates.hpp>

namespace weft::detail {

/// Computes a 2-norm in one pass, from the three differently scaled sums of `SquareSums`.
struct OnePassNorm {
  static constexpr int sums = 3;

  template <class T>
  WEFT_HOST_DEVICE static SmallArray<RealOf<T>, sums> term(T y) {
    const SquareSums<RealOf<T>> squares = SumSquares<T>::of(y);
    return {{squares.plain, squares.up, squares.down}};
  }

  template <class R, class Y>
  WEFT_HOST_DEVICE static void finish(const SmallArray<R, sums>& total, Y /*y*/, R* result) {
    *result = SquareSums<R>{total.at[0], total.at[1], total.at[2]}.norm();
  }
};

/// The `Finisher` of all the built-in products. It branches at run time, so that they share one
/// kernel. `Sums` holds a dot product's real and imaginary parts, or the sums that `Norm` needs.
template <class T, class Space, class Norm>
struct FinishRows {
  using R = RealOf<T>;
  using Sums = SmallArray<R, Norm::sums>;
  using Kind = typename Fusion<T, Space>::Kind;

  UpdateRow<T, Space> store;
  Fusion<T, Space> fusion;
  bool reduces = fusion.kind != Kind::none;
  Sum<Sums> reducer{};
  bool is_plain = !reduces && store.only_stores();

  [[nodiscard]] WEFT_HOST_DEVICE T* plain_output() const {
    return is_plain ? store.product.y.data() : nullptr;
  }

  [[nodiscard]] WEFT_HOST_DEVICE T update(std::int64_t row, T sum) const {
    const T y = store(row, sum);
    return fusion.kind == Kind::dot ? conj_mul(fusion.w[row], y) : y;
  }

  [[nodiscard]] WEFT_HOST_DEVICE Sums term(std::int64_t /*row*/, T updated) const {
    if (fusion.kind == Kind::dot) return {{Complex<R>(updated).real(), Complex<R>(updated).imag()}};
    return Norm::term(updated);
  }

  WEFT_HOST_DEVICE void finish(const Sums& sums) const {
    R* result = static_cast<R*>(fusion.result);
    if (fusion.kind != Kind::dot) return Norm::finish(sums, store.product.y, result);
    for (int i = 0; i < (Real<T> ? 1 : 2); ++i) result[i] = sums.at[i];
  }
};

}  // namespace weft::detail
