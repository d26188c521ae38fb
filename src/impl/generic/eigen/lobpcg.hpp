// LOBPCG (Knyazev, 2001). The basis holds the constraints, a block X of Ritz vectors, their last
// steps P, and the preconditioned residuals W. An iteration is
//
//   W = M^-1 (A X - B X values),  orthonormalised against all the rest,
//   X, P = the Ritz vectors of [X P W], and their steps.
//
// A pair that has converged adds no residual, but stays in X. The block has a few guard vectors
// beyond those that are wanted, so that a cluster at its edge doesn't slow it.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

#include <weft/impl/generic/eigen/basis.hpp>
#include <weft/impl/generic/eigen/scaling.hpp>
#include <weft/impl/generic/krylov/probes.hpp>

namespace weft::detail {

namespace eigen {

template <class T, class Space>
class Lobpcg {
  using R = RealOf<T>;
  using View = DenseMatrixView<T, Space>;
  using Status = SolveStatus;
  static constexpr double eps = epsilon<R>;

 public:
  Lobpcg(const Pencil<T, Space>& pencil, View X, const EigenOptions<T, Space>& options)
      : pencil_(pencil),
        out_(X),
        options_(options),
        wanted_(X.cols()),
        block_(wanted_ + max(wanted_ / 5, 2)),
        basis_(pencil, X.space(), X.rows(), constraints_given() + 3 * block_),
        residuals_(X.space(), {X.rows(), block_}, Layout::column_major) {}

  EigenResult solve() && {
    result_.values.assign(static_cast<std::size_t>(wanted_), not_a_number<double>);
    if (!start()) return std::move(result_);
    for (;;) {
      const bool is_due = result_.iterations % refresh_interval == 0;
      std::optional<Status> verdict = is_due ? std::nullopt : judge();
      if (is_due || verdict) {
        refresh();
        verdict = judge();
      }
      if (!verdict && !goes_on()) verdict = Status::cancelled;
      if (verdict) return finish(*verdict);
      if (!iterate()) return std::move(result_);
    }
  }

 private:
  static constexpr std::int64_t refresh_interval = 16;
  // The default tolerance allows this much where rounding allows no less.
  static constexpr double lenient_rtol = 1e-3;
  // The first guard vector must get this near an eigenvector. It would then have displaced a first
  // guess that is an eigenvector, but not one of those that are wanted.
  static constexpr double guard_rtol = 1e-2;

  [[nodiscard]] std::int64_t constraints_given() const {
    return options_.constraints ? options_.constraints->cols() : 0;
  }
  [[nodiscard]] View X() { return basis_.S(first_, block_); }

  bool fail_with(Status status, const char* message) {
    result_.status = status;
    result_.message = message;
    result_.residuals = result_.values;
    return false;
  }

  bool extend(std::int64_t count) {
    basis_.extend(count);
    if (basis_.flaw() == Flaw::not_finite) return fail_not_finite();
    return basis_.flaw() == Flaw::none || fail_on_mass();
  }
  bool fail_not_finite() {
    return fail_with(Status::not_finite, "an Inf or NaN was in the input, or arose");
  }
  bool fail_on_mass() {
    return fail_with(Status::breakdown, "B isn't Hermitian and positive definite");
  }

  /// Fills the basis with the constraints and the guess, and the rest of the block with probes.
  bool start() {
    scaling_ = scaling_of(pencil_, out_.space(), out_.rows());
    if (scaling_.least_mass < 0 || (scaling_.least_mass == 0 && options_.largest))
      return fail_on_mass();
    if (options_.constraints) copy(*options_.constraints, basis_.S(0, constraints_given()));
    if (!extend(constraints_given())) return false;
    first_ = basis_.size();
    const std::int64_t pairs = global_size(ranks_, out_.rows()) - first_;
    if (wanted_ > pairs) {
      fail<DimensionError>(op, ": X has ", wanted_, " columns, but there are only ", pairs,
                           " eigenpairs");
    }
    block_ = min(block_, pairs);
    copy(out_, basis_.S(first_, wanted_));
    if (!extend(wanted_)) return false;
    for (int round = 0, number = 0; basis_.size() < first_ + block_; ++round) {
      if (round == 4) return fail_on_mass();
      const std::int64_t missing = first_ + block_ - basis_.size();
      for (std::int64_t j = 0; j < missing; ++j) {
        const auto probe = residuals_.view().slice(all, 0),
                   column = basis_.S(basis_.size(), missing).slice(all, j);
        // M smooths a probe, and takes it out of rows that a penalty holds.
        const bool smooths = pencil_.M != nullptr && round == 0;
        fill_probe<T, Space>(op, first_index(ranks_), number++, smooths ? probe : column);
        smooths ? (*pencil_.M)(probe, column) : weigh(column, column);
      }
      if (!extend(missing)) return false;
    }
    return is_symmetric() && project();
  }

  /// Tests A on two probes.
  bool is_symmetric() {
    const View probes = basis_.S(basis_.size(), 2), products = basis_.AS(basis_.size(), 2);
    for (const int j : {0, 1}) {
      fill_probe<T, Space>(op, first_index(ranks_), j, probes.slice(all, j));
      pencil_.A(probes.slice(all, j), products.slice(all, j));
    }
    return is_hermitian(products_of(ranks_, probes, products)) ||
           fail_with(Status::breakdown, Real<T> ? "A isn't symmetric" : "A is not Hermitian");
  }

  /// out = D^-1/2 in
  void weigh(VectorView<T, Space> in, VectorView<T, Space> out) const {
    scaling_.weights.empty() ? copy(in, out) : multiply(scaling_.weights, in, out);
  }

  /// The norms of the weighed columns. It uses the basis's spare columns.
  [[nodiscard]] Vector<R, Serial> weighed_norms(View block) {
    if (scaling_.weights.empty()) return norms_of_columns(ranks_, block);
    const View spare = basis_.S(basis_.size(), block_);
    for (std::int64_t j = 0; j < block_; ++j) weigh(block.slice(all, j), spare.slice(all, j));
    return norms_of_columns(ranks_, spare);
  }

  /// With no M of the caller's, it is D.
  void precondition(VectorView<T, Space> r, VectorView<T, Space> z) const {
    if (pencil_.M != nullptr) return (*pencil_.M)(r, z);
    weigh(r, z);
    weigh(z, z);
  }

  /// Rayleigh and Ritz's step, which leaves X and P in the basis.
  bool project() {
    const std::int64_t count = basis_.size() - first_;
    auto pairs = ritz_pairs(products_of(ranks_, basis_.S(first_, count), basis_.AS(first_, count)),
                            options_.largest);
    if (!is_finite(pairs.values[0])) return fail_not_finite();
    basis_.combine(first_, next_weights<T>(pairs.vectors, block_, active_));
    values_ = std::move(pairs.values);
    return true;
  }

  /// Computes X's products and Rayleigh quotients afresh, and the rounding errors of each A x.
  void refresh() {
    basis_.refresh(first_, basis_.size() - first_);
    const Small<T> H = products_of(ranks_, X(), basis_.AS(first_, block_)),
                   G = products_of(ranks_, X(), basis_.BS(first_, block_));
    const auto spare = basis_.S(basis_.size(), 1).slice(all, 0);
    for (std::int64_t j = 0; j < block_; ++j) {
      values_[j] = div(real_part(H(j, j)), real_part(G(j, j)));
      fill_probe<T, Space>(op, first_index(ranks_), 0, spare, X().slice(all, j).data());
      pencil_.A(spare, residuals_.view().slice(all, j));
    }
    terms_ = weighed_norms(columns(residuals_.view(), 0, block_));
  }

  /// What pair j's residual is measured by. An eigenvalue that `noise` can't tell from zero takes
  /// the first one that isn't wanted, or if that is zero too, a small part of the softest
  /// unknown's.
  [[nodiscard]] double scale_of(std::int64_t j, double noise) const {
    for (const double value : {values_[j], values_[min(wanted_, block_ - 1)]}) {
      if (std::abs(value) > noise) return std::abs(value);
    }
    return 1e-6 * scaling_.least_ratio;
  }

  /// Computes the residuals, and lists the pairs that are still active. Returns how the search
  /// ends, or nothing if it goes on.
  std::optional<Status> judge() {
    const View r = columns(residuals_.view(), 0, block_), BX = basis_.BS(first_, block_);
    for (std::int64_t j = 0; j < block_; ++j)
      waxpby(1, basis_.AS(first_, block_).slice(all, j), -values_[j], BX.slice(all, j),
             r.slice(all, j));
    project_out(ranks_, basis_.S(0, first_), basis_.BS(0, first_), r);
    const auto norms = weighed_norms(r), masses = weighed_norms(BX);

    const bool is_lenient = options_.rtol == default_rtol;
    const double rtol = !is_lenient ? options_.rtol : sizeof(R) == 4 ? 1e-4 : 1e-6;
    active_.clear();
    result_.residuals.clear();
    converged_ = 0;
    bool is_settled = true;
    for (std::int64_t j = 0; j < block_; ++j) {
      const double noise = 4 * eps * terms_[j] / masses[j], residual = double{norms[j]} / masses[j];
      const double relative = residual == 0 ? 0 : residual / scale_of(j, noise);
      const bool meets = relative <= rtol, is_at_rounding = residual <= 4 * noise;
      if (!meets && !is_at_rounding) active_.push_back(j);
      if (j < wanted_) {
        result_.residuals.push_back(relative);
        converged_ += meets || (is_at_rounding && is_lenient && relative <= lenient_rtol) ? 1 : 0;
      }
      if (j <= wanted_ && !meets && !is_at_rounding)
        is_settled &= j == wanted_ && relative <= guard_rtol;
    }
    if (is_settled) return converged_ == wanted_ ? Status::converged : Status::precision_limit;
    if (result_.iterations == options_.max_iterations) return Status::iteration_limit;
    if (is_exhausted_) return converged_ == wanted_ ? Status::converged : Status::stagnated;
    return {};
  }

  [[nodiscard]] bool goes_on() const {
    const bool here = !options_.monitor || options_.monitor(result_.iterations, converged_,
                                                            std::ranges::max(result_.residuals));
    return joined(ranks_, here ? 1 : 0, Min<int>{}) == 1;
  }

  bool iterate() {
    const std::int64_t before = basis_.size(), count = std::ssize(active_);
    for (std::int64_t k = 0; k < count; ++k) {
      precondition(residuals_.view().slice(all, active_[static_cast<std::size_t>(k)]),
                   basis_.S(before, count).slice(all, k));
    }
    if (!extend(count)) return false;
    is_exhausted_ = basis_.size() == first_ + block_;
    ++result_.iterations;
    return project();
  }

  /// Writes the pairs in ascending order.
  EigenResult finish(Status status) {
    std::vector<std::int64_t> order(static_cast<std::size_t>(wanted_));
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::int64_t j) { return values_[j]; });
    const std::vector<double> residuals = result_.residuals;
    for (std::size_t k = 0; k < order.size(); ++k) {
      result_.values[k] = values_[order[k]];
      result_.residuals[k] = residuals[static_cast<std::size_t>(order[k])];
      copy(X().slice(all, order[k]), out_.slice(all, static_cast<std::int64_t>(k)));
    }
    out_.space().fence();
    result_.status = status;
    result_.message = explain(status, "", false);
    return std::move(result_);
  }

  const Pencil<T, Space>& pencil_;
  const distributed::Ranges* ranks_ = pencil_.ranks;
  View out_;
  const EigenOptions<T, Space>& options_;
  std::int64_t wanted_;
  std::int64_t block_;
  std::int64_t first_ = 0;  // the column of X's first vector, which follows the constraints
  Scaling<T, Space> scaling_{};
  Basis<T, Space> basis_;
  DenseMatrix<T, Space> residuals_;
  Vector<R, Serial> values_;
  Vector<R, Serial> terms_;  // the norm that each A x would have if no terms cancelled
  std::vector<std::int64_t> active_;
  std::int64_t converged_ = 0;
  bool is_exhausted_ = false;  // the last iteration had no direction to search
  EigenResult result_;
};

}  // namespace eigen

template <class T, class Space>
EigenResult EigenOps<T, Space>::lobpcg(const Pencil<T, Space>& pencil, DenseMatrixView<T, Space> X,
                                       const EigenOptions<T, Space>& options) {
  // Three blocks with their guards, and the constraints, must be a tall-skinny block.
  constexpr std::int64_t most_pairs = 64, most_columns = 256;
  const char* op = eigen::op;
  check_not_negative(op, "rtol", options.rtol);
  check_at_least(op, "max_iterations", options.max_iterations, 0);
  if (pencil.ranks != nullptr) {
    const auto real = [](auto value) { return static_cast<double>(value); };
    require_same(
        communicator_of(*pencil.ranks), op,
        {{"the number of X's columns", real(X.cols())},
         {"the number of constraints", real(options.constraints ? options.constraints->cols() : 0)},
         {"whether there is an M", real(pencil.M != nullptr)},
         {"largest", real(options.largest)},
         {"rtol", options.rtol},
         {"max_iterations", real(options.max_iterations)}});
  }
  if (X.cols() == 0) return {};
  if (X.cols() > most_pairs)
    fail<LimitError>(op, ": X has ", X.cols(), " columns, but the most is ", most_pairs);
  if (const auto& Y = options.constraints) {
    check_same_device(op, "the constraints", Y->space(), "X", X.space());
    check_same_size(op, "a constraint", Y->rows(), "a column of X", X.rows());
    const std::int64_t room = most_columns - 3 * (X.cols() + max(X.cols() / 5, 2));
    if (Y->cols() > room) {
      fail<LimitError>(op, ": there are ", Y->cols(), " constraints, but with ", X.cols(),
                       " pairs the most is ", room);
    }
  }
  return eigen::Lobpcg<T, Space>(pencil, X, options).solve();
}

}  // namespace weft::detail
