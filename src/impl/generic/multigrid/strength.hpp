// The strength of the links between nodes. A link is strong for a node if it is near that node's
// strongest, and mutual if it is strong for both. Aggregates grow along mutual links alone, so they
// end where a coefficient jumps. The prolongator follows all strong links, so the weak side of a
// jump still follows the stiff side.
#pragma once

#include <cstdint>
#include <utility>

#include <weft/impl/generic/multigrid/weights.hpp>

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

/// A's entries, with A made Hermitian, and each row turned to a positive diagonal. Those of an
/// unknown that is left out are 0.
template <class T>
struct TurnedEntries {
  /// `adjoint_values` may be null.
  template <class Space>
  TurnedEntries(const AnyCsr<T, Space>& matrix, const T* adjoint_values,
                const Weights<T, Space>& weights)
      : A(matrix),
        adjoint(adjoint_values),
        weight(weights.smoother.data()),
        is_left_out(weights.is_left_out.data()) {}

  WEFT_HOST_DEVICE T operator()(std::int64_t i, std::int64_t k) const {
    if (is_left_out[i] != 0 || is_left_out[A.columns[k]] != 0) return T{};
    T phase = real_part(weight[i]) < 0 ? T{-1} : T{1};
    if (ComplexValue<T>) phase = div(weight[i], modulus(weight[i]));
    const T entry = mul(phase, A.values[k]);
    return adjoint != nullptr ? add(entry, mul(conjugated(phase), adjoint[k])) : entry;
  }

  Rows<T> A;
  const T* adjoint;
  const T* weight;
  const std::uint8_t* is_left_out;
};

/// The couplings of a scalar problem, on A's pattern. The first mode weighs them, if there is one.
template <class T, class Space>
Vector<double, Space> scalar_couplings(const AnyPattern<Space>& pattern, TurnedEntries<T> entry,
                                       const T* modes, std::int32_t mode_count) {
  return tabulate_entries<double>(
      pattern, WEFT_LAMBDA(std::int64_t i, std::int64_t k) {
        if (modes == nullptr) return real_part(entry(i, k));
        const std::int64_t j = entry.A.columns[k];
        return real_conj_mul(modes[i * mode_count], mul(entry(i, k), modes[j * mode_count]));
      });
}

/// Merges the rows of a node, to walk its blocks from left to right.
class BlockWalk {
 public:
  WEFT_HOST_DEVICE BlockWalk(const RowPattern& A, std::int64_t node, std::int32_t size)
      : A_(A), first_row_(node * size), size_(size) {
    for (std::int32_t r = 0; r < size; ++r) cursors_[r] = A.offsets[first_row_ + r];
  }

  /// Moves on to the next block, and returns its node, or -1 after the last.
  WEFT_HOST_DEVICE std::int32_t next() {
    std::int32_t least = highest<std::int32_t>;
    for (std::int32_t r = 0; r < size_; ++r) {
      if (cursors_[r] < A_.offsets[first_row_ + r + 1]) least = min(least, A_.columns[cursors_[r]]);
    }
    if (least == highest<std::int32_t>) return -1;
    end_ = (least / size_ + 1) * size_;
    return least / size_;
  }

  /// The block's entries in one of its rows. Each row must be taken before the next block.
  WEFT_HOST_DEVICE Span take(std::int32_t r) {
    const std::int64_t first = cursors_[r], last = A_.offsets[first_row_ + r + 1];
    std::int64_t k = first;
    while (k < last && A_.columns[k] < end_) ++k;
    return {first, cursors_[r] = k};
  }

 private:
  RowPattern A_;
  std::int64_t first_row_;
  std::int32_t size_;
  std::int32_t end_ = 0;  // of the block's columns
  std::int64_t cursors_[most_block_size];
};

/// The couplings of a system's nodes, as the sum of each block. An entry between unknowns of
/// different kinds has no meaningful sign, and so always counts as a link.
template <class T, class Space>
OwnedCsr<double, Space> node_couplings(const AnyPattern<Space>& pattern, TurnedEntries<T> entry,
                                       std::int32_t block) {
  const std::int64_t nodes = pattern.rows / block;
  auto links = pattern_with_lengths(
      pattern.space, nodes, nodes, WEFT_LAMBDA(std::int64_t node) {
        std::int32_t count = 0;
        for (BlockWalk walk(entry.A, node, block); walk.next() >= 0; ++count) {
          for (std::int32_t r = 0; r < block; ++r) walk.take(r);
        }
        return count;
      });
  Vector<double, Space> sums(pattern.space, links.columns.size(), uninitialized);
  const AnyIndices offsets = links.offsets.view();
  std::int32_t* columns = writable_columns(links);
  double* out = sums.data();
  each_row(
      pattern.space, nodes, WEFT_LAMBDA(std::int64_t node) {
        BlockWalk walk(entry.A, node, block);
        for (const std::int64_t link : Span{offsets[node], offsets[node + 1]}) {
          const std::int32_t other = columns[link] = walk.next();
          double sum = 0;
          for (std::int32_t r = 0; r < block; ++r) {
            double of_row = 0;
            for (const std::int64_t k : walk.take(r)) {
              const T value = entry(node * block + r, k);
              const bool is_same_kind = entry.A.columns[k] == other * block + r;
              of_row = add(of_row, is_same_kind    ? real_part(value)
                                   : other == node ? 0
                                                   : -modulus(value));
            }
            sum = add(sum, of_row);
          }
          out[link] = sum;
        }
      });
  return {std::move(links), std::move(sums)};
}

}  // namespace weft::detail::multigrid
