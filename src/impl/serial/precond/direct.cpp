// Equilibrates A, chooses Cholesky or LU, and tests the factors for a singular A.
#include <weft/impl/generic/precond/direct.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include <weft/dense/elementwise.hpp>
#include <weft/dense/reductions.hpp>
#include <weft/detail/hash.hpp>
#include <weft/detail/search.hpp>
#include <weft/impl/serial/precond/suitesparse.hpp>

namespace weft::detail {
namespace {

constexpr const char* op = "DirectSolver";

/// The factors are those of B = (R A C)', whose compressed columns are A's rows. R and C are
/// diagonal, with powers of two.
template <class T>
class EquilibratedFactors final : public HostFactors<T> {
  using Reals = Vector<double, Serial>;

 public:
  EquilibratedFactors(HostPattern pattern, Vector<T, Serial> values, double precision,
                      const DirectOptions& options)
      : A_(std::move(pattern)),
        values_(std::move(values)),
        precision_(precision),
        max_bytes_(static_cast<double>(options.max_bytes)),
        max_nullity_(options.max_nullity) {
    each_entry([](std::int64_t i, std::int64_t /*j*/, T& value) {
      if (!is_finite(value)) fail_pivot(op, "value of an entry", i, "not finite");
      value = conjugated(value);
    });
    equilibrate();
    is_cholesky_ = may_be_definite();
    factors_ = is_cholesky_ ? serial::analyse_cholesky(arrays()) : serial::analyse_lu(arrays());
  }

  [[nodiscard]] FactorCost cost() const override {
    // An index serves several values of a supernode. The factorisation also copies A.
    const double entries = factors_->entries + 4 * static_cast<double>(values_.size());
    return {factors_->entries, factors_->flops, entries * (sizeof(T) + 4)};
  }

  void factorise() override {
    std::optional<std::int64_t> row = factorise_within_budget();
    if (row && is_cholesky_) row = factorise_by_lu();
    // Noise in the last bits turns a zero pivot into a tiny one, whose null vector can be found.
    if (row && max_nullity_ > 0) {
      for (std::int64_t k = 0; k < values_.size(); ++k)
        values_[k] = mul(1 + epsilon<double> * static_cast<double>(hash(k + 1) >> 62), values_[k]);
      row = factorise_by_lu();
    }
    if (!row) row = deflate();
    A_ = {};
    values_ = {};
    if (!row) return;
    throw PivotError(message(op, ": A is singular to working precision: row ", *row,
                             " (counted from 0) is zero, or depends on others"),
                     *row);
  }

  [[nodiscard]] std::int64_t nullity() const override { return std::ssize(left_); }

  void solve(Vector<T, Serial>& x) override {
    for (std::int64_t i = 0; i < n_; ++i) x[i] = mul(rows_[i], x[i]);
    solve_deflated(x, true);
    for (std::int64_t i = 0; i < n_; ++i) x[i] = mul(columns_[i], x[i]);
  }

 private:
  template <class Visit>
  void each_entry(const Visit& visit) {
    for (std::int64_t i = 0; i < n_; ++i) {
      for (std::int64_t k = A_.offsets[i]; k < A_.offsets[i + 1]; ++k)
        visit(i, A_.columns[k], values_[k]);
    }
  }

  [[nodiscard]] T at(std::int64_t i, std::int64_t j) const {
    const std::int64_t k = index_of_entry(A_, i, j);
    return k < 0 ? T{} : values_[k];
  }

  /// The larger of the parts' moduli, which is cheaper than the modulus.
  static double size_of(T value) {
    const Complex<double> z(value);
    return std::max(std::fabs(z.real()), std::fabs(z.imag()));
  }

  [[nodiscard]] serial::CscArrays arrays() const {
    return {n_, A_.offsets.data(), A_.columns.data(),
            reinterpret_cast<const double*>(values_.data()), ComplexValue<T>};
  }

  /// Ruiz's iteration, which keeps a symmetry. It brings the largest entry of each row and column
  /// near 1. A negative first diagonal entry becomes positive.
  void equilibrate() {
    const double sign = real_part(at(0, 0)) < 0 ? -1 : 1;
    if (sign < 0) scale(sign, values_);
    fill(rows_, sign);
    fill(columns_, 1.0);
    for (int sweep = 0; sweep < 16; ++sweep) {
      Reals by_row(Serial{}, n_), by_column(Serial{}, n_);
      each_entry([&](std::int64_t i, std::int64_t j, T value) {
        by_row[i] = std::max(by_row[i], size_of(value));
        by_column[j] = std::max(by_column[j], size_of(value));
      });
      bool is_settled = true;
      for (Reals* sizes : {&by_row, &by_column}) {
        for (std::int64_t i = 0; i < n_; ++i) {
          double& size = (*sizes)[i];
          size = size > 0 ? std::ldexp(1.0, -std::ilogb(size) / 2) : 1;
          is_settled &= size == 1;
        }
      }
      if (is_settled) return;
      each_entry([&](std::int64_t i, std::int64_t j, T& value) {
        value = mul(by_row[i], mul(by_column[j], value));
      });
      multiply(rows_, by_row, rows_);
      multiply(columns_, by_column, columns_);
    }
  }

  /// Whether the diagonal is positive, and the matrix Hermitian up to rounding errors.
  bool may_be_definite() {
    bool may = true;
    for (std::int64_t i = 0; i < n_ && may; ++i) may = real_part(at(i, i)) > 0;
    each_entry([&](std::int64_t i, std::int64_t j, T value) {
      may = may && size_of(value - conjugated(at(j, i))) <= 4 * epsilon<double>;
    });
    return may;
  }

  std::optional<std::int64_t> factorise_within_budget() {
    if (const double bytes = cost().bytes; bytes > max_bytes_) {
      fail<LimitError>(op, ": the factors would take ", std::llround(bytes),
                       " bytes, but the limit is ", std::llround(max_bytes_));
    }
    return factors_->factorise();
  }

  std::optional<std::int64_t> factorise_by_lu() {
    factors_ = serial::analyse_lu(arrays());
    return factorise_within_budget();
  }

  /// By the inverse of B or of its adjoint, without the null vectors on either side.
  void solve_deflated(Vector<T, Serial>& x, bool adjoint) {
    for (const auto& u : adjoint ? left_ : right_) axpy(-dot(u, x), u, x);
    factors_->solve(reinterpret_cast<double*>(x.data()), adjoint);
    for (const auto& v : adjoint ? right_ : left_) axpy(-dot(v, x), v, x);
  }

  /// Pivots may not show a singular A, so inverse iteration finds its null vectors one by one. If
  /// there are too many, it returns a row that depends on others.
  std::optional<std::int64_t> deflate() {
    // Returns the growth, which estimates 1 over the least singular value.
    const auto iterate = [&](Vector<T, Serial>& z, bool adjoint) {
      solve_deflated(z, adjoint);
      const double growth = norm2(z);
      if (growth > 0 && is_finite(growth)) scale(1 / growth, z);
      return growth;
    };
    while (nullity() < n_) {
      Vector<T, Serial> u(Serial{}, n_, uninitialized);
      for (std::int64_t i = 0; i < n_; ++i)
        u[i] = static_cast<double>(hash(i + 1, nullity()) >> 11) * 0x1p-52 - 1;
      // u has a part of about 1/2 along any direction, so a null vector would show at once.
      if (iterate(u, true) < std::min(1e7, 1e-3 / precision_)) break;
      const double growth = iterate(u, false);
      if (!is_finite(growth)) return largest_of(u);
      if (8 * precision_ * growth < 1 && !survives_refinement(u)) break;
      if (nullity() >= max_nullity_) return largest_of(u);
      auto v = copy_to(Serial{}, u);
      iterate(v, true);
      left_.push_back(std::move(u));
      right_.push_back(std::move(v));
    }
    return {};
  }

  /// Whether a step of iterative refinement fails to remove an error of u, which has a norm of 1. B
  /// is then singular to the accuracy of its factors, which growth in their pivots may have
  /// lowered.
  bool survives_refinement(const Vector<T, Serial>& u) {
    Vector<T, Serial> found(Serial{}, n_);
    each_entry([&](std::int64_t i, std::int64_t j, T value) { found[j] += value * u[i]; });
    solve_deflated(found, false);
    axpy(-1, u, found);
    return norm2(found) > 0.5;
  }

  [[nodiscard]] std::int64_t largest_of(const Vector<T, Serial>& z) const {
    std::int64_t row = 0;
    for (std::int64_t i = 0; i < n_ && is_finite(z[row]); ++i) {
      if (!(size_of(z[i]) <= size_of(z[row]))) row = i;
    }
    return row;
  }

  HostPattern A_;
  Vector<T, Serial> values_;
  double precision_;
  double max_bytes_;
  std::int64_t max_nullity_;
  std::int64_t n_ = A_.rows();
  Reals rows_{Serial{}, n_, uninitialized};
  Reals columns_{Serial{}, n_, uninitialized};
  std::vector<Vector<T, Serial>> left_,
      right_;  // orthonormal null vectors of A's adjoint, and of A
  bool is_cholesky_ = false;
  std::unique_ptr<serial::Factorisation> factors_;
};

}  // namespace

template <class T>
std::unique_ptr<HostFactors<T>> HostFactors<T>::analyse(HostPattern pattern,
                                                        Vector<T, Serial> values, double precision,
                                                        const DirectOptions& options) {
  if (!has_direct_solver()) {
    fail<ArgumentError>(op, ": SuiteSparse is missing, here or where weft was built; install ",
                        "libsuitesparse-dev, and build with WEFT_ENABLE_SUITESPARSE");
  }
  if (values.empty()) fail_pivot(op, "pivot", 0, "missing");
  return std::make_unique<EquilibratedFactors<T>>(std::move(pattern), std::move(values), precision,
                                                  options);
}

template struct HostFactors<double>;
template struct HostFactors<Complex<double>>;

}  // namespace weft::detail
