#pragma once

#include <cstdint>

#include <weft/dense/detail/fold_templates.hpp>
#include <weft/dense/reductions.hpp>
#include <weft/detail/arithmetic.hpp>
#include <weft/impl/generic/dense/kernels.hpp>
#include <weft/impl/generic/lambda.hpp>
#include <weft/primitives/backend.hpp>

namespace weft::detail {

/// `ArgMin` or `ArgMax` over a vector. A lane gets its terms in order of index, so a new term never
/// wins a tie, and indices needn't be compared.
template <class R, class T>
struct RisingIndices : R {
  struct term_type {
    T value;
    std::int64_t index;
  };

  using R::operator();
  WEFT_HOST_DEVICE Extremum<T> operator()(Extremum<T> best, term_type next) const {
    return best.index < 0 || R::beats(next.value, best.value) ? Extremum<T>{next.value, next.index}
                                                              : best;
  }

  /// Reduces `Count` terms with evenly spaced indices, in half the instructions of a plain loop.
  template <int Count>
  WEFT_HOST_DEVICE Extremum<T> join_all(const Slot<term_type>* terms) const {
    T best[Count];
    int place[Count];
    WEFT_DETAIL_UNROLL
    for (int i = 0; i < Count; ++i) best[i] = terms[i].value.value, place[i] = i;
    WEFT_DETAIL_UNROLL
    for (int gap = 1; gap < Count; gap *= 2) {
      WEFT_DETAIL_UNROLL
      for (int i = 0; i < Count; i += 2 * gap) {
        if (R::beats(best[i + gap], best[i])) best[i] = best[i + gap], place[i] = place[i + gap];
      }
    }
    return {best[0],
            terms[0].value.index + place[0] * (terms[1].value.index - terms[0].value.index)};
  }
};

template <class R, class T, class Space>
void reduce_extremum(const char* op, VectorView<const T, Space> x, Extremum<T>* result) {
  using Rising = RisingIndices<R, T>;
  Backend<Space>::reduce(
      op, x.space(), x.size(), Rising{},
      WEFT_LAMBDA(std::int64_t i) { return typename Rising::term_type{x[i], i}; },
      StoreTo<Extremum<T>>{result});
}

template <class T, class Space, class R>
void ReduceOps<T, Space, R>::reduce(const char* op, VectorView<const T, Space> x,
                                    typename R::value_type* result) {
  if constexpr (std::same_as<typename R::value_type, Extremum<T>>) {
    reduce_extremum<R>(op, x, result);
  } else {
    generic_reduce(op, x, R{}, result);
  }
}

template <class T, class Space>
void NormOps<T, Space>::dot(In x, In y, T* result) {
  DenseKernels<Space>::dot(x, y, result);
}

template <class T, class Space>
void NormOps<T, Space>::norm1(const char* op, In x, RealOf<T>* result) {
  Backend<Space>::reduce(
      op, x.space(), x.size(), Sum<RealOf<T>>{},
      WEFT_LAMBDA(std::int64_t i) { return modulus(x[i]); }, StoreTo<RealOf<T>>{result});
}

template <class T, class Space>
void NormOps<T, Space>::norm2(const char* /*op*/, In x, RealOf<T>* result) {
  DenseKernels<Space>::norm2(x, result);
}

template <class T, class Space>
void NormOps<T, Space>::norm_inf(const char* op, In x, RealOf<T>* result) {
  using R = RealOf<T>;
  Backend<Space>::reduce(
      op, x.space(), x.size(), Max<R>{}, WEFT_LAMBDA(std::int64_t i) { return modulus(x[i]); },
      WEFT_LAMBDA(R most) { *result = max(most, 0); });
}

}  // namespace weft::detail
