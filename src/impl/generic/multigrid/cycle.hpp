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
#include <weft/impl/generic/multigrid/levels.hpp>
#include <weft/impl/generic/multigrid/polynomial.hpp>
#include <weft/sparse/detail/erased_csr.hpp>
#include <weft/tuned/tuned_matrix.hpp>

namespace weft::detail::multigrid {

/// The values of diag(left) A diag(right)^-1, as `V`. Either may be null for the identity.
template <class V, class T, class Space>
Vector<V, Space> scaled_values(const AnyCsr<T, Space>& matrix, const T* left, const T* right) {
  const Rows<T> A(matrix);
  return tabulate_entries<V>(
      matrix, WEFT_LAMBDA(std::int64_t i, std::int64_t k) {
        const T value = left != nullptr ? mul(left[i], A.values[k]) : A.values[k];
        if (right == nullptr) return static_cast<V>(value);
        const T divisor = right[A.columns[k]];
        return divisor != T{} ? static_cast<V>(div(value, divisor)) : V{};
      });
}

/// A cycle in the precision of `V`.
template <class V, class Space>
class Cycle {
  using T = Double<V>;
  using R = RealOf<V>;
  using View = VectorView<V, Space>;

 public:
  /// What a cycle leaves: the result is x + factor r.
  struct Result {
    const V* x;
    const V* r;
    R factor;
  };

  /// Takes new values, and frees them as it goes. The first call lays the levels out.
  void load(const AnyCsr<T, Space>& finest, const std::vector<Coarsening<T, Space>>& steps,
            LevelValues<T, Space>& values, std::int64_t sweeps);

  /// The finest level's right-hand side, W r.
  [[nodiscard]] V* input() { return levels_.front().b.data(); }
  Result run(Space space);

  [[nodiscard]] std::vector<MultigridDescription::Level> describe() const;

 private:
  struct Level {
    Level(Space space, std::int64_t rows, std::int64_t spares)
        : b(space, rows), x(space, rows), r(space, rows), spare(space, spares * rows) {}

    TunedMatrix<V, Space> A;  // W A, or on the last level perhaps its inverse
    TunedMatrix<V, Space> P;
    TunedMatrix<V, Space> R;
    Vector<V, Space> b, x, r, spare;
    std::int64_t entries = 0;
  };

  static void store(TunedMatrix<V, Space>& tuned, const AnyCsr<T, Space>& A, const T* left,
                    const T* right);

  /// y = alpha A x + beta z
  static void multiply(const TunedMatrix<V, Space>& A, R alpha, View x, R beta, View z, View y) {
    multiply_into(A, Spmv<V, Space>{{V{alpha}}, x, {V{beta}}, z, y});
  }

  void add_polynomial(Level& level, View r, R beta, View z, View y) const;
  void descend(std::size_t number, Space space);
  [[nodiscard]] bool is_inverted(std::size_t number) const {
    return has_inverse_ && number + 1 == levels_.size();
  }

  std::vector<Level> levels_;
  bool has_inverse_ = false;
  std::vector<R> q_;  // the smoother's coefficients
  std::unique_ptr<CapturedGraph> graph_;
};

template <class V, class Space>
void Cycle<V, Space>::store(TunedMatrix<V, Space>& tuned, const AnyCsr<T, Space>& A, const T* left,
                            const T* right) {
  // Enough to be worth slicing, and too few to be worth timing launches.
  constexpr TuneOptions options{.expected_products = 100};
  const auto values = scaled_values<V>(A, left, right);
  const AnyCsr<V, Space> scaled(A, values.data());
  if (tuned.rows() == 0) {
    tuned = TunedMatrix<V, Space>(Unchecked{}, scaled, options, Choice::best);
  } else {
    tuned.update_values(ErasedCsr<V, Space>{scaled});
  }
}

template <class V, class Space>
void Cycle<V, Space>::load(const AnyCsr<T, Space>& finest,
                           const std::vector<Coarsening<T, Space>>& steps,
                           LevelValues<T, Space>& values, std::int64_t sweeps) {
  const Space space = finest.space;
  graph_.reset();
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
    level.entries = A.entries();
    const T* weights = values.weights[number].data();
    if (number == steps.size() && values.inverse) {
      store(level.A, {full_pattern(space, A.rows).view(), values.inverse->data()}, nullptr,
            nullptr);
      break;
    }
    if (number < steps.size()) {
      Transfer<T, Space>& transfer = values.transfers[number];
      store(
          level.P,
          {steps[number].P(), std::exchange(transfer.prolongator, Vector<T, Space>(space)).data()},
          nullptr, nullptr);
      store(
          level.R,
          {steps[number].R(), std::exchange(transfer.restriction, Vector<T, Space>(space)).data()},
          values.weights[number + 1].data(), weights);
    }
    store(level.A, A, weights, nullptr);
  }
}

/// y = (q(A) - q(0)) r + beta z
template <class V, class Space>
void Cycle<V, Space>::add_polynomial(Level& level, View r, R beta, View z, View y) const {
  View inner = r;
  R alpha = q_.back();
  for (std::size_t k = q_.size() - 2; k > 0; --k) {
    const View next = level.spare.view()
                          .slice(static_cast<std::int64_t>(k - 1) * r.size(), r.size())
                          .on(r.space());
    multiply(level.A, std::exchange(alpha, R{1}), inner, q_[k], r, next);
    inner = next;
  }
  multiply(level.A, alpha, inner, beta, z, y);
}

/// Leaves the last term of the smoother, q(0) r, for the caller to add.
template <class V, class Space>
void Cycle<V, Space>::descend(std::size_t number, Space space) {
  Level& level = levels_[number];
  const View b = level.b.view().on(space), x = level.x.view().on(space),
             r = level.r.view().on(space);
  if (is_inverted(number)) return multiply(level.A, 1, b, 0, x, x);

  q_.size() > 1 ? add_polynomial(level, b, q_[0], b, x) : axpby(q_[0], b, 0, x);  // x = q(A) b
  if (number + 1 < levels_.size()) {
    Level& next = levels_[number + 1];
    const View coarse_b = next.b.view().on(space), coarse_x = next.x.view().on(space);
    multiply(level.A, -1, x, 1, b, r);  // r = b - A x
    multiply(level.R, 1, r, 0, coarse_b, coarse_b);
    descend(number + 1, space);
    if (!is_inverted(number + 1)) axpy(q_[0], next.r, coarse_x);
    multiply(level.P, 1, coarse_x, 1, x, x);  // x += P x_c
  }
  multiply(level.A, -1, x, 1, b, r);                     // r = b - A x
  if (q_.size() > 1) add_polynomial(level, r, 1, x, x);  // x += q(A) r
}

template <class V, class Space>
auto Cycle<V, Space>::run(Space space) -> Result {
  MultigridKernels<Space>::repeat(space, graph_, [&](Space on) { descend(0, on); });
  return {levels_.front().x.data(), levels_.front().r.data(), is_inverted(0) ? 0 : q_[0]};
}

template <class V, class Space>
std::vector<MultigridDescription::Level> Cycle<V, Space>::describe() const {
  std::vector<MultigridDescription::Level> described;
  for (const Level& level : levels_) {
    described.push_back({level.b.size(), level.entries, level.P.entries(),
                         level.A.describe().bytes + level.P.describe().bytes +
                             level.R.describe().bytes + 3 * bytes_of(level.b) +
                             bytes_of(level.spare)});
  }
  return described;
}

}  // namespace weft::detail::multigrid
