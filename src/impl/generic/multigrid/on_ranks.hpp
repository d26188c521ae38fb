// The finest level of a distributed matrix. Its rows stay where they are, unless the partition cuts
// through a node, or the level is small enough to be inverted by one rank.
#pragma once

#include <cstdint>
#include <memory>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

#include <weft/impl/generic/multigrid/gathering.hpp>
#include <weft/impl/generic/multigrid/hierarchy.hpp>

namespace weft::detail {

namespace multigrid {

/// Takes rows from one partition to another. Each call is collective, allocates and waits.
template <class Space>
class Migration {
 public:
  Migration(Space space, const Ranges& from, const Ranges& to)
      : to_(to),
        both_(space, {from, indices_of(to)}),
        taken_{to.local_size() > 0 ? both_.numbering()->local(to.first()) : 0, to.local_size()} {}

  /// `part` has `width` numbers for each row.
  template <class E>
  [[nodiscard]] Vector<E, Space> operator()(Vector<E, Space> part, std::int64_t width = 1) const {
    const auto wide = both_.extended(std::move(part), width);
    return copy_to(wide.space(), wide.view().slice(taken_.first * width, taken_.count * width));
  }

  /// The rows, and the numbering of their columns under the new partition.
  template <class T>
  [[nodiscard]] std::pair<OwnedCsr<T, Space>, Numbering> operator()(
      const AnyCsr<T, Space>& A, const Numbering& columns) const {
    const GhostRows<Space> ghosts(A, &columns, both_);
    const auto wide = ghosts(A);
    auto rows =
        gather_values(op, OverlapOps<Space>::slice_rows(wide.csr, {}, taken_), wide.csr.values);
    const Numbering known = ghosts.columns()->under(to_);
    rows.pattern = OverlapOps<Space>::renumber(rows.pattern.view(), *ghosts.columns(), known);
    Numbering used = OverlapOps<Space>::trim(rows.pattern.view(), known);
    rows.pattern = OverlapOps<Space>::renumber(rows.pattern.view(), known, used);
    return {std::move(rows), std::move(used)};
  }

 private:
  static std::vector<std::int64_t> indices_of(const Ranges& ranges) {
    std::vector<std::int64_t> indices(static_cast<std::size_t>(ranges.local_size()));
    std::iota(indices.begin(), indices.end(), ranges.first());
    return indices;
  }

  Ranges to_;
  Overlap<Space> both_;
  Slice taken_;
};

template <class T, class Space>
class OnRanks final : public Hierarchy<T, Space> {
  using Given = DenseMatrix<Double<T>, Space>;

 public:
  OnRanks(const AnyCsr<T, Space>& A, const Numbering& columns, Given modes,
          MultigridOptions options)
      : space_(A.space), columns_(columns) {
    const Ranges& given = columns.range();
    const std::int64_t block = block_size_ =
        options.block_size ? *options.block_size : block_size_of(modes, &given);
    options.block_size = block;
    const Ranges held = given.size() <= options.coarsest_rows
                            ? in_groups(given, given.ranks())
                            : with_firsts(given, [&](int rank) {
                                return div_up(given.first_of(rank), block) * block;
                              });
    if (held != given) {
      moves_.emplace(Moves{{space_, given, held}, {space_, held, given}});
      Given moved(space_, {held.local_size(), modes.cols()}, uninitialized);
      if (modes.cols() > 0)
        copy(moves_->in(copy_to(space_, modes.flat()), modes.cols()), moved.flat());
      modes = std::move(moved);
    }
    with_held_rows(A, [&](const AnyCsr<T, Space>& rows, const Numbering& unknowns) {
      levels_ = std::make_unique<Aggregation<T, Space>>(rows, Overlap<Space>(space_, unknowns),
                                                        modes, options);
    });
  }

  void update_values(const AnyCsr<T, Space>& given, const Numbering* columns) override {
    if (columns == nullptr || *columns != columns_)
      fail<StructureError>(
          op, ": A's partition or columns differ from its first matrix's; make a new one");
    given.space.fence();
    AnyCsr<T, Space> A = given;
    A.space = space_;
    with_held_rows(A, [&](const AnyCsr<T, Space>& rows, const Numbering& unknowns) {
      levels_->update_values(rows, &unknowns);
    });
  }

  void apply(VectorView<const T, Space> r, VectorView<T, Space> z) override {
    if (!moves_) return levels_->apply(r, z);
    together(&columns_.range(), [&] {
      z.space().fence();
      auto held = moves_->in(copy_to(space_, r.on(space_)));
      levels_->apply(held, held);
      copy(moves_->out(std::move(held)), z.on(space_));
      space_.fence();
    });
  }

  void apply(const ColumnPairs<T>& columns) override {
    const std::int64_t rows = columns_.own().count;
    for (int j = 0; j < columns.count; ++j)
      apply({Unchecked{}, space_, columns.in[j], rows, 1},
            {Unchecked{}, space_, columns.out[j], rows, 1});
  }

  [[nodiscard]] MultigridDescription describe() const override { return levels_->describe(); }

 private:
  struct Moves {
    Migration<Space> in, out;
  };

  /// Calls `use(rows, columns)`, where the ghosts are whole nodes.
  template <class Use>
  void with_held_rows(const AnyCsr<T, Space>& A, const Use& use) const {
    const auto with_whole_nodes = [&](const AnyCsr<T, Space>& rows, const Numbering& columns) {
      const Numbering wide = columns.nodes(block_size_).unknowns(block_size_);
      if (wide == columns) return use(rows, columns);
      use({OverlapOps<Space>::renumber(rows, columns, wide).view(), rows.values}, wide);
    };
    if (!moves_) return with_whole_nodes(A, columns_);
    const auto [rows, columns] = moves_->in(A, columns_);
    with_whole_nodes(rows.view(), columns);
  }

  Space space_;
  Numbering columns_;  // of the caller's rows
  std::int64_t block_size_;
  std::optional<Moves> moves_;
  std::unique_ptr<Hierarchy<T, Space>> levels_;
};

}  // namespace multigrid

template <class T, class Space>
std::unique_ptr<Hierarchy<T, Space>> MultigridOps<T, Space>::build(
    const distributed::Block<T, Space>& A, DenseMatrix<Double<T>, Space> modes,
    const MultigridOptions& options) {
  const auto real = [](auto value) { return static_cast<double>(value); };
  require_same(communicator_of(A.columns.range()), multigrid::op,
               {{"the number of vectors in the near null space", real(modes.cols())},
                {"block_size", real(options.block_size.value_or(0))},
                {"strength_threshold", options.strength_threshold},
                {"sweeps", real(options.sweeps)},
                {"smooth_prolongator", real(options.smooth_prolongator)},
                {"coarsest_rows", real(options.coarsest_rows)},
                {"max_levels", real(options.max_levels)},
                {"precision", real(options.precision)}});
  return std::make_unique<multigrid::OnRanks<T, Space>>(A.csr, A.columns, std::move(modes),
                                                        options);
}

}  // namespace weft::detail
