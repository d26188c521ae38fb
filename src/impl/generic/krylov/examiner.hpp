// Computes the true residual between the cycles of a solve, and runs the diagnostics that explain a
// failure. Every call waits, and over MPI all ranks make it together.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include <weft/dense/copy.hpp>
#include <weft/dense/elementwise.hpp>
#include <weft/impl/generic/krylov/probes.hpp>
#include <weft/impl/generic/krylov/weak_links.hpp>
#include <weft/impl/generic/lambda.hpp>
#include <weft/krylov/detail/system.hpp>

namespace weft::detail {

/// The vectors that the driver works with between cycles.
template <class T, class Space>
struct DriverVectors {
  static constexpr int own = 3;  // how many it needs beyond the method's

  VectorView<T, Space> r;  // the method's first vector: the residual that a cycle starts from
  VectorView<T, Space> p;  // its second: CG's direction, and free between cycles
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

/// Norms of the terms of A x.
struct TermSizes {
  double weakest;   // if all rows were as small as the smallest
  double rounding;  // of their rounding errors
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

/// Gives each row of zeros a `typical` norm, and copies b to `unreachable` in those rows alone.
template <class T, class Space>
void fill_empty_rows(const char* op, T typical, VectorView<const T, Space> b,
                     VectorView<T, Space> norms, VectorView<T, Space> unreachable) {
  assign(op, unreachable, WEFT_LAMBDA(std::int64_t i) { return norms[i] == T{} ? b[i] : T{}; });
  assign(op, norms, WEFT_LAMBDA(std::int64_t i) { return norms[i] == T{} ? typical : norms[i]; });
}

/// out = |u| + |v|
template <class T, class Space>
void add_moduli(const char* op, const T* u, const T* v, VectorView<T, Space> out) {
  assign(op, out, WEFT_LAMBDA(std::int64_t i) { return T(add(modulus(u[i]), modulus(v[i]))); });
}

/// out = r / (terms + |b| + floor)
template <class T, class Space>
void divide_by_terms(const char* op, const T* r, const T* terms, VectorView<const T, Space> b,
                     RealOf<T> floor, VectorView<T, Space> out) {
  assign(
      op, out, WEFT_LAMBDA(std::int64_t i) {
        const RealOf<T> size = add(add(real_part(terms[i]), modulus(b[i])), floor);
        return size > 0 ? div(r[i], size) : T{};
      });
}

/// Finds the change of x that solves the fixed rows, which hold only a diagonal entry d. On entry,
/// `step` is (A u) / u for a first probe u. A row is fixed if a second `probe` gives the same ratio
/// d, and there `step` becomes b / d - x. It becomes 0 elsewhere, and where x is right already.
template <class T, class Space>
void step_in_fixed_rows(const char* op, const System<T, Space>& system, const T* probe,
                        const T* product, VectorView<T, Space> step) {
  const RealOf<T> level = 8 * epsilon<RealOf<T>>;
  const auto b = system.b;
  const auto x = system.x;
  assign(
      op, step, WEFT_LAMBDA(std::int64_t i) {
        const T d = step[i], solution = div(b[i], d), change = sub(solution, x[i]);
        const bool is_fixed = modulus(sub(div(product[i], probe[i]), d)) <= mul(level, modulus(d));
        return is_fixed && modulus(change) > mul(level, modulus(solution)) ? change : T{};
      });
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

  /// The norms of r and b with each row divided by its norm in A. Unless the row norms are known,
  /// it estimates them roughly, from two products.
  ResidualNorms rough_scaled_residual() {
    if (!has_row_norms()) estimate_row_norms(op_, system_, 2, v_.p, v_.spare, v_.row_norms);
    return scale_rows();
  }

  /// The same with accurate row norms. It first zeroes the rows of r that no change of x can mend.
  ResidualNorms scaled_residual() {
    need_row_norms();
    drop_rounding_errors<T, Space>(op_, system_.b, v_.r);
    return scale_rows();
  }

  /// What A's rows make of x. Their norms must have been estimated.
  [[nodiscard]] TermSizes term_sizes() {
    fill(v_.p, T{1});
    divide_by_row_norms(v_.p, v_.p);
    multiply(v_.row_norms, system_.x, v_.spare);
    const auto norms = norms_of(system_, v_.p, system_.x, v_.spare);
    return {double{norms.at[1]} / norms.at[0] * root_of_rows(), eps * norms.at[2]};
  }

  /// A componentwise backward error test: whether the root mean square of r / (|A| |x| + |b| +
  /// floor) is within `rtol`, where the floor is what the weakest rows would make of x. This finds
  /// a stiff region that hasn't moved yet. `norm_r` is the unscaled norm of r.
  [[nodiscard]] bool is_within_componentwise(double norm_r, TermSizes terms, double rtol) {
    if (norm_r <= rtol * terms.weakest) return true;
    const double floor = terms.weakest / root_of_rows();

    for (const int number : {0, 1}) {
      copy(system_.x, v_.spare);
      fill_probe(op_, system_, number, v_.spare, v_.spare.data());
      system_.A(v_.spare, number == 0 ? v_.p : v_.r);
    }
    add_moduli(op_, v_.p.data(), v_.r.data(), v_.p);
    residual();
    divide_by_terms<T, Space>(op_, v_.r.data(), v_.p.data(), system_.b, static_cast<R>(floor),
                              v_.spare);
    return root_mean_square(v_.spare) <= rtol;
  }

  /// The relative error that r may hide in a stiff region which only weak links hold.
  [[nodiscard]] HiddenError weak_link_error() {
    need_row_norms();
    reciprocal(v_.row_norms, v_.spare);
    const auto small_row = static_cast<R>(1 / root_mean_square(v_.spare));
    return detail::weak_link_error<T, Space>(op_, system_, v_.r.data(), v_.row_norms.data(),
                                             small_row, v_.p, v_.spare);
  }

  /// Whether r is no more than the rounding errors of A x, whatever the scale of rows and columns.
  [[nodiscard]] bool is_at_rounding_level() {
    need_row_norms();
    copy(system_.x, v_.p);
    const double terms = norm_of_terms();
    divide_by_row_norms(v_.r, v_.spare);
    return is_finite(terms) && norms_of(system_, v_.spare).at[0] <= 12 * eps * terms;
  }

  /// Whether the norms of A's rows differ widely.
  [[nodiscard]] bool is_badly_scaled() {
    need_row_norms();
    reciprocal(v_.row_norms, v_.spare);
    return typical_row_ * root_mean_square(v_.spare) > 100;
  }

  /// The norm of A d, relative to what it would be if no terms cancelled, for the d that `write(p)`
  /// gives. It is near 0 for a null vector.
  template <class Write>
  [[nodiscard]] double gain_along(const Write& write) {
    need_row_norms();
    write(v_.p);
    const double left = norm_of_product();
    return left / norm_of_terms();
  }

  /// The most that `gain_along` gives for a null vector.
  [[nodiscard]] static double null_gain() { return std::sqrt(eps * std::sqrt(eps)); }

  /// Whether b isn't 0 in a row of zeros.
  [[nodiscard]] bool has_unreachable_row() {
    need_row_norms();
    return has_unreachable_row_;
  }

  /// Whether the constant vector makes up much of r. That is the null vector of a pure Neumann
  /// problem, and no solver can take it out of the residual.
  [[nodiscard]] bool is_residual_near_constant() {
    fill(v_.p, T{1});
    const T sum = distributed::dot<T, Space>(system_.ranks, v_.p, v_.r);
    return modulus(sum) / static_cast<double>(system_.rows()) > 0.1 * root_mean_square(v_.r);
  }

  /// Leaves in r the change of x that solves the rows with no entry off the diagonal. False if
  /// there is none to make.
  [[nodiscard]] bool find_step_in_fixed_rows() {
    for (const int number : {0, 1}) {
      fill_probe(op_, system_, number, v_.p);
      system_.A(v_.p, v_.spare);
      if (number == 0) divide(v_.spare, v_.p, v_.r);
    }
    step_in_fixed_rows<T, Space>(op_, system_, v_.p.data(), v_.spare.data(), v_.r);
    return norms_of(system_, v_.r).at[0] > 0;
  }

  /// Tests A, and M if asked, for symmetry on r and p. Returns a message for the first whose
  /// `asymmetry` exceeds `level`, or null. M may round to single precision.
  [[nodiscard]] const char* find_asymmetry(const MethodTraits& method, double level, bool tests_M) {
    const bool says_hermitian = ComplexValue<T> && method.symmetry == Symmetry::hermitian;
    if (asymmetry<T, Space>(method, system_, system_.A, v_.r, v_.p, v_.spare) > level) {
      return says_hermitian ? "A is not Hermitian, as the method needs"
                            : "A isn't symmetric, as the method needs";
    }
    if (tests_M && !method.is_flexible && system_.M != nullptr &&
        asymmetry<T, Space>(method, system_, *system_.M, v_.r, v_.p, v_.spare) >
            std::max(level, 3e-4)) {
      return says_hermitian
                 ? "the preconditioner is not Hermitian, or varies, which the method doesn't allow"
                 : "the preconditioner isn't symmetric, or varies, which the method doesn't allow";
    }
    return nullptr;
  }

  /// The same on two probes, which take the place of r and p.
  [[nodiscard]] const char* probe_asymmetry(const MethodTraits& method, bool tests_M) {
    fill_probe(op_, system_, 0, v_.r);
    fill_probe(op_, system_, 1, v_.p);
    return find_asymmetry(method, std::sqrt(eps), tests_M);
  }

 private:
  [[nodiscard]] bool has_row_norms() const { return typical_row_ != 0; }

  void need_row_norms() {
    if (has_row_norms()) return;
    estimate_row_norms(op_, system_, 16, v_.p, v_.spare, v_.row_norms);
    typical_row_ = root_mean_square(v_.row_norms);
    if (typical_row_ == 0) typical_row_ = 1;
    fill_empty_rows<T, Space>(op_, T(static_cast<R>(typical_row_)), system_.b, v_.row_norms,
                              v_.spare);
    has_unreachable_row_ = norms_of(system_, v_.spare).at[0] > 0;
  }

  /// The norm of A p, with each row divided by its norm in A.
  [[nodiscard]] double norm_of_product() {
    system_.A(v_.p, v_.spare);
    divide_by_row_norms(v_.spare, v_.spare);
    return norms_of(system_, v_.spare).at[0];
  }

  /// The same with random signs in p, which keep the terms from cancelling.
  [[nodiscard]] double norm_of_terms() {
    fill_probe(op_, system_, 0, v_.p, v_.p.data());
    return norm_of_product();
  }

  [[nodiscard]] double root_of_rows() const {
    return std::sqrt(static_cast<double>(system_.rows()));
  }

  [[nodiscard]] double root_mean_square(View vector) const {
    return norms_of(system_, vector).at[0] / root_of_rows();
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
  double norm_b_ = 0;       // 0 until it is known
  double typical_row_ = 0;  // the root mean square of the row norms, likewise
  bool has_unreachable_row_ = false;
};

}  // namespace weft::detail
