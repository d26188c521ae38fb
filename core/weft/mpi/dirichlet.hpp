// Dirichlet conditions on a `DistributedMatrix`, with the rules and the bits of the undistributed
// ones. A rank may list any rows, by their global indices. The ranks' lists count as one, in the
// ranks' order, so of two values for a row the later rank's holds.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include <weft/distributed/detail/delivery.hpp>
#include <weft/mpi/halo.hpp>
#include <weft/mpi/matrix.hpp>
#include <weft/sparse/dirichlet.hpp>

namespace weft {

namespace detail::mpi {

/// Collective. For each own row, its last place among all the ranks' `listed` rows, or -1.
inline Vector<std::int64_t, Serial> last_listed(const char* op, const Partition& range,
                                                const Partition& list,
                                                const Vector<std::int64_t, Serial>& listed) {
  struct Item {
    std::int64_t row, place;
  };
  IndexChecks<Serial>::below(op, {}, footprint(listed.view()), range.size());
  std::vector<Item> items;
  items.reserve(static_cast<std::size_t>(listed.size()));
  for (std::int64_t k = 0; k < listed.size(); ++k) items.push_back({listed[k], list.first() + k});
  const auto delivered = deliver_to_owners(range, items, &Item::row);
  Vector<std::int64_t, Serial> places({}, range.local_size(), uninitialized);
  std::ranges::fill(places, -1);
  for (const auto& [row, place] : delivered.records) places[row - range.first()] = place;
  return places;
}

/// Collective. The first of the largest finite entries on the whole diagonal, which stands in for
/// one that is zero. Throws StructureError if a listed row has none.
template <class T, class Space>
T largest_diagonal(const char* op, const DistributedMatrix<T, Space>& A,
                   const Vector<std::int64_t, Serial>& places) {
  struct Candidate {
    T value;
    std::int64_t row;
  };
  const auto larger = [](const Candidate& a, const Candidate& b) {
    const auto of_a = modulus(a.value), of_b = modulus(b.value);
    return of_b > of_a || (of_b == of_a && b.row < a.row) ? b : a;
  };
  const auto own = [&] {
    auto block = A.local_block();
    const auto values = copy_to(Serial{}, diagonal(block));
    fill(block.values(), T{1});
    const auto counts = copy_to(Serial{}, diagonal(block));
    Candidate best{T{}, A.rows()};
    for (std::int64_t i = 0; i < values.size(); ++i) {
      const std::int64_t row = A.partition().first() + i;
      if (places[i] >= 0 && counts[i] == T{})
        fail<StructureError>(op, ": global row ", row, " has no diagonal entry in its pattern");
      if (is_finite(values[i])) best = larger(best, {values[i], row});
    }
    return best;
  };
  return over_ranks(A.partition(), own, larger).value;
}

/// A square matrix of the block's rows, and a row for each ghost that holds only a diagonal entry.
template <class T, class Space>
CsrMatrix<T, Space> with_ghost_diagonal(const char* op, const Block<T, Space>& block, T diagonal) {
  const Space space = block.csr.space();
  const Slice own = block.columns.own(), inner{own.first, block.csr.entries()};
  const std::int64_t size = block.columns.size(), ghosts = size - own.count;
  check_csr_shape(op, size, size, inner.count + ghosts, 4, 4);
  const auto own_offsets = copy_to(Serial{}, block.csr.offsets());
  Vector<std::int32_t, Serial> offsets({}, size + 1), ghost_columns({}, ghosts);
  for (std::int64_t i = 0, k = 0; i < size; ++i) {
    const std::int64_t row = i - own.first;
    const bool is_own = row >= 0 && row < own.count;
    offsets[i + 1] = offsets[i] + (is_own ? own_offsets[row + 1] - own_offsets[row] : 1);
    if (!is_own) ghost_columns[k++] = static_cast<std::int32_t>(i);
  }
  Vector<std::int32_t, Space> columns(space, inner.count + ghosts, uninitialized);
  Vector<T, Space> values(space, columns.size(), uninitialized);
  place_around(ghost_columns.view(), inner, columns.view());
  fill(values, diagonal);
  copy(block.csr.columns(), columns.view().slice(inner.first, inner.count));
  copy(block.csr.values(), values.view().slice(inner.first, inner.count));
  return {Unchecked{}, size, copy_to(space, offsets), std::move(columns), std::move(values)};
}

}  // namespace detail::mpi

/// Changes A once, and keeps what it cleared, as `Dirichlet` does. Both calls are collective, and
/// wait. It is move-only, and serves one call at a time.
template <Value T, ExecutionSpace Space>
class DistributedDirichlet {
 public:
  using value_type = T;
  using space_type = Space;

  /// `rows` may be on any space.
  template <VectorLike Rows>
  DistributedDirichlet(const Rows& rows, DistributedMatrix<T, Space>& A,
                       const DirichletOptions& options = {})
      : range_(A.partition()) {
    static_assert(detail::IndexType<detail::ValueOf<Rows>>, "weft: indices are int32_t or int64_t");
    collectively(range_, [&] { clear(copy_to<std::int64_t>(Serial{}, rows), A, options); });
  }

  /// Applies the conditions to a freshly assembled b, with a value on A's space for each row that
  /// this rank has listed. b is a distributed vector, or this rank's part of one.
  template <VectorLike Values, detail::mpi::VectorPart B>
  void apply(const Values& values, B&& b) {
    collectively(range_, [&] {
      if (!plan_) detail::fail<ArgumentError>(op, ": it was moved from");
      const auto own_b = detail::mpi::local_of(op, "rows of A", range_, "elements of b", b);
      detail::check_same_size(op, "b", own_b.size(), "this rank's range", range_.local_size());
      detail::check_same_size(op, "values", values.size(), "rows", plan_->listed);
      detail::check_same_device(op, "values", values.space(), "b", own_b.space());
      detail::check_same_device(op, "A", plan_->b.space(), "b", own_b.space());
      const auto wide = plan_->b.view().on(own_b.space());
      const auto inner = wide.slice(plan_->own.first, plan_->own.count);
      copy(own_b, inner);
      plan_->values.start(values.view().on(own_b.space()));
      plan_->local.apply(plan_->values.finish(), wide);
      copy(inner, own_b);
      own_b.space().fence();
    });
  }

 private:
  static constexpr const char* op = "DistributedDirichlet";

  /// The conditions on a square matrix of this rank's rows and the ghosts of its columns.
  struct Plan {
    Dirichlet<T, Space> local;
    HaloExchange<T, Space> values;
    Vector<T, Space> b;
    Slice own;
    std::int64_t listed;
  };

  void clear(const Vector<std::int64_t, Serial>& listed, DistributedMatrix<T, Space>& A,
             const DirichletOptions& options) {
    using namespace detail::mpi;
    const Space space = A.space();
    check_same_partition(op, "rows of A", range_, "columns of A", A.column_partition());
    require_same(communicator_of(range_), op,
                 {{"the option columns", options.columns ? 1.0 : 0.0}});
    const Partition list = partition_by_counts(range_, listed.size());
    const auto own_places = last_listed(op, range_, list, listed);

    const auto& block = rank_matrix(A).block;
    HaloExchange<std::int64_t, Serial> halo({}, range_, view_of(block.columns.ghosts()));
    halo.start(own_places);
    const auto ghost_places = halo.finish();
    // The ghosts' rows hold only the largest diagonal entry. One before all rows makes it the
    // first.
    const T largest = largest_diagonal(op, A, own_places);
    const Numbering unknowns = block.columns.with({-1});

    std::vector<std::int64_t> fixed, places;
    const auto note = [&](std::int64_t row, std::int64_t place) {
      if (place < 0) return;
      fixed.push_back(unknowns.local(row));
      places.push_back(place);
    };
    for (std::int64_t i = 0; i < own_places.size(); ++i) note(range_.first() + i, own_places[i]);
    for (std::int64_t k = 0; options.columns && k < ghost_places.size(); ++k)
      note(block.columns.ghosts()[static_cast<std::size_t>(k)], ghost_places[k]);

    const std::int64_t entries = block.csr.entries();
    auto square = with_ghost_diagonal(op, block.renumbered(unknowns), largest);
    Plan plan{Dirichlet(copy_to(space, view_of(fixed)), square, options),
              HaloExchange<T, Space>(space, list, view_of(places)),
              Vector<T, Space>(space, unknowns.size()), unknowns.own(), listed.size()};
    collectively(range_, [&] { plan_ = std::make_unique<Plan>(std::move(plan)); });
    overwrite_values(A, square.values().slice(unknowns.own().first, entries));
    space.fence();
  }

  Partition range_;
  std::unique_ptr<Plan> plan_;
};

/// Collective. Changes A and b at once. A call that throws changes nothing.
template <VectorLike Rows, VectorLike Values, class T, class Space, detail::mpi::VectorPart B>
void apply_dirichlet(const Rows& rows, const Values& values, DistributedMatrix<T, Space>& A, B&& b,
                     const DirichletOptions& options = {}) {
  const char* op = "apply_dirichlet";
  const auto on_space = collectively(A.partition(), [&] {
    const auto own_b = detail::mpi::local_of(op, "rows of A", A.partition(), "elements of b", b);
    detail::check_same_size(op, "b", own_b.size(), "this rank's range", A.partition().local_size());
    detail::check_same_size(op, "values", values.size(), "rows", rows.size());
    detail::check_same_device(op, "A", A.space(), "b", own_b.space());
    return copy_to(own_b.space(), values);
  });
  DistributedDirichlet(rows, A, options).apply(on_space, b);
}

}  // namespace weft
