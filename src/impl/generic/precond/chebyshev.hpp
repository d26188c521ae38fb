// Chebyshev's iteration from zero, in its three-term form (Golub and Varga, 1961):
//
//   z_k+1 = z_k + momentum (z_k - z_k-1) + step D^-1 (r - A z_k).
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include <weft/dense/elementwise.hpp>
#include <weft/dense/reductions.hpp>
#include <weft/detail/arithmetic.hpp>
#include <weft/primitives/backend.hpp>
#include <weft/detail/hash.hpp>
#include <weft/impl/generic/precond/spectrum.hpp>
#include <weft/precond/chebyshev.hpp>
#include <weft/sparse/fused.hpp>

namespace weft::detail {

/// Values from -1 to 1 that look random, and are the same on every space.
template <class T, class Space>
void scatter_values(const char* op, VectorView<T, Space> x) {
  assign(
      op, x, WEFT_LAMBDA(std::int64_t i) {
        const std::uint64_t word = hash(i + 1);
        const auto whole = static_cast<RealOf<T>>(static_cast<int>(word >> 40) - (1 << 23));
        return T(mul(whole, RealOf<T>{0x1p-23}));
      });
}

/// The coefficients of conjugate gradients are Lanczos's, so a few of its steps find the bound.
template <class T, class Space>
double ChebyshevOps<T, Space>::bound(const char* op, const AnyCsr<T, Space>& A,
                                     const Vector<T, Space>& inverse,
                                     const ChebyshevOptions& options) {
  using R = RealOf<T>;
  // Twenty steps come within a few percent, and always from below.
  constexpr std::size_t steps = 20;
  constexpr double margin = 1.1;
  if (options.largest_eigenvalue > 0) return options.largest_eigenvalue;
  if (A.rows == 0) return 1;

  Vector<T, Space> r(A.space, A.rows, uninitialized), q(A.space, A.rows, uninitialized);
  Vector<T, Space> p(A.space, A.rows);
  scatter_values(op, r.view());
  std::vector<CgStep> taken;
  R first_rho = 0;
  for (R last_rho = 0; taken.size() < steps;) {
    multiply(inverse, r, q);
    const R rho = real_part(dot(r, q));
    if (taken.empty()) first_rho = rho;
    if (!(div(rho, first_rho) > mul(epsilon<R>, epsilon<R>))) break;
    const R beta = taken.empty() ? 0 : div(rho, last_rho);
    axpby(1, q, beta, p);
    const R alpha = div(rho, real_part(A.visit([&](auto csr) { return spmv_dot(csr, p, q); })));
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

template <class T, class Space>
void chebyshev_step(const char* op, ChebyshevStep factors, VectorView<const T, Space> r,
                    const T* inverse, const T* product, VectorView<const T, Space> now,
                    VectorView<T, Space> next, bool has_before) {
  const auto momentum = static_cast<RealOf<T>>(factors.momentum);
  const auto step = static_cast<RealOf<T>>(factors.step);
  const VectorView<const T, Space> before = has_before ? next : now;
  assign(
      op, next, WEFT_LAMBDA(std::int64_t i) {
        const T z = now[i], last = before[i];
        const T correction = mul(step, mul(inverse[i], sub(r[i], product[i])));
        return add(z, add(mul(momentum, has_before ? sub(z, last) : z), correction));
      });
}

template <class T, class Space>
void ChebyshevOps<T, Space>::apply(const char* op, ChebyshevState<T, Space>& state,
                                   VectorView<const T, Space> r, VectorView<T, Space> z) {
  const auto product = state.product.view().on(z.space());
  const T* inverse = state.inverse.data();
  // Each iterate takes the place of the one before the last, so that the final one lands in z.
  VectorView<T, Space> now = z, next = state.other.view().on(z.space());
  if (state.options.degree % 2 == 1) std::swap(now, next);

  ChebyshevSteps steps(state.largest, state.options.ratio);
  const auto first = static_cast<RealOf<T>>(steps.next().step);
  assign(op, now, WEFT_LAMBDA(std::int64_t i) { return mul(first, mul(inverse[i], r[i])); });
  for (std::int64_t k = 0; k < state.options.degree; ++k) {
    spmv(state.A, now, product);
    chebyshev_step<T, Space>(op, steps.next(), r, inverse, product.data(), now, next, k > 0);
    std::swap(now, next);
  }
}

}  // namespace weft::detail
