#pragma once

#include <cstdint>

#include <weft/dense/reductions.hpp>
#include <weft/impl/generic/arithmetic.hpp>
#include <weft/impl/generic/backend.hpp>
#include <weft/impl/generic/norm.hpp>

namespace weft::detail {

template <class T, class Space>
void ReductionOps<T, Space>::dot(In x, In y, T* result) {
  Backend<Space>::reduce(
      "dot", x.space(), x.size(), Sum<T>{},
      WEFT_LAMBDA(std::int64_t i) { return conj_mul(x[i], y[i]); }, StoreTo<T>{result});
}

template <class T, class Space>
void ReductionOps<T, Space>::sum(In x, T* result) {
  Backend<Space>::reduce("sum", x.space(), x.size(), Sum<T>{}, ReadFrom{x}, StoreTo<T>{result});
}

template <class T, class Space>
void ReductionOps<T, Space>::norm2(In x, RealOf<T>* result) {
  euclidean_norm(x, result);
}

template <class T, class Space>
void ExtremeOps<T, Space>::min(In x, T* result) {
  Backend<Space>::reduce("min", x.space(), x.size(), Min<T>{}, ReadFrom{x}, StoreTo<T>{result});
}

template <class T, class Space>
void ExtremeOps<T, Space>::max(In x, T* result) {
  Backend<Space>::reduce("max", x.space(), x.size(), Max<T>{}, ReadFrom{x}, StoreTo<T>{result});
}

}  // namespace weft::detail
