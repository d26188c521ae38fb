// The epilogues that all the formats' products share: how a row's sum is stored into y.
#pragma once

#include <cstdint>

#include <weft/detail/arithmetic.hpp>
#include <weft/detail/small_array.hpp>
#include <weft/primitives/backend.hpp>
#include <weft/sparse/detail/products.hpp>

namespace weft::detail {

/// y = alpha * sum + beta * z, which it also returns.
template <class T, class Space>
struct UpdateRow {
  Spmv<T, Space> product;

  [[nodiscard]] bool only_stores() const {
    const auto is = [](Coefficient<T> factor, T value) {
      return factor.real == nullptr && factor.value == value;
    };
    return is(product.alpha, T{1}) && is(product.beta, T{}) && product.y.stride() == 1;
  }

  WEFT_HOST_DEVICE T operator()(std::int64_t row, T sum) const {
    return product.y[row] = combine(product.alpha.get(), sum, product.beta.get(), product.z[row]);
  }
};

/// The product of a matrix with no entries, whose arrays may all be null.
template <class T, class Space>
void multiply_empty(const Spmv<T, Space>& product) {
  Backend<Space>::template map<T>("spmv", product.y.space(), product.y.size(), Constant<T>{},
                                  UpdateRow<T, Space>{product});
}

/// `Width` columns of an SpMM, from `first` on. `[row]` gathers them from X, and `(row, sums)`
/// updates them in Y. Past the block's last column it reads that column again, and writes nothing.
template <class T, int Width, class Space>
struct Columns {
  using Sums = SmallArray<T, Width>;
  static constexpr int width = Width;

  Spmm<T, Space> product;
  std::int64_t first;

  WEFT_HOST_DEVICE Sums operator[](std::int64_t row) const {
    Sums x;
    WEFT_DETAIL_UNROLL
    for (int j = 0; j < Width; ++j) x.at[j] = product.X(row, min(first + j, product.X.cols() - 1));
    return x;
  }

  WEFT_HOST_DEVICE void operator()(std::int64_t row, const Sums& sums) const {
    WEFT_DETAIL_UNROLL
    for (int j = 0; j < Width; ++j) {
      if (first + j >= product.Y.cols()) break;
      product.Y(row, first + j) =
          combine(product.alpha.get(), sums.at[j], product.beta.get(), product.Z(row, first + j));
    }
  }
};

/// As many columns as fill a cache line, so that each gather from a row-major X uses a whole one.
template <class T, class Space>
using LineOfColumns = Columns<T, 64 / static_cast<int>(sizeof(T)), Space>;

}  // namespace weft::detail
