// The values of all levels, in double precision. The Galerkin products cancel nearly all digits of
// a smooth mode, so they can't be taken in single.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include <weft/impl/generic/multigrid/coarsening.hpp>
#include <weft/impl/generic/multigrid/coarsest.hpp>

namespace weft::detail::multigrid {

template <class T, class Space>
struct LevelValues {
  std::vector<Vector<T, Space>> weights;      // of each level, on its overlap
  std::vector<Transfer<T, Space>> transfers;  // from each level but the last
  std::optional<Vector<T, Space>> inverse;    // of the last level, if that is small
  bool is_hermitian = true;
  double condition = 1;
};

/// |R| times the magnitudes of the fine rows.
template <class T, class Space>
Vector<double, Space> restrict_magnitudes(const AnyCsr<T, Space>& restriction, const double* fine) {
  Vector<double, Space> coarse(restriction.space, restriction.rows, uninitialized);
  const Rows<T> R(restriction);
  Backend<Space>::reduce_segments(
      op, restriction.space,
      AnySegments{restriction.rows, restriction.entries(), 0, restriction.offsets}, Sum<double>{},
      WEFT_LAMBDA(std::int64_t k) { return mul(modulus(R.values[k]), fine[R.columns[k]]); },
      WriteTo{coarse.data()});
  return coarse;
}

/// The steps between the levels, which the first values choose and later ones repeat.
template <class T, class Space>
class Levels {
 public:
  /// `noise` is that of `Magnitudes`.
  Levels(const Overlap<Space>& finest, const MultigridOptions& options, double noise)
      : finest_(finest), options_(options), noise_(noise) {}

  // A and `given` have this rank's rows.

  [[nodiscard]] LevelValues<T, Space> build(const AnyCsr<T, Space>& A,
                                            const DenseMatrix<T, Space>& given);
  [[nodiscard]] LevelValues<T, Space> repeat(const AnyCsr<T, Space>& A) const;

  [[nodiscard]] const std::vector<Coarsening<T, Space>>& steps() const { return steps_; }
  [[nodiscard]] const Overlap<Space>& unknowns(std::size_t level) const {
    return level == 0 ? finest_ : steps_[level - 1].coarse_unknowns();
  }
  [[nodiscard]] std::int64_t block_size() const { return block_size_; }

 private:
  using Step =
      FunctionRef<std::optional<Transfer<T, Space>>(std::size_t level, const Fine<T, Space>&)>;

  /// `step` gives the next level's values, or nothing if there is no next level.
  [[nodiscard]] LevelValues<T, Space> descend(AnyCsr<T, Space> own, Step step) const;

  Overlap<Space> finest_;
  MultigridOptions options_;
  double noise_;
  std::int64_t block_size_ = 1;
  std::vector<Coarsening<T, Space>> steps_;
};

template <class T, class Space>
LevelValues<T, Space> Levels<T, Space>::descend(AnyCsr<T, Space> own, Step step) const {
  LevelValues<T, Space> values;
  Magnitudes<Space> magnitudes{Vector<double, Space>(own.space), noise_};
  for (std::size_t level = 0;; ++level) {
    const Overlap<Space> rows = unknowns(level);
    const distributed::Padded<T, Space> square(own, rows.numbering());
    const AnyCsr<T, Space>& A = square.csr;
    auto weights = weigh_rows(A, rows, magnitudes);
    if (level == 0) {
      check_weights(A, rows, weights.summary);
      values.is_hermitian = is_hermitian(A, rows, weights);
    }
    if (values.is_hermitian && weights.summary.most_over_diagonal > 16)
      weights = balanced(A, rows, magnitudes, weights);
    values.condition = max(values.condition, weights.summary.most_cancellation);

    std::optional<Transfer<T, Space>> transfer;
    if (rows.global_size() <= options_.coarsest_rows) {  // which one rank holds
      auto inverse = invert(A, weights.smoother.data(), magnitudes);
      values.inverse = std::move(inverse.values);
      values.condition =
          max(values.condition, div(1.0, joined(rows.ranks(), inverse.least_pivot, Min<double>{})));
    } else if (static_cast<std::int64_t>(level) + 1 < options_.max_levels) {
      const auto adjoint =
          values.is_hermitian ? Vector<T, Space>(A.space) : adjoint_values(A, rows);
      transfer = step(level, {A, rows, weights, values.is_hermitian ? nullptr : adjoint.data()});
    }
    values.weights.push_back(std::move(weights.smoother));
    if (!transfer) return values;

    const Transfer<T, Space>& made = values.transfers.emplace_back(std::move(*transfer));
    const Coarsening<T, Space>& taken = steps_[level];
    magnitudes.of_rows = taken.coarse_unknowns().extended(restrict_magnitudes<T, Space>(
        {taken.R(), made.restriction.data()}, taken.sources().from(rows, magnitudes.of_rows).data));
    own = {taken.coarse(), made.coarse.data()};
  }
}

template <class T, class Space>
LevelValues<T, Space> Levels<T, Space>::build(const AnyCsr<T, Space>& A,
                                              const DenseMatrix<T, Space>& given) {
  auto modes = finest_modes(given, finest_.ranks(), options_);
  block_size_ = modes.block_size;
  return descend(
      A, [&](std::size_t level, const Fine<T, Space>& fine) -> std::optional<Transfer<T, Space>> {
        // A system's aggregates must be large, to have more unknowns than modes. A coarse row has
        // many small entries, which would make its aggregate too large.
        const double given_threshold = options_.strength_threshold;
        const double threshold = level > 0         ? min(add(given_threshold, 0.1), 1.0)
                                 : block_size_ > 1 ? given_threshold / 2
                                                   : given_threshold;
        auto made = Coarsening<T, Space>::make(fine, modes, threshold, options_);
        if (!made) return std::nullopt;
        steps_.push_back(std::move(made->first));
        return std::move(made->second);
      });
}

template <class T, class Space>
LevelValues<T, Space> Levels<T, Space>::repeat(const AnyCsr<T, Space>& A) const {
  return descend(A, [&](std::size_t level, const Fine<T, Space>& fine) {
    return level < steps_.size() ? std::optional(steps_[level].repeat(fine)) : std::nullopt;
  });
}

}  // namespace weft::detail::multigrid
