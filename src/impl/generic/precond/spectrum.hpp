// The host's arithmetic for Chebyshev's iteration.
#pragma once

#include <span>

namespace weft::detail {

/// p = z + beta p, and then x += alpha p.
struct CgStep {
  double alpha;
  double beta;
};

/// The largest eigenvalue of the Lanczos matrix of these steps.
[[nodiscard]] double largest_ritz_value(std::span<const CgStep> steps);

struct ChebyshevStep {
  double momentum;
  double step;
};

/// The factors that damp the eigenvalues from `largest / ratio` to `largest`, step after step.
class ChebyshevSteps {
 public:
  ChebyshevSteps(double largest, double ratio);
  ChebyshevStep next();

 private:
  double centre_;
  double radius_;
  double rho_ = 0;
};

}  // namespace weft::detail
