// The stopping test of docs/solvers.md, on the true residual.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

#include <weft/impl/generic/krylov/examiner.hpp>
#include <weft/impl/generic/krylov/pass.hpp>
#include <weft/krylov/options.hpp>

namespace weft::detail {

template <class T, class Space>
class StoppingTest {
  static constexpr double unknown = std::numeric_limits<double>::infinity();

 public:
  StoppingTest(MethodTraits method, const SolveOptions& options, Examiner<T, Space>& examiner)
      : minimises_error_(method.needs_definite), options_(options), examiner_(examiner) {}

  /// Single precision with the default tolerance, which `default_rtol` describes.
  [[nodiscard]] bool is_lenient() const {
    return sizeof(RealOf<T>) == 4 && options_.rtol == default_rtol;
  }
  /// The first part of the test, on the norm of the unscaled residual.
  [[nodiscard]] double tolerance(ResidualNorms unscaled) const {
    return std::max(rtol_ * unscaled.b, options_.atol);
  }
  /// The tolerance once the system is equilibrated.
  [[nodiscard]] double scaled_rtol() const { return scaled_rtol_; }

  /// The other parts, which keep a few huge rows from hiding the residual of the rest.
  /// `equilibrated` is null unless the method iterates on scaled rows. If the solve must go on, it
  /// returns nothing, and sets `scaled_rtol` for the cycles that follow.
  std::optional<SolveStatus> test_scaled(ResidualNorms unscaled,
                                         const ResidualNorms* equilibrated) {
    if (unscaled.r <= options_.atol || slack_rtol(unscaled) >= 1) return SolveStatus::converged;
    const double rtol = equilibrated != nullptr ? scaled_rtol_ : slack_rtol(unscaled);
    ResidualNorms scaled =
        equilibrated != nullptr ? *equilibrated : examiner_.rough_scaled_residual();
    if (equilibrated == nullptr && !scaled.is_within(rtol)) scaled = examiner_.scaled_residual();
    const bool is_within = scaled.is_within(rtol);
    const double hidden_before = hidden_error_;
    const double reduction = is_within ? reduction_for_stiff_regions(unscaled.r) : 0;
    if (reduction == 1) return SolveStatus::converged;
    // A hidden error may still fall where the residual as a whole looks like rounding errors.
    if (!(hidden_error_ < 0.9 * hidden_before) && examiner_.is_at_rounding_level())
      return test_at_rounding();
    if (is_within) {
      scaled_rtol_ = scaled.relative() * reduction;
    } else if (equilibrated == nullptr) {
      // A near miss should cost a few more iterations, and a wide one gets the full tolerance.
      scaled_rtol_ = std::max(rtol_, rtol * (rtol / scaled.relative()));
    }
    return {};
  }

  /// The test of a residual that is down to rounding errors: `converged` or `precision_limit`.
  SolveStatus test_at_rounding() {
    return hidden_error() <= std::sqrt(rtol_) / (minimises_error_ ? 4 : 16)
               ? SolveStatus::converged
               : SolveStatus::precision_limit;
  }

  /// Whether an x that has passed may still be far off. A caller who sets a tolerance asks for a
  /// residual alone, and the x of a singular system has no one right value.
  [[nodiscard]] bool may_hide_an_error(ResidualNorms unscaled, bool is_equilibrated,
                                       bool hides_errors) const {
    if (options_.rtol != default_rtol || unscaled.r <= options_.atol || options_.null_space.bases)
      return false;
    if (hides_errors && unscaled.relative() > 1e-12) return true;
    return is_lenient() || (!minimises_error_ && (has_weak_links_ || is_equilibrated));
  }

 private:
  /// The tolerance on the row-scaled residual. It has slack, so where scaling changes the relative
  /// residual little, as in a well-scaled system, meeting the unscaled tolerance is enough.
  [[nodiscard]] double slack_rtol(ResidualNorms unscaled) const {
    const double slack = std::clamp(1 / std::sqrt(std::sqrt(rtol_)), 10.0, 100.0);
    return std::max(rtol_, slack * unscaled.relative());
  }

  /// The factor by which the residual must still fall before stiff regions can be trusted, or 1.
  double reduction_for_stiff_regions(double norm_r) {
    const double loose = std::sqrt(rtol_), tight = loose * std::sqrt(loose);
    const TermSizes terms = examiner_.term_sizes();
    if (norm_r + terms.rounding <= tight * terms.weakest) return 1;
    if (!examiner_.is_within_componentwise(norm_r, terms, loose)) return loose;
    hidden_error_ = hidden_error();
    return hidden_error_ <= tight ? 1 : std::max(loose, tight / hidden_error_ / 4);
  }

  /// CG's residual overstates its error, so it isn't held to the weakest links.
  double hidden_error() {
    const HiddenError error = examiner_.weak_link_error();
    has_weak_links_ = error.at_weakest_links > 0;
    return minimises_error_ ? error.at_typical_links : error.at_weakest_links;
  }

  bool minimises_error_;
  const SolveOptions& options_;
  Examiner<T, Space>& examiner_;
  double rtol_ = is_lenient() ? 1e-5 : options_.rtol;
  double scaled_rtol_ = rtol_;
  double hidden_error_ = unknown;  // the last that `reduction_for_stiff_regions` found
  bool has_weak_links_ = false;
};

}  // namespace weft::detail
