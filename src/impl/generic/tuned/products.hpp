#pragma once

#include <cstdint>

#include <weft/tuned/detail/sliced_kernels.hpp>
#include <weft/impl/generic/dense/norm.hpp>
#include <weft/impl/generic/sparse/row_updates.hpp>
#include <weft/detail/small_array.hpp>
#include <weft/impl/generic/tuned/state.hpp>
#include <weft/sparse/fused.hpp>

namespace weft::detail {

/// The `Finisher` of all the built-in products, so that they share one kernel. The sums are the
/// parts of a dot product, or a norm's `SquareSums`.
template <class T, class Space>
struct FinishRows {
  using R = RealOf<T>;
  using Sums = SmallArray<R, HostSpace<Space> ? 2 : 3>;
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

  /// `update` for `count` rows from `first` on, in place and in loops that vectorise.
  void update_all(std::int64_t first, int count, T* sums) const
    requires HostSpace<Space>
  {
    const UpdateHostRow<T, Space> own(store.product);
    WEFT_DETAIL_INDEPENDENT_ITERATIONS
    for (int i = 0; i < count; ++i) sums[i] = own(first + i, sums[i]);
    if (fusion.kind != Kind::dot) return;
    for (int i = 0; i < count; ++i) sums[i] = conj_mul(fusion.w[first + i], sums[i]);
  }

  [[nodiscard]] WEFT_HOST_DEVICE Sums term(std::int64_t /*row*/, T updated) const {
    if (fusion.kind == Kind::dot) return {{Complex<R>(updated).real(), Complex<R>(updated).imag()}};
    if constexpr (HostSpace<Space>) {
      return {{squared_modulus(updated)}};
    } else {
      const SquareSums<R> squares = SumSquares<T>::of(updated);
      return {{squares.plain, squares.up, squares.down}};
    }
  }

  WEFT_HOST_DEVICE void finish(const Sums& sums) const {
    R* result = static_cast<R*>(fusion.result);
    if (fusion.kind == Kind::dot) {
      for (int i = 0; i < (Real<T> ? 1 : 2); ++i) result[i] = sums.at[i];
    } else if constexpr (!HostSpace<Space>) {
      *result = SquareSums<R>{sums.at[0], sums.at[1], sums.at[2]}.norm();
    } else if (SquareRange<R>::factor_for(sums.at[0]) == 1) {
      *result = root(sums.at[0]);
    } else {
      reduce_after<T>(fusion, input(store.product.y));
    }
  }
};

template <class T, class Space, class Stored>
void TunedProductOps<T, Space, Stored>::spmv(const Tuned<Stored, Space>* A,
                                             const Spmv<T, Space>& product,
                                             const Fusion<T, Space>& fusion) {
  const auto multiply = [&](const auto& sliced) {
    SlicedKernels<Space>::multiply("spmv", sliced, product.x.on(product.y.space()),
                                   FinishRows<T, Space>{{product}, fusion});
  };
  if (A != nullptr) {
    if (A->slices.visit(multiply)) return;
    const auto& state = state_of(*A);
    const void* cuts = sizeof(T) == sizeof(Stored) ? state.cuts.data() : nullptr;
    state.csr.visit(
        [&]<class View>(View csr) { CsrProductOpsFor<T, View>::spmv(csr, product, cuts); });
  }
  reduce_after<T>(fusion, input(product.y));
}

template <class T, class Space, class Stored>
void TunedProductOps<T, Space, Stored>::spmm(const Tuned<Stored, Space>& A,
                                             const Spmm<T, Space>& product) {
  if (product.Y.cols() == 1) return spmv(&A, product.column(0), {{}, product.column(0).x, nullptr});
  if (A.slices.visit(
          [&](const auto& sliced) { SlicedBlockKernels<Space>::multiply(sliced, product); }))
    return;
  state_of(A).csr.visit(
      [&]<class View>(View csr) { CsrProductOpsFor<T, View>::spmm(csr, product); });
}

}  // namespace weft::detail
