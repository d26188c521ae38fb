// The operations on a rank's rows. Each gathers the rows that it needs, and calls the undistributed
// one.
#pragma once

#include <cstdint>
#include <utility>

#include <weft/distributed/detail/block.hpp>
#include <weft/impl/generic/distributed/ghosts.hpp>
#include <weft/sparse/detail/erased_csr.hpp>
#include <weft/sparse/diagonal.hpp>
#include <weft/sparse/spgemm.hpp>
#include <weft/sparse/structure.hpp>
#include <weft/sparse/transpose.hpp>

namespace weft::detail::distributed {

template <class T, class Space>
Block<T, Space> Block<T, Space>::of(const char* op, const Ranges& range,
                                    const AnyCsr<T, Space>& rows) {
  if (rows.entries() > highest<std::int32_t>) {
    fail<LimitError>(op, ": this rank has ", rows.entries(),
                     " entries, but local indices have 32 bits; use more ranks");
  }
  auto [numbering, numbers] = OverlapOps<Space>::localise(range, rows.space, rows.columns);
  Vector<std::int32_t, Space> offsets(rows.space, rows.rows + 1, uninitialized);
  copy_indices(op, rows.space, rows.offsets, {footprint(offsets.view())});
  CsrMatrix<T, Space> local(Unchecked{}, numbering.size(), std::move(offsets), std::move(numbers),
                            copy_to(rows.space, rows.all_values()));
  return {std::move(numbering), std::move(local)};
}

template <class T, class Space>
CsrMatrix<T, Space, std::int64_t> Block<T, Space>::with_global_columns() const {
  const Space space = csr.space();
  Vector<std::int64_t, Space> global(space, csr.entries(), uninitialized);
  const auto table = columns.globals(space);
  gather_unchecked(set_up, table.view(), csr.columns(), global.view());
  return {Unchecked{}, columns.range().size(), copy_to<std::int64_t>(space, csr.offsets()),
          std::move(global), copy_to(space, csr.values())};
}

template <class T, class Space>
Block<T, Space> Block<T, Space>::renumbered(Numbering wider) const {
  auto moved = adopt<CsrMatrix<T, Space>, T, Space>(
      set_up, {OverlapOps<Space>::renumber(AnyCsr<T, Space>(csr), columns, wider),
               copy_to(csr.space(), csr.values())});
  return {std::move(wider), std::move(moved)};
}

template <class T, class Space>
CsrMatrix<T, Space> Block<T, Space>::diagonal_block() const {
  return submatrix(csr, all, columns.own());
}

template <class T, class Space>
Vector<T, Space> Block<T, Space>::diagonal() const {
  const Padded<T, Space> square(csr, &columns);
  const auto whole = weft::diagonal(ErasedCsr<T, Space>{square.csr});
  return copy_to(csr.space(), whole.view().slice(columns.own().first, csr.rows()));
}

template <class T, class Space>
Block<T, Space> Block<T, Space>::with_rows(const Numbering& rows) const {
  const AnyCsr<T, Space> own(csr);
  const GhostRows<Space> ghosts(own, &columns, {csr.space(), rows});
  auto fetched = ghosts(own);
  return {*ghosts.columns(),
          adopt<CsrMatrix<T, Space>, T, Space>(
              set_up, {PatternOps<Space>::copy(set_up, fetched.csr), std::move(fetched.values)})};
}

template <class T, class Space>
Block<T, Space> Block<T, Space>::square_with_rows(const Numbering& rows) const {
  Block wide = with_rows(rows);
  if (Numbering both = wide.columns.with(rows.ghosts()); both != wide.columns)
    wide = wide.renumbered(std::move(both));
  const Space space = csr.space();
  Vector<std::int32_t, Space> offsets(space), indices(space);
  Vector<T, Space> values(space);
  std::move(wide.csr).release(Unchecked{}, offsets, indices, values);
  const auto places = rows.table_into(space, wide.columns);
  const std::int32_t *place = places.data(), *offset = offsets.data();
  const std::int64_t count = places.size();
  Vector<std::int32_t, Space> padded(space, wide.columns.size() + 1, uninitialized);
  assign(
      set_up, padded.view(),
      WEFT_LAMBDA(std::int64_t i) { return offset[lower_bound(place, 0, count, i)]; });
  return {
      wide.columns,
      {Unchecked{}, wide.columns.size(), std::move(padded), std::move(indices), std::move(values)}};
}

template <class T, class Space>
Block<T, Space> Block<T, Space>::transposed(const Ranges& rows, bool conjugate) const {
  const AnyCsr<T, Space> own(csr);
  const auto sources = OverlapOps<Space>::rows_reaching(own, rows, columns);
  const GhostRows<Space> ghosts(own, &columns, sources);
  const auto fetched = ghosts(own);
  const auto whole = detail::transposed(ErasedCsr<T, Space>{fetched.csr}, conjugate);
  auto part = OverlapOps<Space>::slice_rows(AnyCsr<T, Space>(whole), {}, ghosts.columns()->own());
  return {*sources.numbering(),
          adopt<CsrMatrix<T, Space>>(
              set_up, gather_values(set_up, std::move(part), whole.values().data()))};
}

template <class T, class Space>
Block<T, Space> Block<T, Space>::times(const Block& right) const {
  const AnyCsr<T, Space> own(right.csr);
  const GhostRows<Space> ghosts(own, &right.columns, {csr.space(), columns});
  const auto fetched = ghosts(own);
  return {*ghosts.columns(), spgemm(csr, ErasedCsr<T, Space>{fetched.csr})};
}

}  // namespace weft::detail::distributed
