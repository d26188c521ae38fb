// Measures a solve's x between the starts of its method, and looks into why that failed. Every
// call waits, and all ranks make it together.
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>

#include <weft/dense/copy.hpp>
#include <weft/dense/elementwise.hpp>
#include <weft/detail/system.hpp>
#include <weft/impl/generic/solvers/probes.hpp>

namespace weft::detail {

/// The vectors that the host works with between starts.
template <class T, class Space>
struct DriverVectors {
  static constexpr int own = 3;  // beyond the method's

  VectorView<T, Space> r;  // the method's first, which it starts from
  VectorView<T, Space> p;  // its second: CG's direction, and free between starts
  VectorView<T, Space> best;
  VectorView<T, Space> row_norms;
  VectorView<T, Space> spare;
};

/// The norms of a residual and of b, with or without each row divided by its norm in A.
struct ResidualNorms {
  double r;
  double b;

  [[nodiscard]] double relative() const { return r / b; }
  [[nodiscard]] bool is_within(double rtol) const { return is_finite(b) && r <= rtol * b; }
};

/// Zeroes the rows of r that are no more than the rounding error of b's. In a huge row, that would
/// outweigh all others in CG's inner products, and no change of x could mend it.
template <class T, class Space>
void drop_rounding_errors(const char* op, VectorView<const T, Space> b, VectorView<T, Space> r) {
  const RealOf<T> level = 2 * epsilon<RealOf<T>>;
  assign(
      op, r, WEFT_LAMBDA(std::int64_t i) {
        return modulus(r[i]) <= mul(level, modulus(b[i])) ? T{} : r[i];
      });
}

template <class T, class Space>
void replace_zeros(const char* op, T value, VectorView<T, Space> x) {
  assign(op, x, WEFT_LAMBDA(std::int64_t i) { return x[i] == T{} ? value : x[i]; });
}

template <class T, class Space>
class Examiner {
  using R = RealOf<T>;
  using View = VectorView<T, Space>;
  static constexpr double eps = epsilon<R>;

 public:
  Examiner(const char* op, const System<T, Space>& system, const DriverVectors<T, Space>& vectors)
      : op_(op), system_(system), v_(vectors) {}

  /// r = b - A x
  ResidualNorms residual() {
    const bool is_strided = system_.x.stride() != 1;
    if (is_strided) copy(system_.x, v_.spare);
    system_.A(is_strided ? v_.spare : system_.x, v_.r);
    axpby(1, system_.b, -1, v_.r);
    if (norm_b_ != 0) return {norms_of(system_, v_.r).at[0], norm_b_};
    const auto norms = norms_of(system_, v_.r, system_.b);
    norm_b_ = norms.at[1];
    return {norms.at[0], norm_b_};
  }

  /// Whether r is within `rtol` with the rows scaled alike, by a rough look that costs two
  /// products.
  [[nodiscard]] bool seems_within(double rtol) {
    if (!has_row_norms()) estimate_row_norms(op_, system_, 2, v_.p, v_.spare, v_.row_norms);
    return scale_rows().is_within(rtol);
  }

  /// The norms of r and b with the rows scaled alike. It leaves in r what x can still mend.
  ResidualNorms scaled_residual() {
    need_row_norms();
    drop_rounding_errors<T, Space>(op_, system_.b, v_.r);
    return scale_rows();
  }

  /// Whether the backward error of x is that of rounding, whatever the scale of the rows.
  [[nodiscard]] bool is_at_rounding_level() {
    need_row_norms();
    divide_by_row_norms(v_.r, v_.spare);
    const auto norms = norms_of(system_, v_.spare, system_.x);
    return is_finite(norms.at[1]) && norms.at[0] <= 8 * eps * norms.at[1];
  }

  [[nodiscard]] bool is_badly_scaled() {
    need_row_norms();
    reciprocal(v_.row_norms, v_.spare);
    return typical_row_ * root_mean_square(v_.spare) > 100;
  }

  /// |A d| / |d|, with or without the rows scaled alike.
  [[nodiscard]] double gain_along(View d, bool scaled) {
    system_.A(d, v_.spare);
    if (scaled) divide_by_row_norms(v_.spare, v_.spare);
    const auto norms = norms_of(system_, v_.spare, d);
    return double{norms.at[0]} / norms.at[1];
  }

  /// Whether a direction with that gain is a null vector, for all that this precision can tell.
  [[nodiscard]] bool is_null(double gain, bool scaled) {
    need_row_norms();
    return gain <= std::sqrt(eps * std::sqrt(eps)) * (scaled ? 1 : typical_row_);
  }

  /// Whether the constant vector, which it leaves in p, makes up much of r. That is the null vector
  /// of a pure Neumann problem, and no solver can take it out of the residual.
  [[nodiscard]] bool is_residual_near_constant() {
    fill(v_.p, T{1});
    T sum = dot(v_.p, v_.r);
    if (system_.ranks != nullptr)
      system_.ranks->add(reinterpret_cast<R*>(&sum), sizeof(T) / sizeof(R));
    return modulus(sum) / static_cast<double>(system_.rows()) > 0.1 * root_mean_square(v_.r);
  }

  /// Which of A and M is further from Hermitian than `level` on r and p, in words, or null.
  [[nodiscard]] const char* find_asymmetry(double level) {
    if (asymmetry<T, Space>(system_, system_.A, v_.r, v_.p, v_.spare) > level)
      return Real<T> ? "A isn't symmetric, as CG needs" : "A is not Hermitian, as CG needs";
    if (system_.M != nullptr &&
        asymmetry<T, Space>(system_, *system_.M, v_.r, v_.p, v_.spare) > level) {
      return Real<T> ? "the preconditioner isn't symmetric, or varies, which CG doesn't allow"
                     : "the preconditioner is not Hermitian, or varies, which CG doesn't allow";
    }
    return nullptr;
  }

  /// The same on two probes, which take the place of r and p.
  [[nodiscard]] const char* probe_asymmetry() {
    fill_probe(op_, system_, 0, v_.r);
    fill_probe(op_, system_, 1, v_.p);
    return find_asymmetry(std::sqrt(eps));
  }

 private:
  [[nodiscard]] bool has_row_norms() const { return typical_row_ != 0; }

  void need_row_norms() {
    if (has_row_norms()) return;
    estimate_row_norms(op_, system_, 16, v_.p, v_.spare, v_.row_norms);
    typical_row_ = root_mean_square(v_.row_norms);
    if (typical_row_ == 0) typical_row_ = 1;
    replace_zeros(op_, T(static_cast<R>(typical_row_)), v_.row_norms);
  }

  [[nodiscard]] double root_mean_square(View vector) const {
    return norms_of(system_, vector).at[0] / std::sqrt(static_cast<double>(system_.rows()));
  }

  void divide_by_row_norms(VectorView<const T, Space> in, View out) const {
    divide_rows<T, Space>(op_, v_.row_norms.data(), in, out);
  }

  ResidualNorms scale_rows() {
    divide_by_row_norms(v_.r, v_.spare);
    divide_by_row_norms(system_.b, v_.p);
    const auto norms = norms_of(system_, v_.spare, v_.p);
    return {norms.at[0], norms.at[1]};
  }

  const char* op_;
  const System<T, Space>& system_;
  DriverVectors<T, Space> v_;
  double norm_b_ = 0;       // until it is known
  double typical_row_ = 0;  // likewise
};

}  // namespace weft::detail
