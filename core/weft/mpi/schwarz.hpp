#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include <weft/mpi/detail/block.hpp>
#include <weft/mpi/halo.hpp>
#include <weft/mpi/matrix.hpp>
#include <weft/sparse/triplets.hpp>

namespace weft {

struct SchwarzOptions {
  /// The layers of A's graph by which a rank's subdomain reaches beyond its own rows, from 1 up.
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
  using Matrix = DistributedMatrix<T, Space>;

 public:
  /// The arguments follow the subdomain's matrix in the constructor of `Preconditioner`. A bad
  /// pivot is an error on all ranks, whose `row()` is global.
  template <class... Arguments>
  explicit Schwarz(const Matrix& A, const SchwarzOptions& options = {},
                   const Arguments&... arguments)
      : range_(A.partition()) {
    collectively(range_, [&] {
      detail::mpi::require_same(communicator_of(range_), op,
                                {{"the overlap", static_cast<double>(options.overlap)},
                                 {"restricted", options.restricted ? 1.0 : 0.0}});
      detail::check_at_least(op, "the overlap", options.overlap, 1);
      auto block = square_block(A);
      Numbering unknowns = block.columns;
      for (int layer = 1; layer < options.overlap; ++layer)
        unknowns =
            unknowns.with(detail::mpi::indices_in(fetch_rows(op, block, unknowns), &Entry::column));

      auto inner = with_subdomain(std::move(block), unknowns, [&](const auto& matrix) {
        return Preconditioner(matrix, arguments...);
      });
      const Space space = A.space();
      HaloExchange<T, Space> halo(space, range_, view_of(unknowns.ghosts()));
      auto returns = options.restricted ? nullptr : plan_returns(space, unknowns);
      state_ = std::make_unique<State>(State{
          unknowns, std::move(inner), std::move(halo), std::move(returns),
          Vector<T, Space>(space, unknowns.size()), Vector<T, Space>(space, unknowns.size())});
    });
  }

  /// Takes new values on the same pattern. If it throws, the ranks with no fault have theirs.
  void update_values(const Matrix& A) {
    collectively(range_, [&] {
      auto block = square_block(A);
      const Numbering& unknowns = state().unknowns;
      if (!std::ranges::includes(unknowns.ghosts(), block.columns.ghosts()))
        detail::fail<StructureError>(op, ": A has another pattern than at first");
      with_subdomain(std::move(block), unknowns,
                     [&](const auto& matrix) { state().inner.update_values(matrix); });
    });
  }

  /// z = M^-1 r, for this rank's parts. z may be r.
  void operator()(VectorView<const T, Space> r, VectorView<T, Space> z) const {
    // Each exchange follows a round that shares any error in the work before it.
    collectively(range_, [&] {
      detail::check_same_size(op, "z", z.size(), "this rank's range", range_.local_size());
      detail::check_same_device(op, "r", r.space(), "z", z.space());
      plan_of(state().halo).pack(r.on(z.space()));
    });
    State& s = state();
    const Slice own = s.unknowns.own();
    const std::int64_t end = own.first + own.count, above = s.unknowns.size() - end;
    const auto wide_r = s.r.view().on(z.space()), wide_z = s.z.view().on(z.space());
    plan_of(s.halo).post();
    collectively(range_, [&] {
      const auto ghosts = s.halo.finish();
      copy(ghosts.slice(0, own.first), wide_r.slice(0, own.first));
      copy(r, wide_r.slice(own.first, own.count));
      copy(ghosts.slice(own.first, above), wide_r.slice(end, above));
      s.inner(wide_r, wide_z);
      copy(wide_z.slice(own.first, own.count), z);
      if (s.returns) plan_of(s.returns->halo).pack(wide_z);
    });
    if (!s.returns) return;
    plan_of(s.returns->halo).post();
    spmv(1, s.returns->sums, s.returns->halo.finish(), 1, z);
  }

 private:
  using Numbering = detail::mpi::Numbering;
  using Block = detail::mpi::Block<T, Space>;
  using Entry = detail::Triplet<T>;
  static constexpr const char* op = "Schwarz";

  /// Fetches the other subdomains' solutions in this rank's rows, and adds them in the ranks'
  /// order.
  struct Returns {
    HaloExchange<T, Space> halo;
    CsrMatrix<T, Space> sums;
  };

  struct State {
    Numbering unknowns;
    Preconditioner inner;
    HaloExchange<T, Space> halo;
    std::unique_ptr<Returns> returns;
    Vector<T, Space> r, z;
  };

  [[nodiscard]] State& state() const {
    if (!state_) detail::fail<ArgumentError>(op, ": it was moved from");
    return *state_;
  }

  [[nodiscard]] Block square_block(const Matrix& A) const {
    detail::mpi::check_same_partition(op, "unknowns", range_, "rows of A", A.partition());
    detail::mpi::check_same_partition(op, "rows of A", range_, "columns of A",
                                      A.column_partition());
    return block_of(A);
  }

  /// Returns `use(the subdomain's matrix)`.
  template <class Use>
  static auto with_subdomain(Block block, const Numbering& unknowns, const Use& use) {
    auto ghosts = fetch_rows(op, block, unknowns);
    std::erase_if(ghosts, [&](const Entry& entry) { return !unknowns.has(entry.column); });
    try {
      return use(
          sort_rows(with_ghost_rows(op, std::move(block).renumbered(unknowns), unknowns, ghosts)));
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
    const Partition joined = detail::mpi::partition_by_counts(range_, unknowns.size());
    std::vector<Item> items;
    for (const std::int64_t row : unknowns.ghosts())
      items.push_back({row, joined.first() + unknowns.local(row)});
    const auto delivered = detail::mpi::deliver_to_owners(op, range_, items, &Item::row);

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
        Returns{HaloExchange<T, Space>(space, joined, view_of(places)), copy_to(space, sums)});
  }

  Partition range_;
  std::unique_ptr<State> state_;
};

/// Collective. `schwarz<weft::Ilu>(A, {.overlap = 2}, weft::FillOptions{.fill = 2})`
template <template <class, class> class P, class T, class Space, class... Arguments>
[[nodiscard]] Schwarz<P<T, Space>> schwarz(const DistributedMatrix<T, Space>& A,
                                           const SchwarzOptions& options = {},
                                           const Arguments&... arguments) {
  return Schwarz<P<T, Space>>(A, options, arguments...);
}

}  // namespace weft
