#pragma once

#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include <weft/distributed/detail/delivery.hpp>
#include <weft/distributed/detail/rank_matrix.hpp>
#include <weft/sparse/spmv.hpp>
#include <weft/sparse/structure.hpp>
#include <weft/sparse/triplets.hpp>

namespace weft {

struct SchwarzOptions {
  /// The layers of A's graph by which a rank's subdomain reaches beyond its own rows.
  int overlap = 1;
  /// Keeps only each rank's own part of its solution. That saves an exchange and usually
  /// iterations, but isn't symmetric, and so doesn't serve CG or MINRES.
  bool restricted = false;
};

/// Additive Schwarz: the sum over the ranks of a preconditioner for each one's overlapping
/// subdomain. It depends on the partition. Every call is collective. It keeps no reference to A, is
/// move-only, and serves one call at a time.
template <class Preconditioner>
class Schwarz {
 public:
  using value_type = typename Preconditioner::value_type;
  using space_type = typename Preconditioner::space_type;

 private:
  using T = value_type;
  using Space = space_type;

 public:
  /// The arguments follow the subdomain's matrix in the constructor of `Preconditioner`. A bad
  /// pivot is an error on all ranks, whose `row()` is global.
  template <DistributedMatrixLike Matrix, class... Arguments>
  explicit Schwarz(const Matrix& matrix, const SchwarzOptions& options = {},
                   const Arguments&... arguments)
      : range_(matrix.partition()) {
    together(&range_, [&] {
      require_same(communicator_of(range_), op,
                   {{"the overlap", static_cast<double>(options.overlap)},
                    {"restricted", options.restricted ? 1.0 : 0.0}});
      detail::check_at_least(op, "the overlap", options.overlap, 0);
      const Block& block = square_block(rank_matrix(matrix));
      Numbering unknowns = options.overlap > 0 ? block.columns : Numbering(range_, {});
      for (int layer = 1; layer < options.overlap; ++layer)
        unknowns = block.with_rows(unknowns).columns;

      auto inner = with_subdomain(block, unknowns, [&](const auto& subdomain) {
        return Preconditioner(subdomain, arguments...);
      });
      const Space space = matrix.space();
      auto halo = std::make_unique<Exchange>(space, range_, view_of(unknowns.ghosts()));
      auto returns =
          options.restricted || options.overlap == 0 ? nullptr : plan_returns(space, unknowns);
      state_ = std::make_unique<State>(State{
          block.columns, unknowns, std::move(inner), std::move(halo), std::move(returns),
          Vector<T, Space>(space, unknowns.size()), Vector<T, Space>(space, unknowns.size())});
    });
  }

  /// Takes new values on the same pattern. If it throws, the ranks with no fault have theirs.
  template <DistributedMatrixLike Matrix>
  void update_values(const Matrix& A) {
    together(&range_, [&] {
      const Block& block = square_block(rank_matrix(A));
      if (block.columns != state().columns)
        detail::fail<StructureError>(op, ": A has another pattern than at first");
      with_subdomain(block, state().unknowns,
                     [&](const auto& matrix) { state().inner.update_values(matrix); });
    });
  }

  /// z = M^-1 r, for this rank's parts. z may be r.
  void operator()(VectorView<const T, Space> r, VectorView<T, Space> z) const {
    // Each exchange follows a round that shares any error in the work before it.
    together(&range_, [&] {
      detail::check_same_size(op, "z", z.size(), "this rank's range", range_.local_size());
      detail::check_same_device(op, "r", r.space(), "z", z.space());
      state().halo->pack(r.on(z.space()));
    });
    State& s = state();
    const Slice own = s.unknowns.own();
    const auto wide_r = s.r.view().on(z.space()), wide_z = s.z.view().on(z.space());
    s.halo->post_at_once();
    together(&range_, [&] {
      detail::distributed::place_around(s.halo->finish(), own, wide_r);
      copy(r, wide_r.slice(own.first, own.count));
      s.inner(wide_r, wide_z);
      copy(wide_z.slice(own.first, own.count), z);
      if (s.returns) s.returns->halo->pack(wide_z);
    });
    if (!s.returns) return;
    s.returns->halo->post_at_once();
    spmv(1, s.returns->sums, s.returns->halo->finish(), 1, z);
  }

 private:
  using Numbering = detail::distributed::Numbering;
  using Block = detail::distributed::Block<T, Space>;
  using Exchange = detail::distributed::Exchange<T, Space>;
  using Ranges = detail::distributed::Ranges;
  static constexpr const char* op = "Schwarz";

  /// Fetches the other subdomains' solutions in this rank's rows, and adds them in the ranks'
  /// order.
  struct Returns {
    std::unique_ptr<Exchange> halo;
    CsrMatrix<T, Space> sums;
  };

  struct State {
    Numbering columns;  // of A
    Numbering unknowns;
    Preconditioner inner;
    std::unique_ptr<Exchange> halo;
    std::unique_ptr<Returns> returns;
    Vector<T, Space> r, z;
  };

  [[nodiscard]] State& state() const {
    if (!state_) detail::fail<ArgumentError>(op, ": it was moved from");
    return *state_;
  }

  [[nodiscard]] const Block& square_block(
      const detail::distributed::RankMatrix<T, Space>& A) const {
    check_same_partition(op, "unknowns", range_, "rows of A", A.rows);
    A.check_square(op);
    return A.block;
  }

  /// Returns `use(the subdomain's matrix)`.
  template <class Use>
  static auto with_subdomain(const Block& block, const Numbering& unknowns, const Use& use) {
    const Block wide = block.with_rows(unknowns);
    const auto kept = unknowns.table_into(wide.csr.space(), wide.columns);
    try {
      return use(submatrix(wide.csr, all, kept));
    } catch (const PivotError& error) {
      const std::int64_t row = unknowns.global(error.row());
      throw PivotError(
          detail::message(op, ": at global row ", row, ", in a subdomain: ", error.what()), row);
    }
  }

  [[nodiscard]] std::unique_ptr<Returns> plan_returns(Space space,
                                                      const Numbering& unknowns) const {
    struct Item {
      std::int64_t row, place;  // among the unknowns of all the subdomains
    };
    const Ranges joined(communicator_of(range_), unknowns.size());
    std::vector<Item> items;
    for (const std::int64_t row : unknowns.ghosts())
      items.push_back({row, joined.first() + unknowns.local(row)});
    const auto delivered = deliver_to_owners(range_, items, &Item::row);

    std::vector<std::int64_t> places;
    std::vector<std::int32_t> rows, columns;
    for (const auto& [row, place] : delivered.records) {
      rows.push_back(static_cast<std::int32_t>(row - range_.first()));
      columns.push_back(static_cast<std::int32_t>(places.size()));
      places.push_back(place);
    }
    const std::vector<T> ones(places.size(), T{1});
    const auto sums = csr_from_triplets(range_.local_size(), std::ssize(places), view_of(rows),
                                        view_of(columns), view_of(ones));
    return std::make_unique<Returns>(
        Returns{std::make_unique<Exchange>(space, joined, view_of(places)), copy_to(space, sums)});
  }

  Ranges range_;
  std::unique_ptr<State> state_;
};

/// Collective. `schwarz<weft::Ilu>(A, {.overlap = 2}, weft::FillOptions{.fill = 2})`
template <template <class, class> class P, DistributedMatrixLike Matrix, class... Arguments>
[[nodiscard]] Schwarz<P<typename Matrix::value_type, typename Matrix::space_type>> schwarz(
    const Matrix& A, const SchwarzOptions& options = {}, const Arguments&... arguments) {
  return Schwarz<P<typename Matrix::value_type, typename Matrix::space_type>>(A, options,
                                                                              arguments...);
}

}  // namespace weft
