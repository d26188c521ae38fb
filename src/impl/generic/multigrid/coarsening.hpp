// One step from a level to the next. It keeps the aggregates and the patterns, so that new values
// can take the same step.
//
// For a Hermitian A, the restriction R is the adjoint of P. For any other, R' is smoothed by A' as
// P is by A, so that it leans downwind where P leans upwind (Sala and Tuminaro, 2008).
//
// A rank makes its rows of P, A P, R and R A P. Each takes the other ranks' rows of the right
// factor, so every entry is added up by one rank, as in one process.
#pragma once

#include <cstdint>
#include <optional>
#include <utility>

#include <weft/dense/elementwise.hpp>
#include <weft/impl/generic/multigrid/gathering.hpp>
#include <weft/impl/generic/multigrid/prolongator.hpp>
#include <weft/sparse/spgemm.hpp>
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
  const Overlap<Space>& unknowns;
  const Weights<T, Space>& weights;
  const T* adjoint;  // on A's pattern, or null if A is Hermitian
};

template <class T, class Space>
class Coarsening {
  using Products = SpgemmOps<T, Space>;
  using Made = std::optional<std::pair<Coarsening, Transfer<T, Space>>>;

 public:
  /// Takes the first step from `fine`, and replaces this rank's rows of `modes` with the next
  /// level's. Gives nothing if no node has a strong link.
  static Made make(const Fine<T, Space>& fine, Modes<T, Space>& modes, double threshold,
                   const MultigridOptions& options) {
    const AnyCsr<T, Space>& A = fine.A;
    const Overlap<Space> nodes = fine.unknowns.nodes(modes.block_size);
    if (!modes.is_constant)
      modes.values = fine.unknowns.extended(std::move(modes.values), modes.count);
    const auto along = [&](const AnyPattern<Space>& links,
                           const Vector<Strength, Space>& strengths) {
      return make(fine, modes, links, strengths.data(), aggregate(links, nodes, strengths.data()),
                  options);
    };
    const std::uint8_t* is_left_out = fine.weights.is_left_out.data();
    if constexpr (Real<T>) {
      if (fine.adjoint == nullptr && modes.is_constant)
        return along(A, rate_links(A, nodes, is_left_out, threshold));
    }
    const TurnedEntries<T> entries(A, fine.adjoint, fine.weights);
    if (modes.block_size == 1) {
      // The couplings are freed before the products need their memory.
      const auto strengths = rate_links<Space>(
          {A, scalar_couplings<T, Space>(A, entries, modes.data(), modes.count).data()}, nodes,
          is_left_out, threshold);
      return along(A, strengths);
    }
    const auto sums = node_couplings<T, Space>(A, entries, modes.block_size);
    const Vector<std::uint8_t, Space> none_left_out(A.space, sums.pattern.rows);
    return along(sums.pattern.view(),
                 rate_links(sums.view(), nodes, none_left_out.data(), threshold));
  }

  /// The same step for new values.
  [[nodiscard]] Transfer<T, Space> repeat(const Fine<T, Space>& fine) const {
    const Space space = fine.A.space;
    Transfer<T, Space> made{smoothed(fine, false), Vector<T, Space>(space),
                            Vector<T, Space>(space)};
    made.restriction = with_left_basis(
        fine, made, [&](const AnyCsr<T, Space>& left) { return restriction_of(left); });
    auto AP = Products::refill(op, own_rows(fine), P_for_A_(with(P(), made.prolongator)).csr,
                               AP_.view(), limit());
    made.coarse = Products::refill(op, with(R(), made.restriction),
                                   rows_for_R(AP_, std::move(AP)).csr, RAP_.view(), limit());
    return made;
  }

  // This rank's rows.
  [[nodiscard]] AnyPattern<Space> P() const {
    return distributed::own_rows(prolongator_.P.view(), own_);
  }
  [[nodiscard]] AnyPattern<Space> R() const { return R_.view(); }
  [[nodiscard]] AnyPattern<Space> coarse() const {
    return trimmed_ ? trimmed_->view() : RAP_.view();
  }
  // Their columns.
  [[nodiscard]] const Numbering* columns_of_P() const { return reached_ ? &*reached_ : nullptr; }
  [[nodiscard]] const Overlap<Space>& sources() const { return sources_; }
  [[nodiscard]] const Overlap<Space>& coarse_unknowns() const { return coarse_unknowns_; }

  [[nodiscard]] std::int64_t bytes() const {
    return bytes_of(modes_.values) + bytes_of(inverses_) + bytes_of(prolongator_.P) +
           bytes_of(prolongator_.slots) + bytes_of(prolongator_.own_slots) + bytes_of(R_) +
           bytes_of(origins_) + bytes_of(AP_) + bytes_of(RAP_) +
           (trimmed_ ? bytes_of(*trimmed_) : 0) + P_for_A_.bytes() + P_for_R_.bytes() +
           AP_for_R_.bytes();
  }

 private:
  static EntryLimit limit() {
    return entry_limit<CsrMatrix<T, Space>>().intermediate("a coarse level");
  }
  static OwnedPattern<Space> nothing(Space space) {
    return {0, 0, IndexArray(space), IndexArray(space)};
  }
  static AnyCsr<T, Space> with(const AnyPattern<Space>& pattern, const Vector<T, Space>& values) {
    return {pattern, values.data()};
  }
  static AnyCsr<T, Space> own_rows(const Fine<T, Space>& fine) {
    return distributed::own_rows(fine.A, fine.unknowns.own());
  }

  Coarsening(Space space, Slice own, Modes<T, Space> modes)
      : own_(own),
        modes_(std::move(modes)),
        inverses_(space),
        prolongator_{nothing(space), Vector<std::uint8_t, Space>(space),
                     Vector<std::uint8_t, Space>(space)},
        R_(nothing(space)),
        origins_(space),
        AP_(nothing(space)),
        RAP_(nothing(space)) {}

  static Made make(const Fine<T, Space>& fine, Modes<T, Space>& modes,
                   const AnyPattern<Space>& couplings, const Strength* strengths,
                   Aggregates<Space> aggregates, const MultigridOptions& options) {
    const Space space = couplings.space;
    const std::int32_t block = modes.block_size, count = modes.count;
    if (aggregates.count == 0 ||
        (!aggregates.ranges && aggregates.count * count > highest<std::int32_t>))
      return std::nullopt;
    Coarsening step(space, fine.unknowns.own(), std::move(modes));
    modes = {Vector<T, Space>(space), count, count, step.modes_.is_constant};
    const std::optional<Numbering> reached = gather(aggregates, count, options.coarsest_rows);
    if (reached) step.reached_ = reached->unknowns(count);
    const auto of_row = aggregates_of_rows(aggregates, block, fine.weights.is_left_out.data());

    // On a graph that is no mesh, smoothing may fill the coarse matrix in. Plain aggregation can't.
    for (step.smooths_ = options.smooth_prolongator;; step.smooths_ = false) {
      step.prolongator_ =
          prolongator_pattern<Space>(fine.A, couplings, step.smooths_ ? strengths : nullptr,
                                     aggregates, of_row.data(), block, count);
      step.sources_ = step.reached_ ? OverlapOps<Space>::rows_reaching(
                                          step.P(), *fine.unknowns.ranks(), *step.reached_)
                                    : fine.unknowns;
      if (!modes.is_constant) {
        auto factors = factorise_modes(
            step.modes_, of_row, fine.unknowns, step.sources_,
            reached ? Overlap<Space>(space, *reached) : Overlap<Space>(aggregates.count));
        modes.values = std::move(factors.upper);
        step.inverses_ = std::move(factors.inverse);
      }
      if (auto made = step.multiply(fine)) return std::pair{std::move(step), std::move(*made)};
    }
  }

  /// Finds the patterns that follow from P's, with their values, unless they outgrow A.
  std::optional<Transfer<T, Space>> multiply(const Fine<T, Space>& fine) {
    const Space space = fine.A.space;
    const auto total = [&](std::int64_t own) {
      return joined(fine.unknowns.ranks(), own, Sum<std::int64_t>{});
    };
    // A mesh's coarse matrix is smaller than A, and A P a few times as large, with up to two modes
    // for each unknown of a node. More modes widen both the rows and the columns.
    const std::int64_t widening = div_up(modes_.count, 2 * modes_.block_size);
    const std::int64_t most = 2 * widening * widening * total(fine.A.entries()) + (1 << 16);
    const auto product = [&](const AnyCsr<T, Space>& left, const AnyCsr<T, Space>& right,
                             int times) {
      const std::int64_t bound = smooths_ ? times * most : highest<std::int64_t>;
      auto result = Products::multiply_within(op, left, right, limit(), bound);
      if (total(result ? result->values.size() : bound + 1) > bound) result.reset();
      return result;
    };
    Transfer<T, Space> made{smoothed(fine, false), Vector<T, Space>(space),
                            Vector<T, Space>(space)};
    P_for_R_ = {P(), columns_of_P(), sources_};
    made.restriction = with_left_basis(
        fine, made, [&](const AnyCsr<T, Space>& left) { return transpose_into_R(left); });
    P_for_A_ = {P(), columns_of_P(), fine.unknowns};
    auto AP = product(own_rows(fine), P_for_A_(with(P(), made.prolongator)).csr, 3);
    if (!AP) return std::nullopt;
    AP_for_R_ = {AP->pattern.view(), P_for_A_.columns(), sources_};
    auto RAP =
        product(with(R(), made.restriction), rows_for_R(AP->pattern, std::move(AP->values)).csr, 1);
    if (!RAP) return std::nullopt;
    AP_ = std::move(AP->pattern);
    RAP_ = std::move(RAP->pattern);
    made.coarse = std::move(RAP->values);

    coarse_unknowns_ = Overlap<Space>(RAP_.rows);
    if (const Numbering* columns = AP_for_R_.columns()) {
      coarse_unknowns_ = {space, OverlapOps<Space>::trim(RAP_.view(), *columns)};
      trimmed_ = OverlapOps<Space>::renumber(RAP_.view(), *columns, *coarse_unknowns_.numbering());
    }
    return made;
  }

  /// A P, with a row for each of the sources.
  [[nodiscard]] distributed::FetchedRows<T, Space> rows_for_R(const OwnedPattern<Space>& AP,
                                                              Vector<T, Space> values) const {
    const AnyCsr<T, Space> own = with(AP.view(), values);
    return AP_for_R_(own, std::move(values));
  }

  /// Returns `use(R')`, with a row for each of the sources.
  template <class Use>
  [[nodiscard]] Vector<T, Space> with_left_basis(const Fine<T, Space>& fine,
                                                 const Transfer<T, Space>& made,
                                                 const Use& use) const {
    if (fine.adjoint == nullptr) return use(P_for_R_(with(P(), made.prolongator)).csr);
    return use(P_for_R_(with(P(), smoothed(fine, true))).csr);
  }

  /// Makes R's pattern, and returns its values.
  Vector<T, Space> transpose_into_R(const AnyCsr<T, Space>& left) {
    auto values = left.visit([&]<class View>(View csr) {
      Vector<typename View::offset_type, Space> origins(csr.space()), offsets(csr.space());
      Vector<typename View::index_type, Space> columns(csr.space());
      Vector<T, Space> adjoint(csr.space());
      TransposeOpsFor<View>::transpose(csr, true, &origins)
          .release(Unchecked{}, offsets, columns, adjoint);
      origins_ = std::move(origins);
      R_ = {csr.cols(), csr.rows(), std::move(offsets), std::move(columns)};
      return adjoint;
    });
    if (!reached_) return values;
    auto own = OverlapOps<Space>::slice_rows(R(), origins_.view(), P_for_R_.columns()->own());
    R_ = std::move(own.pattern);
    origins_ = std::move(own.origins);
    return restriction_of(left);
  }

  [[nodiscard]] Vector<T, Space> restriction_of(const AnyCsr<T, Space>& left) const {
    Vector<T, Space> values(left.space, origins_.size(), uninitialized);
    gather_by_origins(op, origins_.view(), left.values, values.view());
    if constexpr (ComplexValue<T>) conjugate(values, values);
    return values;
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

  Slice own_;  // of the fine unknowns
  Modes<T, Space> modes_;
  Vector<T, Space> inverses_;
  bool smooths_ = true;
  ProlongatorPattern<Space> prolongator_;
  OwnedPattern<Space> R_;
  IndexArray<Space> origins_;  // of R's entries in its adjoint
  OwnedPattern<Space> AP_;
  OwnedPattern<Space> RAP_;
  Overlap<Space> sources_{0};  // the fine unknowns that reach this rank's coarse ones
  Overlap<Space> coarse_unknowns_{0};

  // The rest are empty for one process.
  std::optional<Numbering> reached_;            // the coarse unknowns in P's rows
  std::optional<OwnedPattern<Space>> trimmed_;  // R A P, with the columns of `coarse_unknowns_`
  GhostRows<Space> P_for_A_, P_for_R_, AP_for_R_;
};

}  // namespace weft::detail::multigrid
