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
  /// Orders links by their share, and puts the mutual ones first if asked to.
  [[nodiscard]] WEFT_HOST_DEVICE std::uint32_t rank(bool prefers_mutual) const {
    return prefers_mutual ? bits : bits % 128U;
  }
};

/// Rates the entries of a real matrix between nodes. Only those whose sign is opposite to the
/// diagonal's are links, and none reaches a node that is left out.
///
/// An entry with the diagonal's sign cancels links. In a stretched brick it has half the size of
/// the strongest, and the diagonal links that it cancels a quarter. So it raises its row's
/// threshold.
template <class Space>
Vector<Strength, Space> rate_links(const AnyCsr<double, Space>& couplings,
                                   const Overlap<Space>& nodes, const std::uint8_t* is_left_out,
                                   double threshold) {
  const Rows<double> C(couplings);
  Vector<double, Space> strongest(couplings.space, couplings.rows, uninitialized);
  double* top = strongest.data();  // the entry of each row's strongest link, or 0
  auto cutoffs = tabulate<double>(
      couplings.space, couplings.rows, WEFT_LAMBDA(std::int64_t i) {
        double least = 0, most = 0, diagonal = 0;
        for (const std::int64_t k : C.row(i)) {
          const std::int32_t j = C.columns[k];
          const double entry = j != i && is_left_out[j] == 0 ? C.values[k] : 0;
          diagonal = j == i ? C.values[k] : diagonal;
          least = min(least, entry);
          most = max(most, entry);
        }
        top[i] = is_left_out[i] != 0 ? 0 : diagonal > 0 ? least : most;
        const double size = modulus(top[i]), cancelling = diagonal > 0 ? most : -least;
        return size == 0 ? highest<double>
                         : max(mul(threshold, size), min(mul(0.7, cancelling), mul(0.5, size)));
      });
  nodes.refresh(cutoffs);
  const double* cutoff = cutoffs.data();
  return tabulate_entries<Strength>(
      couplings, WEFT_LAMBDA(std::int64_t i, std::int64_t k) {
        const std::int32_t j = C.columns[k];
        const double size = top[i] < 0 ? -C.values[k] : C.values[k];
        if (j == i || !(size > 0 && size >= cutoff[i]) || is_left_out[j] != 0) return Strength{};
        return Strength::of(div(size, modulus(top[i])), size >= cutoff[j]);
      });
}

/// A's entries as real couplings: with A made Hermitian, and each row turned to a positive
/// diagonal. In a scalar problem the first mode weighs them. In a system, an entry between unknowns
/// of different kinds has no meaningful sign, and always counts as a link. `adjoint` may be null.
template <class T, class Space>
Vector<double, Space> real_couplings(const AnyCsr<T, Space>& matrix, const T* adjoint,
                                     const Weights<T, Space>& weights, const T* modes,
                                     std::int32_t mode_count, std::int32_t block) {
  const Rows<T> A(matrix);
  const T* weight = weights.smoother.data();
  const std::uint8_t* is_left_out = weights.is_left_out.data();
  return tabulate_entries<double>(
      matrix, WEFT_LAMBDA(std::int64_t i, std::int64_t k) {
        const std::int32_t j = A.columns[k];
        if (is_left_out[i] != 0 || is_left_out[j] != 0) return 0.0;
        T phase = real_part(weight[i]) < 0 ? T{-1} : T{1};
        if (ComplexValue<T>) phase = div(weight[i], modulus(weight[i]));
        T entry = mul(phase, A.values[k]);
        if (adjoint != nullptr) entry = add(entry, mul(conjugated(phase), adjoint[k]));
        if (block > 1) {
          const auto row = static_cast<std::int32_t>(i);
          return (row - j) % block == 0     ? real_part(entry)
                 : row / block == j / block ? 0
                                            : -modulus(entry);
        }
        if (modes == nullptr) return real_part(entry);
        return real_conj_mul(modes[i * mode_count],
                             mul(entry, modes[std::int64_t{j} * mode_count]));
      });
}

/// The sum of each block of A, as E' A E, where E copies a node's value to its unknowns.
template <class Space>
OwnedCsr<double, Space> block_sums(const AnyCsr<double, Space>& A, std::int32_t block,
                                   EntryLimit limit) {
  const Space space = A.space;
  const std::int64_t n = A.rows, nodes = n / block;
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
  return SpgemmOps<double, Space>::multiply_three(op, {gather.view(), ones.data()}, A,
                                                  {spread.view(), ones.data()}, limit);
}

}  // namespace weft::detail::multigrid
