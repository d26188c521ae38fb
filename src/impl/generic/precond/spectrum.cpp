#include <weft/impl/generic/precond/spectrum.hpp>

#include <cmath>
#include <cstddef>

#include <weft/precond/chebyshev.hpp>

namespace weft::detail {
namespace {

/// Whether `bound` is above every eigenvalue of the Lanczos matrix T. It is if all the pivots of
/// bound * I - T are positive.
bool is_upper_bound(double bound, std::span<const CgStep> steps) {
  double pivot = bound - 1 / steps[0].alpha;
  for (std::size_t k = 1; k < steps.size() && pivot > 0; ++k) {
    const double carried = steps[k].beta / steps[k - 1].alpha;
    pivot = bound - (1 / steps[k].alpha + carried) - carried / steps[k - 1].alpha / pivot;
  }
  return pivot > 0;
}

}  // namespace

double largest_ritz_value(std::span<const CgStep> steps) {
  double low = 1 / steps[0].alpha;
  double high = 2 * low;
  while (std::isfinite(high) && !is_upper_bound(high, steps)) {
    low = high;
    high *= 2;
  }
  for (int halving = 0; halving < 30; ++halving) {
    const double middle = (low + high) / 2;
    (is_upper_bound(middle, steps) ? high : low) = middle;
  }
  return high;
}

ChebyshevSteps::ChebyshevSteps(double largest, double ratio)
    : centre_((largest + largest / ratio) / 2), radius_(largest - centre_) {}

ChebyshevStep ChebyshevSteps::next() {
  const double last = rho_;
  rho_ = last == 0 ? radius_ / centre_ : 1 / (2 * centre_ / radius_ - last);
  return {rho_ * last, last == 0 ? 1 / centre_ : 2 * rho_ / radius_};
}

void check_options(const char* op, const ChebyshevOptions& options) {
  check_at_least(op, "degree", options.degree, 0);
  check_not_negative(op, "largest_eigenvalue", options.largest_eigenvalue);
  if (!(options.ratio > 1 && std::isfinite(options.ratio))) {
    fail<ArgumentError>(op, ": ratio is ", options.ratio, ", but must be finite and above 1");
  }
}

}  // namespace weft::detail
