// Dispatches a tuned matrix's products to its layout.
#pragma once

#include <cstdint>
#include <variant>

#include <weft/impl/generic/tuned/state.hpp>
#include <weft/sparse/fused.hpp>

namespace weft::detail {

template <class T, class Space, class Stored>
void TunedProductOps<T, Space, Stored>::spmv(const Tuned<Stored, Space>* A,
                                             const Spmv<T, Space>& product,
                                             const Fusion<T, Space>& fusion) {
  if (A == nullptr) return reduce_after<T>(fusion, input(product.y));
  std::visit([&](const auto& layout) { layout.multiply(product, fusion); }, state_of(*A).layout);
}

template <class T, class Space, class Stored>
void TunedProductOps<T, Space, Stored>::spmm(const Tuned<Stored, Space>& A,
                                             const Spmm<T, Space>& product) {
  if (product.Y.cols() == 1) return spmv(&A, product.column(0), {{}, product.column(0).x, nullptr});
  std::visit([&](const auto& layout) { layout.multiply(product); }, state_of(A).layout);
}

}  // namespace weft::detail
