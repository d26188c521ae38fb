#pragma once

#include <concepts>
#include <cstdint>
#include <string_view>
#include <utility>
#include <variant>

#include <weft/formats/convert.hpp>
#include <weft/formats/registry.hpp>
#include <weft/sparse/detail/operator_traits.hpp>
#include <weft/sparse/fused.hpp>
#include <weft/sparse/spmm.hpp>

namespace weft {

namespace detail {

template <class T, class Space>
struct DynamicOps {
  static AnyFormat<T, Space> build(const AnyCsr<T, Space>& A, Format format,
                                   const ConvertOptions& options);
  static std::int64_t bytes(const AnyCsr<T, Space>& A, Format format,
                            const ConvertOptions& options);
  static void lend_csr(const AnyFormat<T, Space>& A, CsrUser<T, Space> use);
};

/// A matrix of `Stored` times vectors of `T`.
template <class T, class Space, class Stored>
struct DynamicProductOps {
  static void spmv(const AnyFormat<Stored, Space>& A, const Spmv<T, Space>& product,
                   const Fusion<T, Space>& fusion);
  static void spmm(const AnyFormat<Stored, Space>& A, const Spmm<T, Space>& product);
};

}  // namespace detail

/// Owns a matrix whose format is chosen at run time. It is move-only, and serves wherever a matrix
/// is read, with the same results as the matrix that it holds. To change the values, use `get_if`.
template <Value T, ExecutionSpace Space>
class DynamicMatrix {
  using Held = detail::AnyFormat<T, Space>;
  using Ops = detail::DynamicOps<T, Space>;

 public:
  using value_type = T;
  using space_type = Space;
  static constexpr detail::OperatorTraits traits{.multiplies_blocks = true,
                                                 .takes_fusion = true,
                                                 .exposes_rows = true,
                                                 .stores_transpose = true,
                                                 .may_store_fill = true};

  /// A 0 x 0 matrix in CSR.
  DynamicMatrix() = default;

  /// Takes over an owner in any format.
  template <class Matrix>
    requires(!std::same_as<Matrix, DynamicMatrix> &&
             std::constructible_from<Held, std::in_place_type_t<Matrix>, Matrix>)
  DynamicMatrix(Matrix&& A) : held_(std::forward<Matrix>(A)) {}

  /// A copy of `A` in that format, under the rules of `convert`.
  template <detail::Convertible Matrix>
  DynamicMatrix(const Matrix& A, Format format, const ConvertOptions& options = {})
      : held_(detail::on_converted<DynamicMatrix>(A, [&](const detail::AnyCsr<T, Space>& csr) {
          return Ops::build(csr, format, options);
        })) {}
  template <detail::Convertible Matrix>
  DynamicMatrix(const Matrix& A, std::string_view format, const ConvertOptions& options = {})
      : DynamicMatrix(A, format_named(format), options) {}

  /// Converts the matrix, even if it has that format already. If that throws, nothing changes.
  void switch_to(Format format, const ConvertOptions& options = {}) {
    *this = DynamicMatrix(*this, format, options);
  }
  void switch_to(std::string_view format, const ConvertOptions& options = {}) {
    switch_to(format_named(format), options);
  }

  [[nodiscard]] Format format() const noexcept {
    return held_.index() < all_formats.size() ? all_formats[held_.index()] : Format::csr;
  }
  [[nodiscard]] Space space() const {
    return visit([](const auto& A) { return A.space(); });
  }
  [[nodiscard]] std::int64_t rows() const {
    return visit([](const auto& A) { return A.rows(); });
  }
  [[nodiscard]] std::int64_t cols() const {
    return visit([](const auto& A) { return A.cols(); });
  }

  /// The matrix that it holds, if that is a `Matrix`, and otherwise null.
  template <class Matrix>
  [[nodiscard]] Matrix* get_if() & noexcept {
    return std::get_if<Matrix>(&held_);
  }
  template <class Matrix>
  [[nodiscard]] const Matrix* get_if() const& noexcept {
    return std::get_if<Matrix>(&held_);
  }
  template <class Matrix>
  void get_if() const&& = delete;

  /// Returns `use(matrix)` for the held matrix. Make `use` generic: later versions may add formats.
  template <class Use>
  [[nodiscard]] auto visit(const Use& use) const {
    return std::visit(use, held_);
  }

 private:
  template <class V>
  friend void multiply_into(const DynamicMatrix& A, const detail::Spmv<V, Space>& product,
                            const detail::Fusion<V, Space>& fusion) {
    detail::DynamicProductOps<V, Space, T>::spmv(A.held_, product, fusion);
  }
  template <class V>
  friend void multiply_into(const DynamicMatrix& A, const detail::Spmv<V, Space>& product) {
    multiply_into(A, product, detail::Fusion<V, Space>{{}, product.x, nullptr});
  }
  template <class V>
  friend void multiply_into(const DynamicMatrix& A, const detail::Spmm<V, Space>& product) {
    detail::DynamicProductOps<V, Space, T>::spmm(A.held_, product);
  }
  friend detail::RawRows<T> stored_rows(const DynamicMatrix& A) {
    return A.visit(
        []<class Held>(const Held& held) { return detail::rows_of<detail::ValueOf<Held>>(held); });
  }
  friend const TunedMatrix<T, Space>* stored_transpose(const DynamicMatrix& A, bool conjugate) {
    const auto* tuned = A.get_if<TunedMatrix<T, Space>>();
    return tuned != nullptr ? stored_transpose(*tuned, conjugate) : nullptr;
  }
  friend bool stores_fill(const DynamicMatrix& A) {
    return A.visit([](const auto& held) { return detail::zeros_are_fill(held); });
  }
  friend void lend_csr(const DynamicMatrix& A, detail::CsrUser<T, Space> use) {
    Ops::lend_csr(A.held_, use);
  }

  Held held_;
};

template <detail::Convertible Matrix, class... Rest>
DynamicMatrix(const Matrix&, const Rest&...)
    -> DynamicMatrix<typename Matrix::value_type, typename Matrix::space_type>;
template <detail::Convertible Matrix, class Name>
DynamicMatrix(const Matrix&, const Name&, const ConvertOptions&)
    -> DynamicMatrix<typename Matrix::value_type, typename Matrix::space_type>;

/// A new copy of `A` on `space`, in its format. A tuned matrix is tuned again there.
template <ExecutionSpace Space, class T, class From>
[[nodiscard]] DynamicMatrix<T, Space> copy_to(Space space, const DynamicMatrix<T, From>& A) {
  return A.visit([&](const auto& held) -> DynamicMatrix<T, Space> { return copy_to(space, held); });
}

/// The bytes that `A` would take in `format`, whatever `options.max_slots` is. It builds no
/// padded format to find out. Throws LimitError if the format's indices can't hold `A`. Allocates
/// and waits.
template <MatrixLike Matrix>
[[nodiscard]] std::int64_t storage_bytes(const Matrix& A, Format format,
                                         const ConvertOptions& options = {}) {
  return detail::on_csr(A, [&](const detail::AnyCsrOf<Matrix>& csr) {
    return detail::DynamicOps<detail::ValueOf<Matrix>, detail::SpaceOf<Matrix>>::bytes(csr, format,
                                                                                       options);
  });
}

}  // namespace weft
