#pragma once

#include <cstdint>
#include <memory>

#include <weft/dense/copy.hpp>
#include <weft/impl/generic/multigrid/rows.hpp>
#include <weft/tuned/detail/tuned.hpp>

namespace weft::detail::multigrid {

/// The values of diag(left) A diag(right)^-1, as `V`. `right` may be null for the identity, and
/// then `left` too.
template <class V, class T, class Space>
Vector<V, Space> scaled_values(const AnyCsr<T, Space>& matrix, const T* left, const T* right) {
  if (left == nullptr) return copy_to<V>(matrix.space, matrix.all_values());
  const Rows<T> A(matrix);
  return tabulate_entries<V>(
      matrix, WEFT_LAMBDA(std::int64_t i, std::int64_t k) {
        const T value = mul(left[i], A.values[k]);
        if (right == nullptr) return static_cast<V>(value);
        const T divisor = right[A.columns[k]];
        return divisor != T{} ? static_cast<V>(div(value, divisor)) : V{};
      });
}

/// A scaled and tuned matrix of a cycle. Its first values fix its pattern.
template <class V, class Space>
class LevelMatrix {
  using Ops = TunedOps<V, Space>;
  using View = VectorView<V, Space>;

 public:
  /// Takes `scaled_values(A, left, right)`. `products` is `TuneOptions::expected_products`.
  void store(const AnyCsr<Double<V>, Space>& A, std::int64_t products,
             const Double<V>* left = nullptr, const Double<V>* right = nullptr) {
    const auto values = scaled_values<V>(A, left, right);
    const AnyCsr<V, Space> scaled(A, values.data());
    tuned_ ? void(Ops::write_values(*tuned_, scaled))
           : void(tuned_ = Ops::tune(scaled, {products}, Choice::best));
  }

  /// y = alpha A x + beta z, where each may be several vectors, interleaved.
  void multiply(RealOf<V> alpha, View x, RealOf<V> beta, View z, View y) const {
    using Products = TunedProductOps<V, Space, V>;
    if (!tuned_ || y.size() == tuned_->rows)
      return Products::spmv(tuned_.get(), {{V{alpha}}, x, {V{beta}}, z, y}, {{}, x, nullptr});
    const std::int64_t width = y.size() / tuned_->rows;
    const auto block = [&](View flat) {
      return DenseMatrixView<V, Space>(flat.space(), flat.data(), {flat.size() / width, width});
    };
    Products::spmm(*tuned_, {{V{alpha}}, block(x), {V{beta}}, block(y), block(z)});
  }

  [[nodiscard]] std::int64_t entries() const { return tuned_ ? tuned_->entries : 0; }
  [[nodiscard]] std::int64_t bytes() const { return tuned_ ? Ops::describe(*tuned_).bytes : 0; }

 private:
  std::unique_ptr<Tuned<V, Space>> tuned_;
};

}  // namespace weft::detail::multigrid
