// The base of the preconditioners whose state the library alone knows.
#pragma once

#include <cstdint>
#include <memory>
#include <utility>

#include <weft/precond/detail/common.hpp>
#include <weft/sparse/detail/operator_traits.hpp>
#include <weft/sparse/detail/patterns.hpp>

namespace weft::detail {

/// An approximate inverse of a square matrix that has rows.
template <class T, class Space>
struct Inverse {
  virtual ~Inverse() = default;
  /// z may be r.
  virtual void apply(VectorView<const T, Space> r, VectorView<T, Space> z) = 0;
  /// A is canonical, and has the first pattern. If this throws, nothing changes.
  virtual void update_values(const AnyCsr<T, Space>& A) = 0;
};

template <class T, class Space>
class InverseOwner {
 public:
  using value_type = T;
  using space_type = Space;
  static constexpr OperatorTraits traits{};

  [[nodiscard]] Space space() const noexcept { return space_; }
  [[nodiscard]] std::int64_t rows() const noexcept { return inverse_ ? rows_ : 0; }
  [[nodiscard]] std::int64_t cols() const noexcept { return rows(); }

  template <MatrixLike Matrix>
  void update_values(const Matrix& A) {
    check_update(op_, *this, A);
    on_sorted(A, [&](AnyCsr<T, Space> csr) {
      std::exchange(csr.space, space_).fence();
      if (PatternOps<Space>::fingerprint(op_, csr) != fingerprint_)
        fail<StructureError>(op_, ": A's pattern differs from its first matrix's; make a new one");
      inverse_->update_values(csr);
      space_.fence();
    });
  }

  void operator()(VectorView<const T, Space> r, VectorView<T, Space> z) {
    check_applied(op_, *this, r, z);
    if (inverse_) inverse_->apply(r, z);
  }

 protected:
  /// `build` makes the `Inverse` of A as canonical CSR.
  template <class Matrix, class Build>
  InverseOwner(const char* op, const Matrix& A, const Build& build)
      : op_(op), space_(A.space()), rows_(A.rows()) {
    assert_same_type<T, ValueOf<Matrix>>();
    check_square(op, A);
    on_sorted(A, [&](const AnyCsr<T, Space>& csr) {
      fingerprint_ = PatternOps<Space>::fingerprint(op, csr);
      inverse_ = build(csr);
    });
  }

  [[nodiscard]] const Inverse<T, Space>* inverse() const noexcept { return inverse_.get(); }

 private:
  template <class Matrix>
  void on_sorted(const Matrix& A, CsrUser<T, Space> use) const {
    if (A.rows() == 0) return;
    on_csr(A, [&](const AnyCsr<T, Space>& csr) {
      on_canonical(op_, csr, use);
      return true;
    });
  }

  const char* op_;
  Space space_;
  std::int64_t rows_;
  std::uint64_t fingerprint_ = 0;
  std::unique_ptr<Inverse<T, Space>> inverse_;
};

/// The error of a permuted matrix or a submatrix, with the number that its row has in A.
[[nodiscard]] PivotError in_row(const PivotError& error, std::int64_t row);

}  // namespace weft::detail
