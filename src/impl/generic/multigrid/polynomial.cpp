#include <weft/impl/generic/multigrid/polynomial.hpp>

#include <cstddef>
#include <cstdint>
#include <vector>

#include <weft/impl/generic/precond/spectrum.hpp>

namespace weft::detail::multigrid {

std::vector<double> smoothing_polynomial(std::int64_t sweeps, bool has_real_spectrum) {
  // With convection, the eigenvalues fill the disc from 0 to 1, which this step maps into the unit
  // disc. The 1-norm is twice the diagonal there, so it is Jacobi with a damping of 0.8.
  constexpr ChebyshevStep damped{0, 1.6};
  ChebyshevSteps chebyshev(1, 4 * static_cast<double>(sweeps));
  // The iterates from x = 0, as polynomials that multiply b.
  std::vector<double> before(static_cast<std::size_t>(sweeps)), now = before;
  for (std::int64_t sweep = 0; sweep < sweeps; ++sweep) {
    const auto [momentum, step] = has_real_spectrum ? chebyshev.next() : damped;
    for (std::size_t k = 0; k < now.size(); ++k)
      before[k] = now[k] + momentum * (now[k] - before[k]) + step * (k == 0 ? 1 : -now[k - 1]);
    before.swap(now);
  }
  return now;
}

}  // namespace weft::detail::multigrid
