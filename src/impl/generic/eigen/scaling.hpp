// The diagonal D of B, which makes the search independent of the unknowns' units. Without it,
// translations in metres would hide the residual of rotations, or the reverse.
#pragma once

#include <cstdint>

#include <weft/dense/elementwise.hpp>
#include <weft/dense/reductions.hpp>
#include <weft/eigen/detail/pencil.hpp>
#include <weft/impl/generic/krylov/probes.hpp>
#include <weft/impl/generic/lambda.hpp>
#include <weft/sparse/diagonal.hpp>

namespace weft::detail::eigen {

inline constexpr const char* op = "lobpcg";

/// A matrix's diagonal. A callable has the norms of its rows instead.
template <class T, class Space>
Vector<T, Space> diagonal_of(const AnyOperator<T, Space>& F,
                             const distributed::Block<T, Space>* rows,
                             const distributed::Ranges* ranks, Space space, std::int64_t n) {
  if (rows != nullptr) {
    auto own = rows->diagonal();
    own.space().fence();
    return copy_to(space, own);
  }
  Vector<T, Space> d(space, n);
  if (F.lend_csr) {
    (*F.lend_csr)(space,
                  [&](const AnyCsr<T, Space>& A) { A.visit([&](auto csr) { diagonal(csr, d); }); });
  } else {
    Vector<T, Space> probe(space, n), product(space, n);
    estimate_row_norms<T, Space>(op, {F, nullptr, d, d, ranks}, 8, probe, product, d);
  }
  return d;
}

template <class T, class Space>
struct Scaling {
  Vector<T, Space> weights;  // D^-1/2, or with no B empty
  double least_mass;         // of D's entries
  double least_ratio;        // of A's diagonal to D, among those that aren't zero
};

template <class T, class Space>
Scaling<T, Space> scaling_of(const Pencil<T, Space>& pencil, Space space, std::int64_t n) {
  using R = RealOf<T>;
  Scaling<T, Space> found{Vector<T, Space>(space), 1, 0};
  Vector<R, Space> parts(space, n, uninitialized);
  if (pencil.B != nullptr) {
    found.weights = diagonal_of(*pencil.B, pencil.rows_of_B, pencil.ranks, space, n);
    const T* d = found.weights.data();
    assign(op, parts.view(), WEFT_LAMBDA(std::int64_t i) { return real_part(d[i]); });
    const auto [least, most] = weft::minmax(parts);
    found.least_mass = joined(pencil.ranks, least, Min<R>{});
    // An unknown with no mass is weighed as the heaviest is.
    const R heaviest = joined(pencil.ranks, most, Max<R>{});
    assign(
        op, found.weights.view(), WEFT_LAMBDA(std::int64_t i) {
          return T(div(R{1}, root(real_part(d[i]) > 0 ? real_part(d[i]) : heaviest)));
        });
  }
  const auto stiffness = diagonal_of(pencil.A, pencil.rows_of_A, pencil.ranks, space, n);
  const T *a = stiffness.data(), *w = pencil.B != nullptr ? found.weights.data() : nullptr;
  assign(
      op, parts.view(), WEFT_LAMBDA(std::int64_t i) {
        const R ratio = mul(modulus(a[i]), w != nullptr ? squared_modulus(w[i]) : R{1});
        return ratio > 0 ? ratio : infinity<R>;
      });
  const R ratio = joined(pencil.ranks, weft::min(parts), Min<R>{});
  found.least_ratio = is_finite(ratio) ? ratio : 0;
  return found;
}

}  // namespace weft::detail::eigen
