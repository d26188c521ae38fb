#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include <weft/dense/copy.hpp>
#include <weft/distributed/detail/split_matrix.hpp>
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
  /// Takes `scaled_values(A, left, right)`. `products` is `TuneOptions::expected_products`. With
  /// `columns`, A is a rank's rows, and all calls are collective.
  void store(const AnyCsr<Double<V>, Space>& A, const Numbering* columns, std::int64_t products,
             const Double<V>* left = nullptr, const Double<V>* right = nullptr) {
    const auto values = scaled_values<V>(A, left, right);
    const AnyCsr<V, Space> scaled(A, values.data());
    if (columns != nullptr) {
      split_ ? split_->write_values(scaled)
             : void(split_.emplace(scaled, *columns, TuneOptions{products}));
    } else if (A.rows > 0) {
      tuned_ ? void(Ops::write_values(*tuned_, scaled))
             : void(tuned_ = Ops::tune(scaled, {products}, Choice::best));
    }
  }

  /// y = alpha A x + beta z, where in one process each may be several vectors, interleaved.
  void multiply(RealOf<V> alpha, View x, RealOf<V> beta, View z, View y) const {
    using Products = TunedProductOps<V, Space, V>;
    if (split_) return multiply_into(*split_, {{V{alpha}}, x, {V{beta}}, z, y});
    if (!tuned_ || y.size() == tuned_->rows)
      return Products::spmv(tuned_.get(), {{V{alpha}}, x, {V{beta}}, z, y}, {{}, x, nullptr});
    const std::int64_t width = y.size() / tuned_->rows;
    const auto block = [&](View flat) {
      return DenseMatrixView<V, Space>(flat.space(), flat.data(), {flat.size() / width, width});
    };
    Products::spmm(*tuned_, {{V{alpha}}, block(x), {V{beta}}, block(y), block(z)});
  }

  [[nodiscard]] std::int64_t bytes() const {
    return split_ ? split_->bytes() : tuned_ ? Ops::describe(*tuned_).bytes : 0;
  }

 private:
  std::unique_ptr<Tuned<V, Space>> tuned_;
  std::optional<distributed::SplitMatrix<V, Space>> split_;  // in its place
};

}  // namespace weft::detail::multigrid
