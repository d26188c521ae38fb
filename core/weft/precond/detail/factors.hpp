// The base of the preconditioners that apply one triangular solve or two.
#pragma once

#include <cstdint>
#include <memory>

#include <weft/precond/detail/common.hpp>
#include <weft/sparse/detail/operator_traits.hpp>
#include <weft/sparse/detail/owned_csr.hpp>
#include <weft/sparse/spmv.hpp>

namespace weft::detail {

/// Which factors to build. `op` names the class in error messages.
struct Factoring {
  enum class Kind : std::uint8_t { lower, upper, ilu, ic, gauss_seidel };

  const char* op;
  Kind kind;
  bool unit_diagonal = false;
  double shift = 0;
};

/// The part of the factors that headers see. impl/generic/precond/factors.hpp has the rest.
struct Factors {
  virtual ~Factors() = default;

  std::int64_t rows = 0;
  std::int64_t colours = 0;
  double shift = 0;
};

template <class T, class Space>
struct FactorOps {
  static std::unique_ptr<Factors> build(const Factoring& how, const AnyCsr<T, Space>& A);
  static void update(const Factoring& how, Factors& factors, const AnyCsr<T, Space>& A);
  static void apply(const char* op, const Factors& factors, VectorView<const T, Space> b,
                    VectorView<T, Space> x);
};

/// The members that precond/factors.hpp describes.
template <class T, class Space>
class Factored {
 public:
  using value_type = T;
  using space_type = Space;
  static constexpr OperatorTraits traits{};

  [[nodiscard]] Space space() const noexcept { return space_; }
  [[nodiscard]] std::int64_t rows() const noexcept { return factors_ ? factors_->rows : 0; }
  [[nodiscard]] std::int64_t cols() const noexcept { return rows(); }

  template <MatrixLike Matrix>
  void update_values(const Matrix& A) {
    check_update(how_.op, *this, A);
    if (rows() == 0) return;
    if constexpr (is_csr_view<Matrix>) validate(A);
    with_csr_on(space_, A, [&](const AnyCsr<T, Space>& csr) { Ops::update(how_, *factors_, csr); });
  }

  void operator()(VectorView<const T, Space> r, VectorView<T, Space> z) const {
    check_applied(how_.op, *this, r, z);
    if (rows() > 0) Ops::apply(how_.op, *factors_, r, z);
  }

 protected:
  template <class Matrix>
  Factored(const Factoring& how, const Matrix& A) : how_(how), space_(A.space()) {
    assert_same_type<T, ValueOf<Matrix>>();
    check_square(how.op, A);
    factors_ = on_csr(A, [&](const AnyCsr<T, Space>& csr) { return Ops::build(how, csr); });
  }

  [[nodiscard]] std::int64_t colours() const noexcept { return factors_ ? factors_->colours : 0; }
  [[nodiscard]] double shift() const noexcept { return factors_ ? factors_->shift : how_.shift; }

 private:
  using Ops = FactorOps<T, Space>;

  Factoring how_;
  Space space_;
  std::unique_ptr<Factors> factors_;
};

}  // namespace weft::detail
