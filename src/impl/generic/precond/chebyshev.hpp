// Chebyshev's iteration in its three-term form (Golub and Varga, 1961):
//
//   x_k+1 = x_k + momentum (x_k - x_k-1) + step D^-1 (b - A x_k).
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include <weft/dense/elementwise.hpp>
#include <weft/dense/reductions.hpp>
#include <weft/detail/arithmetic.hpp>
#include <weft/detail/hash.hpp>
#include <weft/distributed/detail/sums.hpp>
#include <weft/impl/generic/lambda.hpp>
#include <weft/impl/generic/precond/spectrum.hpp>
#include <weft/precond/chebyshev.hpp>
#include <weft/primitives/backend.hpp>

namespace weft::detail {

/// Values from -1 to 1 that look random, and are a hash of the global index.
template <class T, class Space>
void fill_pseudorandom(const char* op, std::int64_t first, VectorView<T, Space> x) {
  assign(
      op, x, WEFT_LAMBDA(std::int64_t i) {
        const std::uint64_t word = hash(first + i + 1);
        const auto whole = static_cast<RealOf<T>>(static_cast<int>(word >> 40) - (1 << 23));
        return T(mul(whole, RealOf<T>{0x1p-23}));
      });
}

/// Estimates the largest eigenvalue of D^-1 A by a few steps of conjugate gradients, whose
/// coefficients give the Lanczos tridiagonal matrix.
template <class T, class Space>
double ChebyshevOps<T, Space>::bound(const char* op, Multiply multiply,
                                     const distributed::Ranges* ranks,
                                     const Vector<T, Space>& inverse,
                                     const ChebyshevOptions& options) {
  using R = RealOf<T>;
  // Twenty steps come within a few percent, and always from below.
  constexpr std::size_t steps = 20;
  constexpr double margin = 1.1;
  if (options.largest_eigenvalue > 0) return options.largest_eigenvalue;
  const Space space = inverse.space();
  const std::int64_t n = inverse.size();
  if (global_size(ranks, n) == 0) return 1;

  Vector<T, Space> r(space, n, uninitialized), q(space, n, uninitialized), p(space, n);
  fill_pseudorandom(op, first_index(ranks), r.view());
  const auto real_dot = [&](const Vector<T, Space>& x, const Vector<T, Space>& y) {
    return real_part(distributed::dot<T, Space>(ranks, x, y));
  };
  std::vector<CgStep> taken;
  R first_rho = 0;
  for (R last_rho = 0; taken.size() < steps;) {
    weft::multiply(inverse, r, q);
    const R rho = real_dot(r, q);
    if (taken.empty()) first_rho = rho;
    if (!(div(rho, first_rho) > mul(epsilon<R>, epsilon<R>))) break;
    const R beta = taken.empty() ? 0 : div(rho, last_rho);
    axpby(1, q, beta, p);
    multiply(p, q);
    const R alpha = div(rho, real_dot(p, q));
    if (!(alpha > 0 && is_finite(alpha))) break;
    axpy(-alpha, q, r);
    taken.push_back({alpha, beta});
    last_rho = rho;
  }
  if (taken.empty()) {
    fail<ArgumentError>(op, ": A isn't Hermitian and definite, or holds an Inf or NaN; try Ilu0");
  }
  return mul(margin, largest_ritz_value(taken));
}

/// Writes the iterate after `now`. Without `has_before`, the one before that is zero.
template <class T, class Space>
void chebyshev_step(const char* op, ChebyshevStep factors, VectorView<const T, Space> b,
                    const T* inverse, const T* product, VectorView<const T, Space> before,
                    bool has_before, VectorView<const T, Space> now, VectorView<T, Space> next) {
  const auto momentum = static_cast<RealOf<T>>(factors.momentum);
  const auto step = static_cast<RealOf<T>>(factors.step);
  assign(
      op, next, WEFT_LAMBDA(std::int64_t i) {
        const T x = now[i], last = before[i];
        const T correction = mul(step, mul(inverse[i], sub(b[i], product[i])));
        return add(x, add(mul(momentum, has_before ? sub(x, last) : x), correction));
      });
}

template <class T, class Space>
void ChebyshevOps<T, Space>::sweep(const char* op, ChebyshevState<T, Space>& state,
                                   Multiply multiply, VectorView<const T, Space> b,
                                   VectorView<T, Space> x, bool from_zero) {
  const auto product = state.product.view().on(x.space());
  const T* inverse = state.inverse.data();
  ChebyshevSteps steps(state.largest, state.options.ratio);
  // Iterate k + 1 overwrites iterate k - 1, except that the last one goes to x.
  VectorView<T, Space> before = x, now = state.other.view().on(x.space());
  const ChebyshevStep first = steps.next();
  if (from_zero) {
    if (state.options.degree % 2 == 0) std::swap(before, now);
    JacobiOps<T, Space>::correct(op, static_cast<RealOf<T>>(first.step), inverse, b, 0, now);
  } else {
    multiply(x, product);
    chebyshev_step<T, Space>(op, {0, first.step}, b, inverse, product.data(), x, true, x,
                             state.options.degree == 0 ? x : now);
  }
  for (std::int64_t k = 1; k <= state.options.degree; ++k) {
    const bool has_before = k > 1 || !from_zero;
    multiply(now, product);
    chebyshev_step<T, Space>(op, steps.next(), b, inverse, product.data(),
                             has_before ? before : now, has_before, now,
                             k == state.options.degree ? x : before);
    std::swap(before, now);
  }
}

}  // namespace weft::detail
