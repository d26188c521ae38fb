#pragma once

#include <cstdint>
#include <memory>

#include <weft/sparse/csr_view.hpp>
#include <weft/sparse/detail/any_csr.hpp>
#include <weft/sparse/detail/operator_traits.hpp>
#include <weft/sparse/detail/products.hpp>
#include <weft/sparse/transpose.hpp>
#include <weft/tuned/detail/tuned.hpp>
#include <weft/tuned/tuning.hpp>

namespace weft {

namespace detail {

template <class T, class Space>
struct ViewSource<TunedMatrix<T, Space>> {
  explicit ViewSource(const TunedMatrix<T, Space>& A) : matrix(A) {}
  TunedMatrix<T, Space> matrix;
};

}  // namespace detail

/// A matrix in the layout that multiplies fastest on its space, made by `tune`. It serves wherever
/// a matrix is read, and its products are bitwise equal to its source's. It is a move-only
/// snapshot: the source may be changed or destroyed. Several threads may multiply by it at once.
template <Value T, ExecutionSpace Space>
class TunedMatrix {
 public:
  using value_type = T;
  using space_type = Space;
  static constexpr detail::OperatorTraits traits{.multiplies_blocks = true,
                                                 .takes_fusion = true,
                                                 .exposes_rows = true,
                                                 .stores_transpose = true};

  /// A 0 x 0 matrix, which is also the state after a move.
  TunedMatrix() = default;
  TunedMatrix(detail::Unchecked /*tag*/, const detail::AnyCsr<T, Space>& A,
              const TuneOptions& options, detail::Choice choice)
      : space_(A.space), state_(Ops::tune(A, options, choice)) {}
  TunedMatrix(TunedMatrix&&) noexcept = default;
  TunedMatrix& operator=(TunedMatrix&&) noexcept = default;
  ~TunedMatrix() = default;

  [[nodiscard]] Space space() const noexcept { return space_; }
  [[nodiscard]] std::int64_t rows() const noexcept { return state_ ? state_->rows : 0; }
  [[nodiscard]] std::int64_t cols() const noexcept { return state_ ? state_->cols : 0; }
  [[nodiscard]] std::int64_t entries() const noexcept { return state_ ? state_->entries : 0; }

  /// Takes the values of `A`, which must have the source's pattern. It keeps the layout and the
  /// memory, unless the new values can't be compressed as the old were. Returns true if it
  /// reallocated them, after which a CUDA graph of a product must be captured again. Runs on this
  /// matrix's space, and waits. Throws DimensionError or StructureError if the pattern differs, and
  /// then changes nothing.
  template <MatrixLike Matrix>
  bool update_values(const Matrix& A) {
    detail::assert_same_type<T, detail::ValueOf<Matrix>>();
    detail::check_same_device("update_values", "A", A.space(), "the tuned matrix", space_);
    bool moved = false;
    detail::with_csr_on(space_, A, [&](const detail::AnyCsr<T, Space>& csr) {
      if (csr.rows != rows() || csr.cols != cols() || csr.entries() != entries()) {
        detail::fail<DimensionError>("update_values: A is ", csr.rows, " x ", csr.cols, " with ",
                                     csr.entries(), " entries, but the tuned matrix is ", rows(),
                                     " x ", cols(), " with ", entries(), "; tune A afresh");
      }
      moved = entries() > 0 && Ops::update_values(*state_, csr);
    });
    return moved;
  }

  /// The chosen layout, its size, and its set-up time. Waits.
  [[nodiscard]] TunedDescription describe() const {
    return state_ ? Ops::describe(*state_) : TunedDescription{};
  }

 private:
  using Ops = detail::TunedOps<T, Space>;

  // Copies share the state. Only a `TransposedView` makes one, to keep the matrix alive.
  TunedMatrix(const TunedMatrix&) = default;
  TunedMatrix& operator=(const TunedMatrix&) = default;
  friend detail::ViewSource<TunedMatrix>;

  template <class V>
  friend void multiply_into(const TunedMatrix& A, const detail::Spmv<V, Space>& product,
                            const detail::Fusion<V, Space>& fusion) {
    detail::TunedProductOps<V, Space, T>::spmv(A.state_.get(), product, fusion);
  }
  template <class V>
  friend void multiply_into(const TunedMatrix& A, const detail::Spmv<V, Space>& product) {
    multiply_into(A, product, detail::Fusion<V, Space>{{}, product.x, nullptr});
  }
  template <class V>
  friend void multiply_into(const TunedMatrix& A, const detail::Spmm<V, Space>& product) {
    detail::TunedProductOps<V, Space, T>::spmm(*A.state_, product);
  }
  friend detail::RawRows<T> stored_rows(const TunedMatrix& A) {
    return A.state_ ? Ops::rows(*A.state_) : detail::RawRows<T>{};
  }
  friend const TunedMatrix* stored_transpose(const TunedMatrix& A, bool conjugate) {
    return A.state_ ? Ops::transpose(*A.state_, conjugate) : &A;
  }
  friend void store_transpose(const TunedMatrix& A, bool conjugate) {
    if (stored_transpose(A, conjugate) != nullptr) return;
    Ops::lend_csr(*A.state_, [&](const detail::AnyCsr<T, Space>& csr) {
      Ops::store_transpose(*A.state_, conjugate, csr);
    });
  }
  friend void lend_csr(const TunedMatrix& A, detail::CsrUser<T, Space> use) {
    A.state_ ? Ops::lend_csr(*A.state_, use) : use(CsrMatrix<T, Space>(A.space_, 0, 0));
  }
  friend Ops;

  Space space_{};
  std::shared_ptr<detail::Tuned<T, Space>> state_;
};

/// Analyses `A`, and copies it into the layout that moves the fewest bytes and gathers best from x.
/// Runs on A's space, allocates, and waits. A view is validated first.
template <MatrixLike Matrix>
[[nodiscard]] TunedMatrix<typename Matrix::value_type, typename Matrix::space_type> tune(
    const Matrix& A, const TuneOptions& options = {}) {
  using T = typename Matrix::value_type;
  using Space = typename Matrix::space_type;
  return detail::on_csr(A, [&](const detail::AnyCsr<T, Space>& csr) {
    return TunedMatrix<T, Space>(detail::Unchecked{}, csr, options, detail::Choice::best);
  });
}

/// A copy of `A`, tuned again on `space`. If `A` stores its transpose, so does the copy. Waits.
template <ExecutionSpace Space, class T, class From>
[[nodiscard]] TunedMatrix<T, Space> copy_to(Space space, const TunedMatrix<T, From>& A) {
  const TuneOptions options{.transpose = stored_transpose(A, false) != nullptr};
  return detail::on_csr(A, [&](const detail::AnyCsr<T, From>& any) {
    return any.visit([&](auto csr) { return weft::tune(weft::copy_to(space, csr), options); });
  });
}

/// A tuned matrix's transpose is tuned too, and stored with it: the first call builds it, which
/// allocates and waits. The result shares that storage, so it follows `update_values`, and may
/// outlive `A`.
template <class T, class Space>
[[nodiscard]] TransposedView<TunedMatrix<T, Space>> transpose(const TunedMatrix<T, Space>& A) {
  store_transpose(A, false);
  return transpose_view(A);
}
template <class T, class Space>
[[nodiscard]] TransposedView<TunedMatrix<T, Space>> adjoint(const TunedMatrix<T, Space>& A) {
  store_transpose(A, true);
  return adjoint_view(A);
}

}  // namespace weft
