// The V-cycle. Each level stores W A, whose rows are scaled by their Jacobi weights, and its
// right-hand side is scaled alike. That has two uses. Every number is near 1 or has the units of x,
// so single precision holds it whatever the scale of A's rows. And the smoother is a plain
// polynomial q(W A), whose every step by Horner's rule is a product with its vector update fused
// in.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include <weft/impl/generic/multigrid/kernels.hpp>
#include <weft/impl/generic/multigrid/level_matrix.hpp>
#include <weft/impl/generic/multigrid/levels.hpp>
#include <weft/impl/generic/multigrid/polynomial.hpp>

namespace weft::detail::multigrid {

/// A cycle in the precision of `V`.
template <class V, class Space>
class Cycle {
  using T = Double<V>;
  using Factor = RealOf<V>;
  using View = VectorView<V, Space>;

 public:
  /// What a cycle leaves: the result is x + factor r.
  struct Result {
    const V* x;
    const V* r;
    Factor factor;
  };

  /// Takes new values, and frees them as it goes. The first call lays the levels out.
  void load(const AnyCsr<T, Space>& finest, const Levels<T, Space>& plan,
            LevelValues<T, Space>& values, std::int64_t sweeps);

  /// The finest level's right-hand side, W r.
  [[nodiscard]] V* input() { return levels_.front().b.data(); }
  /// On `width` interleaved vectors. On several ranks that is 1, and it runs just after a round.
  Result run(Space space, std::int64_t width = 1);
  /// Makes room for that many.
  void widen(std::int64_t width);

  [[nodiscard]] std::vector<MultigridDescription::Level> describe() const;

 private:
  struct Level {
    Level(Space space, std::int64_t size, std::int64_t spares)
        : rows(size), b(space, rows), x(space, rows), r(space, rows), spare(space, spares * rows) {}

    std::int64_t rows;
    LevelMatrix<V, Space> A;  // W A, or on the last level perhaps its inverse
    LevelMatrix<V, Space> P;
    LevelMatrix<V, Space> R;
    Vector<V, Space> b, x, r, spare;
    MultigridDescription::Level totals{};  // over all ranks
  };

  void add_polynomial(Level& level, View r, Factor beta, View z, View y) const;
  void descend(std::size_t number, Space space, std::int64_t width);
  [[nodiscard]] bool is_inverted(std::size_t number) const {
    return has_inverse_ && number + 1 == levels_.size();
  }

  std::vector<Level> levels_;
  bool has_inverse_ = false;
  std::vector<Factor> q_;  // the smoother's coefficients
  std::unique_ptr<CapturedGraph> graph_;
  const distributed::Communicator* comm_ = nullptr;
  distributed::ExchangeSequence exchanges_;
};

template <class V, class Space>
void Cycle<V, Space>::load(const AnyCsr<T, Space>& finest, const Levels<T, Space>& plan,
                           LevelValues<T, Space>& values, std::int64_t sweeps) {
  // Counts of products that are worth slicing a matrix for, and also timing its launches.
  constexpr std::int64_t sliced = 100, timed = 1000;
  const Space space = finest.space;
  const auto& steps = plan.steps();
  const Ranges* ranks = plan.unknowns(0).ranks();
  const auto total = [&](std::int64_t own) { return joined(ranks, own, Sum<std::int64_t>{}); };
  const auto own_weights = [&](std::size_t number) {
    return values.weights[number].data() + plan.unknowns(number).own().first;
  };
  graph_.reset();
  comm_ = ranks != nullptr ? &communicator_of(*ranks) : nullptr;
  exchanges_ = {};
  has_inverse_ = values.inverse.has_value();
  const auto coefficients = smoothing_polynomial(sweeps, values.is_hermitian);
  q_.assign(coefficients.begin(), coefficients.end());
  for (std::size_t number = 0; number <= steps.size(); ++number) {
    const AnyCsr<T, Space> A = number == 0
                                   ? finest
                                   : AnyCsr<T, Space>(steps[number - 1].coarse(),
                                                      values.transfers[number - 1].coarse.data());
    if (number == levels_.size()) levels_.emplace_back(space, A.rows, max(sweeps - 2, 0));
    Level& level = levels_[number];
    const Overlap<Space>& unknowns = plan.unknowns(number);
    level.totals = {unknowns.global_size(), total(A.entries()), 0, 0};
    const bool is_last = number == steps.size();
    if (is_last && values.inverse)
      return level.A.store({full_pattern(space, A.rows).view(), values.inverse->data()}, nullptr,
                           0);
    if (!is_last) {
      const Coarsening<T, Space>& step = steps[number];
      auto& [prolongator, restriction, coarse] = values.transfers[number];
      level.totals.prolongator_entries = total(prolongator.size());
      level.P.store({step.P(), std::exchange(prolongator, Vector<T, Space>(space)).data()},
                    step.columns_of_P(), sliced);
      level.R.store({step.R(), std::exchange(restriction, Vector<T, Space>(space)).data()},
                    step.sources().numbering(), sliced, own_weights(number + 1),
                    step.sources().from(unknowns, values.weights[number]).data);
    }
    level.A.store(A, unknowns.numbering(), number == 0 ? timed : sliced, own_weights(number));
  }
}

/// y = (q(A) - q(0)) r + beta z
template <class V, class Space>
void Cycle<V, Space>::add_polynomial(Level& level, View r, Factor beta, View z, View y) const {
  View inner = r;
  Factor alpha = q_.back();
  for (std::size_t k = q_.size() - 2; k > 0; --k) {
    const View next = level.spare.view()
                          .slice(static_cast<std::int64_t>(k - 1) * r.size(), r.size())
                          .on(r.space());
    level.A.multiply(std::exchange(alpha, Factor{1}), inner, q_[k], r, next);
    inner = next;
  }
  level.A.multiply(alpha, inner, beta, z, y);
}

/// Leaves the last term of the smoother, q(0) r, for the caller to add.
template <class V, class Space>
void Cycle<V, Space>::descend(std::size_t number, Space space, std::int64_t width) {
  const auto used = [&](Level& of, Vector<V, Space>& vector) {
    return vector.view().slice(0, of.rows * width).on(space);
  };
  Level& level = levels_[number];
  const View b = used(level, level.b), x = used(level, level.x), r = used(level, level.r);
  if (is_inverted(number)) return level.A.multiply(1, b, 0, x, x);

  q_.size() > 1 ? add_polynomial(level, b, q_[0], b, x) : axpby(q_[0], b, 0, x);  // x = q(A) b
  if (number + 1 < levels_.size()) {
    Level& next = levels_[number + 1];
    const View coarse_b = used(next, next.b), coarse_x = used(next, next.x);
    level.A.multiply(-1, x, 1, b, r);  // r = b - A x
    level.R.multiply(1, r, 0, coarse_b, coarse_b);
    descend(number + 1, space, width);
    if (!is_inverted(number + 1)) axpy(q_[0], used(next, next.r), coarse_x);
    level.P.multiply(1, coarse_x, 1, x, x);  // x += P x_c
  }
  level.A.multiply(-1, x, 1, b, r);                      // r = b - A x
  if (q_.size() > 1) add_polynomial(level, r, 1, x, x);  // x += q(A) r
}

template <class V, class Space>
void Cycle<V, Space>::widen(std::int64_t width) {
  for (Level& level : levels_) {
    if (level.b.size() >= level.rows * width) continue;
    graph_.reset();
    const Space space = level.b.space();
    level.spare = {space, max<std::int64_t>(std::ssize(q_) - 2, 0) * level.rows * width};
    for (auto* vector : {&level.x, &level.r, &level.b}) *vector = {space, level.rows * width};
  }
}

template <class V, class Space>
auto Cycle<V, Space>::run(Space space, std::int64_t width) -> Result {
  if (comm_ != nullptr) {
    comm_->run(exchanges_, [&] { descend(0, space, 1); });
  } else if (width > 1) {
    descend(0, space, width);
  } else {
    MultigridKernels<Space>::repeat(space, graph_, [&](Space on) { descend(0, on, 1); });
  }
  return {levels_.front().x.data(), levels_.front().r.data(), is_inverted(0) ? 0 : q_[0]};
}

template <class V, class Space>
std::vector<MultigridDescription::Level> Cycle<V, Space>::describe() const {
  std::vector<MultigridDescription::Level> described;
  described.reserve(levels_.size());
  for (const Level& level : levels_) {
    described.emplace_back(level.totals).bytes = level.A.bytes() + level.P.bytes() +
                                                 level.R.bytes() + 3 * bytes_of(level.b) +
                                                 bytes_of(level.spare);
  }
  return described;
}

}  // namespace weft::detail::multigrid
