// A rank's rows as an ordinary CSR matrix, on which the undistributed operations run. Other ranks'
// rows that those need come through host memory, while its own entries stay on its space.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <numeric>
#include <utility>
#include <vector>

#include <weft/io/detail/pieces.hpp>
#include <weft/mpi/detail/delivery.hpp>
#include <weft/mpi/detail/numbering.hpp>
#include <weft/sparse/csr_matrix.hpp>
#include <weft/sparse/structure.hpp>

namespace weft::detail::mpi {

template <class T, class Space>
struct Block {
  Numbering columns;
  CsrMatrix<T, Space> csr;

  /// The same under a numbering that has all its columns.
  [[nodiscard]] Block renumbered(Numbering wider) && {
    const auto table = columns.table(csr.space(), [&](std::int64_t j) { return wider.local(j); });
    CsrMatrix<T, Space> moved(Unchecked{}, wider.size(), copy_to(csr.space(), csr.offsets()),
                              looked_up(table, csr.columns()), copy_to(csr.space(), csr.values()));
    return {std::move(wider), std::move(moved)};
  }

  [[nodiscard]] CsrMatrix<T, Space, std::int64_t> with_global_columns() const {
    const auto table = columns.table(csr.space(), [](std::int64_t j) { return j; });
    return {Unchecked{}, columns.range().size(), copy_to<std::int64_t>(csr.space(), csr.offsets()),
            looked_up(table, csr.columns()), copy_to(csr.space(), csr.values())};
  }
};

/// The entries of `part` on the host, with the indices `row(i)` and `column(j)`.
template <class T, class Space, class Row, class Column>
std::vector<Triplet<T>> triplets_in(const CsrMatrix<T, Space>& part, const Row& row,
                                    const Column& column) {
  const auto host = copy_to(Serial{}, part);
  std::vector<Triplet<T>> triplets;
  triplets.reserve(static_cast<std::size_t>(host.entries()));
  for (std::int64_t i = 0; i < host.rows(); ++i) {
    for (std::int32_t k = host.offsets()[i]; k < host.offsets()[i + 1]; ++k)
      triplets.push_back({row(i), column(host.columns()[k]), host.values()[k]});
  }
  return triplets;
}

template <class T>
std::vector<std::int64_t> indices_in(const std::vector<Triplet<T>>& triplets,
                                     std::int64_t Triplet<T>::* which) {
  std::vector<std::int64_t> indices;
  indices.reserve(triplets.size());
  for (const Triplet<T>& triplet : triplets) indices.push_back(triplet.*which);
  return indices;
}

/// A matrix with a row for each of `rows`: the block's, between those of the ghosts. Their entries
/// come in the order of the rows, and in columns that the block's numbering has.
template <class T, class Space>
CsrMatrix<T, Space> with_ghost_rows(const char* op, const Block<T, Space>& own,
                                    const Numbering& rows, const std::vector<Triplet<T>>& ghosts) {
  const Space space = own.csr.space();
  const std::int64_t entries = own.csr.entries() + std::ssize(ghosts);
  if (entries > std::numeric_limits<std::int32_t>::max()) {
    fail<LimitError>(op, ": this rank needs ", entries,
                     " entries, but local indices have 32 bits; use more ranks");
  }
  Vector<std::int32_t, Serial> offsets({}, rows.size() + 1), columns({}, std::ssize(ghosts));
  Vector<T, Serial> values({}, columns.size());
  const auto own_offsets = copy_to(Serial{}, own.csr.offsets());
  for (std::int64_t i = 0; i < own.csr.rows(); ++i)
    offsets[rows.own().first + i + 1] = own_offsets[i + 1] - own_offsets[i];
  for (std::int64_t k = 0; const auto& [row, column, value] : ghosts) {
    ++offsets[rows.local(row) + 1];
    columns[k] = own.columns.local(column);
    values[k++] = value;
  }
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());

  const std::int64_t below = offsets[rows.own().first], above = columns.size() - below;
  const auto around = [&]<class U>(const Vector<U, Serial>& outer, const auto& inner) {
    Vector<U, Space> whole(space, entries, uninitialized);
    copy(outer.view().slice(0, below), whole.view().slice(0, below));
    copy(inner, whole.view().slice(below, inner.size()));
    copy(outer.view().slice(below, above), whole.view().slice(entries - above, above));
    return whole;
  };
  return {Unchecked{}, own.columns.size(), copy_to(space, offsets),
          around(columns, own.csr.columns()), around(values, own.csr.values())};
}

/// Collective. The entries in the ghosts of `rows`, from the blocks of the ranks that own them.
template <class T, class Space>
std::vector<Triplet<T>> fetch_rows(const char* op, const Block<T, Space>& own,
                                   const Numbering& rows) {
  const Partition& range = rows.range();
  const auto asked = deliver_to_owners(op, range, rows.ghosts(), std::identity{});
  std::vector<std::int64_t> listed = asked.records;
  for (std::int64_t& row : listed) row -= range.first();
  std::vector<int> askers;
  for (const Message& sender : asked.senders)
    askers.insert(askers.end(), static_cast<std::size_t>(sender.count), sender.rank);

  auto replies =
      triplets_in(submatrix(own.csr, copy_to(own.csr.space(), view_of(listed)), all),
                  std::identity{}, [&](std::int64_t j) { return own.columns.global(j); });
  std::vector<int> destinations;
  for (Triplet<T>& reply : replies) {
    const auto request = static_cast<std::size_t>(reply.row);
    destinations.push_back(askers[request]);
    reply.row = asked.records[request];
  }
  const auto destination = [&](std::size_t k) { return destinations[k]; };
  return deliver(op, communicator_of(range), replies, destination).records;
}

}  // namespace weft::detail::mpi
