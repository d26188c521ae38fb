// Times the sliced product against CSR's, which wins where x misses the cache and rows are long.
#pragma once

#include <chrono>

#include <weft/dense/vector.hpp>
#include <weft/sparse/detail/any_csr.hpp>
#include <weft/sparse/spmv.hpp>

namespace weft::detail::serial {

/// Whether the CSR product of `A` is the faster in each of a few rounds. Other work on the machine
/// may slow one round, and the slices have the faster block product, so they get the benefit of
/// the doubt.
template <class T, class Space>
bool csr_wins(const AnyCsr<T, Space>& A, FunctionRef<void(const Spmv<T, Space>&)> multiply_slices) {
  const Vector<T, Space> x(A.space, A.cols);
  Vector<T, Space> y(A.space, A.rows);
  const Spmv<T, Space> product{{T{1}}, x.view(), {T{}}, y.view(), y.view()};
  for (int round = 0; round < 3; ++round) {
    const auto start = std::chrono::steady_clock::now();
    multiply_slices(product);
    const auto middle = std::chrono::steady_clock::now();
    A.visit([&]<class View>(View csr) { CsrProductOpsFor<T, View>::spmv(csr, product); });
    if (middle - start <= std::chrono::steady_clock::now() - middle) return false;
  }
  return true;
}

}  // namespace weft::detail::serial
