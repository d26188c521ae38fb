#pragma once

#include <cstdint>

#include <weft/detail/arithmetic.hpp>
#include <weft/sparse/detail/products.hpp>

namespace weft::detail {

/// `UpdateRow` with its factors read once, so that a loop over rows keeps them in registers.
template <class T, class Space>
struct UpdateHostRow {
  T alpha;
  T beta;
  bool reads_z = beta != T{};
  VectorView<const T, Space> z;
  VectorView<T, Space> y;

  explicit UpdateHostRow(const Spmv<T, Space>& product)
      : alpha(product.alpha.get()), beta(product.beta.get()), z(product.z), y(product.y) {}

  WEFT_HOST_DEVICE T operator()(std::int64_t row, T sum) const {
    return y[row] = reads_z ? add(scaled(alpha, sum), scaled(beta, z[row])) : scaled(alpha, sum);
  }
};

}  // namespace weft::detail
