// The strength of the links between nodes. A link is strong for a node if it is near that node's
// strongest, and mutual if it is strong for both. Aggregates grow along mutual links alone, so they
// end where a coefficient jumps. The prolongator follows all strong links, so the weak side of a
// jump still follows the stiff side.
#pragma once

#include <cstdint>
#include <utility>

#include <weft/impl/generic/multigrid/weights.hpp>
#include <weft/sparse/spgemm.hpp>

namespace weft::detail::multigrid {

/// A link's strength over that of its row's strongest, in 127 steps. It is 0 for a weak link.
struct Strength {
  std::uint8_t bits;

  WEFT_HOST_DEVICE static Strength of(double share, bool is_mutual) {
    return {static_cast<std::uint8_t>((1 + static_cast<int>(mul(126.0, share))) |
                                      (is_mutual ? 128 : 0))};
  }
  [[nodiscard]] WEFT_HOST_DEVICE bool is_strong() const { return bits != 0; }
  [[nodiscard]] WEFT_HOST_DEVICE bool is_mutual() const { return bits >= 128; }
};

/// Rates the entries of a real matrix between nodes. Only those whose sign is opposite to the
/// diagonal's are links, and none reaches a node that is left out.
template <class Space>
Vector<Strength, Space> rate_links(const AnyCsr<double, Space>& couplings,
                                   const std::uint8_t* is_left_out, double threshold) {
  const Rows<double> C(couplings);
  // The entry of each row's strongest link, or 0.
  const auto strongest = tabulate<double>(
      couplings.space, couplings.rows, WEFT_LAMBDA(std::int64_t i) {
        double least = 0, most = 0, diagonal = 0;
        for (const std::int64_t k : C.row(i)) {
          const std::int32_t j = C.columns[k];
          const double entry = j != i && is_left_out[j] == 0 ? C.values[k] : 0;
          diagonal = j == i ? C.values[k] : diagonal;
          least = min(least, entry);
          most = max(most, entry);
        }
        return is_left_out[i] != 0 ? 0 : diagonal > 0 ? least : most;
      });
  const double* top = strongest.data();
  return tabulate_entries<Strength>(
      couplings, WEFT_LAMBDA(std::int64_t i, std::int64_t k) {
        const std::int32_t j = C.columns[k];
        const double entry = C.values[k], share = top[i] != 0 ? div(entry, top[i]) : 0;
        if (j == i || !(share > 0 && share >= threshold) || is_left_out[j] != 0) return Strength{};
        return Strength::of(share,
                            top[j] != 0 && modulus(entry) >= mul(threshold, modulus(top[j])));
      });
}

/// The real couplings of a scalar problem: the Hermitian part of B' A B, for B = diag(mode), with
/// each row turned to have a positive diagonal. `adjoint` and `modes` may be null.
template <class T, class Space>
Vector<double, Space> scalar_couplings(const AnyCsr<T, Space>& matrix, const T* adjoint,
                                       const T* weights, const T* modes, std::int64_t mode_count) {
  const Rows<T> A(matrix);
  return tabulate_entries<double>(
      matrix, WEFT_LAMBDA(std::int64_t i, std::int64_t k) {
        const T phase = weights[i] != T{} ? div(weights[i], modulus(weights[i])) : T{};
        T entry = mul(phase, A.values[k]);
        if (adjoint != nullptr) entry = add(entry, mul(conjugated(phase), adjoint[k]));
        if (modes == nullptr) return real_part(entry);
        return real_conj_mul(modes[i * mode_count], mul(entry, modes[A.columns[k] * mode_count]));
      });
}

/// The couplings of a system: the sum of the moduli of each block, negated off the diagonal. Rows
/// and columns that are left out don't count.
template <class T, class Space>
OwnedCsr<double, Space> block_couplings(const AnyCsr<T, Space>& matrix, std::int32_t block,
                                        const std::uint8_t* is_left_out, EntryLimit limit) {
  const Space space = matrix.space;
  const std::int64_t n = matrix.rows, nodes = n / block;
  const Rows<T> A(matrix);
  const auto moduli = tabulate_entries<double>(
      matrix, WEFT_LAMBDA(std::int64_t i, std::int64_t k) {
        const std::int32_t j = A.columns[k];
        const double size = is_left_out[i] == 0 && is_left_out[j] == 0 ? modulus(A.values[k]) : 0;
        return static_cast<std::int32_t>(i) / block == j / block ? size : -size;
      });
  // E' |A| E, where E copies a node's value to its unknowns.
  OwnedPattern<Space> spread(space, n, nodes, n), gather(space, nodes, n, n);
  const WritableIndices spread_offsets = spread.offsets.out(),
                        gather_offsets = gather.offsets.out();
  std::int32_t *node_of = writable_columns(spread), *unknowns = writable_columns(gather);
  each_row(
      space, n + 1, WEFT_LAMBDA(std::int64_t i) {
        spread_offsets.set(i, i);
        if (i <= nodes) gather_offsets.set(i, i * block);
        if (i == n) return;
        unknowns[i] = static_cast<std::int32_t>(i);
        node_of[i] = unknowns[i] / block;
      });
  Vector<double, Space> ones(space, n, uninitialized);
  fill(ones, 1.0);
  return SpgemmOps<double, Space>::multiply_three(op, {gather.view(), ones.data()},
                                                  {matrix, moduli.data()},
                                                  {spread.view(), ones.data()}, limit);
}

}  // namespace weft::detail::multigrid
