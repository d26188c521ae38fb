// SpMV for ELL, SELL and DIA. A thread sums one row, in batches whose loads overlap.
#pragma once

#include <cstdint>

#include <weft/impl/cuda/runtime/launch.cuh>
#include <weft/impl/generic/formats/ell_product.hpp>

namespace weft::detail::formats {

inline constexpr int ell_threads = 256;

template <class T, class Stored, class P>
__global__ void __launch_bounds__(ell_threads, 4)
    ell_kernel(WithValues<Stored, P> A, UpdateRow<T, Cuda> store) {
  constexpr int batch = sizeof(T) <= 8 ? 8 : 4;
  const std::int64_t row = std::int64_t{blockIdx.x} * ell_threads + threadIdx.x;
  if (row >= A.rows) return;
  const P& pattern = A;
  const RowSlots own = slots_of(pattern, row);
  const VectorView<const T, Cuda> x = store.product.x;
  T sum{};
#pragma unroll 1
  for (Index done = 0; done < own.length; done += batch) {
    Index column[batch];
    Stored value[batch];
    T gathered[batch];
#pragma unroll
    for (int i = 0; i < batch; ++i) {
      const Index step = done + min(i, own.length - 1 - done);
      const std::int64_t slot = own.first + std::int64_t{step} * own.stride;
      column[i] = column_at(pattern, row, step, slot);
      value[i] = read_once(A.values + slot);
    }
#pragma unroll
    for (int i = 0; i < batch; ++i) gathered[i] = x[max(column[i], 0)];
#pragma unroll
    for (int i = 0; i < batch; ++i) {
      const T term = mul(T(value[i]), gathered[i]);
      if (column[i] >= 0 && i < own.length - done) sum = add(sum, term);
    }
  }
  store(row, sum);
}

template <class T, class Stored, class P>
void multiply_ell(const WithValues<Stored, P>& A, const Spmv<T, Cuda>& product) {
  gpu::launch({"spmv", product.y.space()}, ell_kernel<T, Stored, P>,
              gpu::grid_for(div_up(A.rows, ell_threads), ell_threads), A, {product});
}

}  // namespace weft::detail::formats
