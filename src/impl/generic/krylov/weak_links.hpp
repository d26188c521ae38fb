// Where a coefficient jumps, a stiff region may hang on weak links, as a conductor does in an
// insulator. Shifting all of it changes only the terms of those links. So its residual must be
// small beside them, however small it is beside its own rows.
#pragma once

#include <cstdint>

#include <weft/impl/generic/krylov/probes.hpp>

namespace weft::detail {

/// The residual of the rows that can shift, with its rounding errors, over the terms that the weak
/// links make of x. Both are 0 if A has no such links.
struct HiddenError {
  double at_typical_links = 0;
  double at_weakest_links = 0;
};

/// `norms` are those of A's rows, and `small_row` is near the least of them. Takes three products,
/// and waits.
template <class T, class Space>
HiddenError weak_link_error(const char* op, const System<T, Space>& system, const T* r,
                            const T* norms, RealOf<T> small_row, VectorView<T, Space> in,
                            VectorView<T, Space> out) {
  using R = RealOf<T>;
  constexpr R least_jump = 16;
  const auto x = system.x;
  const R eps = epsilon<R>;

  // A row can shift if it nearly cancels on a constant, which a penalty or Dirichlet row doesn't.
  fill(in, T{1});
  system.A(in, out);
  assign(
      op, in, WEFT_LAMBDA(std::int64_t i) {
        return mul(R{4}, modulus(out[i])) < real_part(norms[i]) ? div(norms[i], small_row) : T{};
      });
  // What it doesn't cancel, such as the mass of a time step, holds it in place beside the links.
  assign(
      op, out, WEFT_LAMBDA(std::int64_t i) {
        const R noise = mul(eps, real_part(norms[i]));
        const R hold = max(sub(modulus(out[i]), mul(R{4}, noise)), R{0});
        const R own = add(modulus(r[i]), mul(noise, modulus(x[i])));
        return in[i] != T{} ? T(div(own, add(R{1}, div(hold, small_row)))) : T{};
      });
  const auto [residual, norm_x] = norms_of(system, out, x).at;

  // The weak side of a jump has a much larger row beside it.
  system.A(in, out);
  assign(
      op, in, WEFT_LAMBDA(std::int64_t i) {
        const R own = real_part(in[i]), beside = div(modulus(out[i]), real_part(norms[i]));
        return own > 0 && beside > mul(least_jump, own) ? div(T{1}, norms[i]) : T{};
      });
  const VectorView<const T, Space> row_norms(Unchecked{}, in.space(), norms, in.size(), 1);
  multiply(row_norms, in, out);
  const auto [inverse_norms, sqrt_count] = norms_of(system, in, out).at;
  if (sqrt_count == 0 || residual == 0) return {};
  multiply(row_norms, out, out);
  const double typical_link = double{norms_of(system, out).at[0]} / sqrt_count;

  // A link is weak from both ends. Where the larger row is merely scaled up, it isn't.
  system.A(in, out);
  if (!(norms_of(system, out).at[0] <= least_jump / 4 * sqrt_count)) return {};
  const double relative = double{residual} / norm_x;
  return {relative / typical_link, relative * (double{inverse_norms} / sqrt_count)};
}

}  // namespace weft::detail
