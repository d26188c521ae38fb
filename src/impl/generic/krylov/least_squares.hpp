// A solve with a null space. b is projected onto A's range before, and the null space is taken out
// of x after. A Krylov method converges on the consistent system between, so its iterations pay
// nothing. Only where the vectors are inexact, as with a matrix that was saved with few digits,
// does each iteration project.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>

#include <weft/detail/function_ref.hpp>
#include <weft/impl/generic/krylov/null_space.hpp>
#include <weft/impl/generic/krylov/probes.hpp>

namespace weft::detail {

template <class T, class Space>
class LeastSquares {
  using R = RealOf<T>;
  using View = VectorView<T, Space>;
  using Any = AnyOperator<T, Space>;

 public:
  LeastSquares(const char* op, const System<T, Space>& system, const NullSpace& given,
               Buffer<std::byte, Space>& memory)
      : op_(op),
        system_(system),
        bases_(checked(given)),
        b_(work(memory, 0)),
        product_(work(memory, 1)),
        row_norms_(work(memory, 2)),
        coefficients_(work(memory, 3)) {}

  SolveResult solve(const SolveOptions& options,
                    FunctionRef<SolveResult(const System<T, Space>&, const SolveOptions&)> solve) {
    const Basis<T, Space>& left = bases_.left ? *bases_.left : bases_.right;
    const auto [right_defect, left_defect] = defects(left);
    const bool has_right = !(right_defect > most_defect), has_left = !(left_defect > most_defect);
    if (bases_.left ? !has_right || !has_left : !has_right && !has_left) {
      fail<ArgumentError>(op_, ": the vectors of the null space aren't null vectors of ",
                          has_right ? "A's adjoint" : "A");
    }
    const double inconsistency = has_left ? project_b(left) : 0;

    const auto projecting = [&](const Any& F, const Basis<T, Space>& basis) {
      return [&](typename Any::In in, View out, const Fusion<T, Space>& /*none*/) {
        F(in, out);
        basis.add_projection(-1, 1, out, coefficients_.on(out.space()));
      };
    };
    const auto multiply = projecting(system_.A, left);
    const auto precondition =
        projecting(system_.M != nullptr ? *system_.M : system_.A, bases_.right);
    const Any A{multiply}, M{precondition};
    const bool projects_A = has_left && left_defect > rounding;
    const bool projects_M = has_right && right_defect > rounding && system_.M != nullptr;
    const System<T, Space> consistent{projects_A ? A : system_.A, projects_M ? &M : system_.M,
                                      has_left ? b_ : system_.b, system_.x, nullptr};
    SolveResult result = solve(consistent, options);
    if (has_right) {
      // The projection rounds, so x is tested again. That seldom takes an iteration.
      bases_.right.add_projection(-1, 1, system_.x, coefficients_);
      const std::int64_t more = result.converged() ? options.max_iterations - result.iterations : 0;
      SolveOptions silent{options.rtol, options.atol, more, options.restart};
      silent.null_space = options.null_space;
      const SolveResult again = solve(consistent, silent);
      result.iterations += again.iterations;
      result.residual = again.residual;
      if (options.history)
        result.history.resize(static_cast<std::size_t>(result.iterations) + 1, again.residual);
      if (result.converged()) {
        result.status = again.status;
        result.message = again.message;
      }
    }
    result.inconsistency = inconsistency;
    if (result.converged() && inconsistency > std::max(options.rtol, 16.0 * epsilon<R>))
      result.message = "b lies outside the range of A, so x is the least squares solution";
    if (result.status == SolveStatus::singular && !has_left)
      result.message =
          "b is inconsistent with A, and the least squares solution needs the null vectors of A's "
          "adjoint too";
    return result;
  }

 private:
  static constexpr double most_defect = sizeof(R) == 4 ? 1e-4 : 1e-5;
  static constexpr double rounding = 16 * epsilon<R>;

  struct Defects {
    double right;
    double left;
  };

  [[nodiscard]] const NullBases<T, Space>& checked(const NullSpace& given) const {
    if (system_.ranks != nullptr)
      fail<ArgumentError>(op_, ": a distributed solve takes no null space");
    const auto* bases = dynamic_cast<const NullBases<T, Space>*>(given.bases.get());
    if (bases == nullptr)
      fail<ArgumentError>(op_, ": the null space must be made from values of x's type and space");
    check_same_device(op_, "the null space", bases->right.space(), "x", system_.x.space());
    check_same_size(op_, "a null vector", bases->right.length(), "x", system_.x.size());
    return *bases;
  }

  View work(Buffer<std::byte, Space>& memory, std::int64_t k) const {
    return work_vector(op_, memory, system_.x, k, 3, bases_.right.dimension());
  }

  /// How far the bases are from null spaces of A and of its adjoint, as probes show. Rows, or for
  /// the adjoint columns, are scaled to norm 1, so that large ones hide no others.
  Defects defects(const Basis<T, Space>& left) {
    const auto divide_by_norms = [&](View v) {
      divide_rows<T, Space>(op_, row_norms_.data(), v, v);
    };
    const auto norm = [&](View v) { return double{norms_of(system_, v).at[0]}; };
    estimate_row_norms(op_, system_, 4, b_, product_, row_norms_);

    fill_probe(op_, system_, 4, b_);
    bases_.right.add_projection(1, 0, b_, coefficients_);
    system_.A(b_, product_);
    divide_by_norms(product_);
    const double right = norm(product_) / norm(b_);

    fill_probe(op_, system_, 5, b_);
    divide_by_norms(b_);
    system_.A(b_, product_);
    const double typical = norm(product_) * std::sqrt(static_cast<double>(left.dimension()) /
                                                      static_cast<double>(b_.size()));
    left.add_projection(1, 0, product_, coefficients_);
    return {right, norm(product_) / typical};
  }

  /// Writes the consistent part of b, and returns the relative norm of the rest.
  double project_b(const Basis<T, Space>& left) {
    copy(system_.b, b_);
    for (int pass = 0; pass < 2; ++pass) left.add_projection(-1, 1, b_, coefficients_);
    waxpby(1, system_.b, -1, b_, product_);
    const auto [whole, kept, rest] = norms_of(system_, system_.b, b_, product_).at;
    if (kept <= 4 * epsilon<R> * whole && is_finite(whole)) set_zero(b_);
    return whole > 0 ? double{rest} / whole : 0;
  }

  const char* op_;
  const System<T, Space>& system_;
  const NullBases<T, Space>& bases_;
  View b_;
  View product_;
  View row_norms_;
  View coefficients_;
};

}  // namespace weft::detail
