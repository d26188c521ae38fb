// One step from a level to the next. It keeps the aggregates and the patterns, so that new values
// can take the same step.
//
// For a Hermitian A, the restriction R is the adjoint of P. For any other, R' is smoothed by A' as
// P is by A, so that it leans downwind where P leans upwind (Sala and Tuminaro, 2008).
#pragma once

#include <cstdint>
#include <optional>
#include <utility>

#include <weft/dense/elementwise.hpp>
#include <weft/impl/generic/multigrid/prolongator.hpp>
#include <weft/sparse/transpose.hpp>

namespace weft::detail::multigrid {

/// The values of a step.
template <class T, class Space>
struct Transfer {
  Vector<T, Space> prolongator;
  Vector<T, Space> restriction;
  Vector<T, Space> coarse;  // R A P
};

/// A level, and what has been found out about it.
template <class T, class Space>
struct Fine {
  AnyCsr<T, Space> A;
  const Weights<T, Space>& weights;
  const T* adjoint;  // on A's pattern, or null if A is Hermitian
};

template <class T, class Space>
class Coarsening {
  using Products = SpgemmOps<T, Space>;

 public:
  /// Takes the first step from `fine`, and replaces `modes` with the next level's. Gives nothing if
  /// no node has a strong link.
  static std::optional<std::pair<Coarsening, Transfer<T, Space>>> make(const Fine<T, Space>& fine,
                                                                       Modes<T, Space>& modes,
                                                                       double threshold,
                                                                       bool smooths) {
    const AnyCsr<T, Space>& A = fine.A;
    const std::uint8_t* is_left_out = fine.weights.is_left_out.data();
    if constexpr (Real<T>) {
      if (fine.adjoint == nullptr && modes.data() == nullptr)
        return make(fine, modes, A, rate_links(A, is_left_out, threshold), smooths);
    }
    // A temporary, so that it is freed before the products need their memory.
    const auto couplings = [&] {
      return real_couplings(A, fine.adjoint, fine.weights, modes.data(), modes.count,
                            modes.block_size);
    };
    if (modes.block_size == 1) {
      const auto strengths = rate_links<Space>({A, couplings().data()}, is_left_out, threshold);
      return make(fine, modes, A, strengths, smooths);
    }
    const auto sums = block_sums<Space>({A, couplings().data()}, modes.block_size, limit());
    const Vector<std::uint8_t, Space> none_left_out(A.space, sums.pattern.rows);
    return make(fine, modes, sums.pattern.view(),
                rate_links(sums.view(), none_left_out.data(), threshold), smooths);
  }

  /// The same step for new values.
  [[nodiscard]] Transfer<T, Space> repeat(const Fine<T, Space>& fine) const {
    const Space space = fine.A.space;
    Transfer<T, Space> made{
        smoothed(fine, false), {space, origins_.size(), uninitialized}, Vector<T, Space>(space)};
    gather_by_origins(
        op, origins_.view(),
        fine.adjoint != nullptr ? smoothed(fine, true).data() : made.prolongator.data(),
        made.restriction.view());
    if constexpr (ComplexValue<T>) conjugate(made.restriction, made.restriction);
    const auto AP =
        Products::refill(op, fine.A, {P(), made.prolongator.data()}, AP_.view(), limit());
    made.coarse = Products::refill(op, {R(), made.restriction.data()}, {AP_.view(), AP.data()},
                                   coarse(), limit());
    return made;
  }

  [[nodiscard]] AnyPattern<Space> P() const { return prolongator_.P.view(); }
  [[nodiscard]] AnyPattern<Space> R() const { return R_.view(); }
  [[nodiscard]] AnyPattern<Space> coarse() const { return coarse_.view(); }

  [[nodiscard]] std::int64_t bytes() const {
    return bytes_of(modes_.values) + bytes_of(inverses_) + bytes_of(prolongator_.P) +
           bytes_of(prolongator_.slots) + bytes_of(prolongator_.own_slots) + bytes_of(R_) +
           bytes_of(origins_) + bytes_of(AP_) + bytes_of(coarse_);
  }

 private:
  static EntryLimit limit() {
    return entry_limit<CsrMatrix<T, Space>>().intermediate("a coarse level");
  }

  Coarsening(Space space, Modes<T, Space> modes)
      : modes_(std::move(modes)),
        inverses_(space),
        prolongator_{nothing(space), Vector<std::uint8_t, Space>(space),
                     Vector<std::uint8_t, Space>(space)},
        R_(nothing(space)),
        origins_(space),
        AP_(nothing(space)),
        coarse_(nothing(space)) {}

  static OwnedPattern<Space> nothing(Space space) {
    return {0, 0, IndexArray(space), IndexArray(space)};
  }

  static std::optional<std::pair<Coarsening, Transfer<T, Space>>> make(
      const Fine<T, Space>& fine, Modes<T, Space>& modes, const AnyPattern<Space>& couplings,
      const Vector<Strength, Space>& strengths, bool smooths) {
    const Space space = couplings.space;
    auto aggregates = aggregate(couplings, strengths.data());
    const std::int32_t block = modes.block_size, count = modes.count;
    if (aggregates.count == 0 || aggregates.count * count > highest<std::int32_t>)
      return std::nullopt;
    Coarsening step(space, std::move(modes));
    const auto of_row = aggregates_of_rows(aggregates, block, fine.weights.is_left_out.data());
    modes = {Vector<T, Space>(space), count, count};
    if (step.modes_.data() != nullptr) {
      auto factors = factorise_modes(step.modes_, of_row, aggregates.count);
      modes.values = std::move(factors.upper);
      step.inverses_ = std::move(factors.inverse);
    }
    // On a graph that is no mesh, smoothing may fill the coarse matrix in. Plain aggregation can't.
    for (step.smooths_ = smooths;; step.smooths_ = false) {
      step.prolongator_ =
          prolongator_pattern<Space>(fine.A, couplings, step.smooths_ ? strengths.data() : nullptr,
                                     aggregates, of_row.data(), block, count);
      if (auto made = step.multiply(fine)) return std::pair{std::move(step), std::move(*made)};
    }
  }

  /// Finds the patterns that follow from P's, with their values, unless they outgrow A.
  std::optional<Transfer<T, Space>> multiply(const Fine<T, Space>& fine) {
    const Space space = fine.A.space;
    // A mesh's coarse matrix is smaller than A, and A P a few times as large, with up to two modes
    // for each unknown of a node. More modes widen both the rows and the columns.
    const std::int64_t widening = div_up(modes_.count, 2 * modes_.block_size);
    const std::int64_t most = 2 * widening * widening * fine.A.entries() + (1 << 16);
    const auto bound = [&](int times) { return smooths_ ? times * most : highest<std::int64_t>; };
    Transfer<T, Space> made{smoothed(fine, false), Vector<T, Space>(space),
                            Vector<T, Space>(space)};
    made.restriction = transpose_into_R(fine.adjoint != nullptr ? smoothed(fine, true).data()
                                                                : made.prolongator.data());
    auto AP =
        Products::multiply_within(op, fine.A, {P(), made.prolongator.data()}, limit(), bound(3));
    if (!AP) return std::nullopt;
    auto RAP = Products::multiply_within(op, {R(), made.restriction.data()}, AP->view(), limit(),
                                         bound(1));
    if (!RAP) return std::nullopt;
    AP_ = std::move(AP->pattern);
    coarse_ = std::move(RAP->pattern);
    made.coarse = std::move(RAP->values);
    return made;
  }

  /// Makes R's pattern, and returns the adjoint of these values on P's.
  Vector<T, Space> transpose_into_R(const T* values) {
    return AnyCsr<T, Space>(P(), values).visit([&]<class View>(View csr) {
      Vector<typename View::offset_type, Space> origins(csr.space()), offsets(csr.space());
      Vector<typename View::index_type, Space> columns(csr.space());
      Vector<T, Space> adjoint(csr.space());
      TransposeOpsFor<View>::transpose(csr, true, &origins)
          .release(Unchecked{}, offsets, columns, adjoint);
      origins_ = std::move(origins);
      R_ = {csr.cols(), csr.rows(), std::move(offsets), std::move(columns)};
      return adjoint;
    });
  }

  [[nodiscard]] Vector<T, Space> smoothed(const Fine<T, Space>& fine, bool by_adjoint) const {
    // A little over the classical 4/3, since the weights overestimate the largest eigenvalue.
    const double omega = smooths_ ? 1.5 : 0;
    const auto by = [&](const AnyCsr<T, Space>& A, const Vector<T, Space>& weights) {
      return prolongator_values(A, weights.data(), omega, modes_, inverses_.data(), prolongator_);
    };
    if (!by_adjoint) return by(fine.A, fine.weights.prolongator);
    return by({fine.A, fine.adjoint},
              adjoint_weights(fine.A, fine.adjoint, fine.weights.prolongator.data()));
  }

  Modes<T, Space> modes_;
  Vector<T, Space> inverses_;
  bool smooths_ = true;
  ProlongatorPattern<Space> prolongator_;
  OwnedPattern<Space> R_;
  IndexArray<Space> origins_;  // of R's entries in P
  OwnedPattern<Space> AP_;
  OwnedPattern<Space> coarse_;
};

}  // namespace weft::detail::multigrid
