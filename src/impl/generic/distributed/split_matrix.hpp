// Divides a rank's rows into their interior and their boundary, and multiplies by both.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include <weft/distributed/detail/split_matrix.hpp>
#include <weft/impl/generic/distributed/ghosts.hpp>

namespace weft::detail::distributed {

template <class T, class Space>
struct SplitRows {
  std::optional<OwnedCsr<T, Space>> interior;  // none if that is the whole matrix
  OwnedCsr<T, Space> boundary;                 // its columns are places in `needed`
  Vector<std::int32_t, Space> boundary_rows;
  std::vector<std::int64_t> needed;  // local numbers, with the ghosts first
};

/// The entries of the rows `row_of(i)` whose `number(column)` isn't negative, in their order.
template <class T, class Space, class RowOf, class Number>
OwnedCsr<T, Space> select_entries(const AnyCsr<T, Space>& A, std::int64_t cols,
                                  const Offsets<Space>& offsets, RowOf row_of, Number number) {
  const std::int64_t rows = offsets.starts.size() - 1;
  OwnedCsr<T, Space> part{{A.space, rows, cols, offsets.total},
                          {A.space, offsets.total, uninitialized}};
  copy_indices(set_up, A.space, footprint(offsets.starts.view()), part.pattern.offsets.out());
  const WritableIndices columns = part.pattern.columns.out();
  T* values = part.values.data();
  const std::int64_t* starts = offsets.starts.data();
  const auto* given = static_cast<const std::int32_t*>(A.columns.data);
  Backend<Space>::for_each(
      set_up, A.space, rows,
      WEFT_LAMBDA(std::int64_t i) {
        std::int64_t k = A.offsets[row_of(i)];
        for (std::int64_t next = starts[i], end = starts[i + 1]; next < end; ++k) {
          const std::int64_t j = number(given[k]);
          if (j < 0) continue;
          columns.set(next, j);
          values[next++] = A.values[k];
        }
      },
      grain);
  return part;
}

/// Renumbers the columns without those that have no entry. Returns their old numbers. It sorts,
/// since a table of all columns may be far larger than A.
template <class Space>
std::vector<std::int64_t> close_column_gaps(OwnedPattern<Space>& A) {
  const Space space = A.columns.space();
  const std::int64_t entries = A.columns.size();
  const WritableIndices columns = A.columns.out();
  Vector<std::int32_t, Space> keys(space, entries, uninitialized);
  const auto order = sorting_order<std::int32_t>(
      set_up, static_cast<const std::int32_t*>(A.columns.view().data), A.cols, keys.view());
  const std::int32_t *sorted = keys.data(), *origin = order.data();
  const auto numbers = offsets_from(
      set_up, space, entries, WEFT_LAMBDA(std::int64_t k) {
        return k + 1 == entries || sorted[k + 1] != sorted[k] ? 1 : 0;
      });
  Vector<std::int64_t, Space> used(space, numbers.total, uninitialized);
  const std::int64_t* number = numbers.starts.data();
  std::int64_t* old = used.data();
  Backend<Space>::for_each(
      set_up, space, entries,
      WEFT_LAMBDA(std::int64_t k) {
        columns.set(origin[k], number[k]);
        if (number[k + 1] > number[k]) old[number[k]] = sorted[k];
      },
      grain);
  A.cols = numbers.total;
  std::vector<std::int64_t> on_host(static_cast<std::size_t>(A.cols));
  copy(used, view_of(on_host));
  return on_host;
}

/// The rows that have entries in the ghosts' columns, and the offsets of both parts.
template <class Space>
struct SplitOffsets {
  Vector<std::int32_t, Space> boundary_rows;
  Offsets<Space> boundary;
  Offsets<Space> interior;
};

template <class Space>
SplitOffsets<Space> split_offsets(const AnyPattern<Space>& A, Slice own) {
  const Space space = A.space;
  const auto* columns = static_cast<const std::int32_t*>(A.columns.data);
  Vector<std::int32_t, Space> count_storage(space, A.rows, uninitialized);
  std::int32_t* own_entries = count_storage.data();
  const auto first = static_cast<std::uint32_t>(own.first),
             width = static_cast<std::uint32_t>(own.count);
  Backend<Space>::for_each(
      set_up, space, A.rows,
      WEFT_LAMBDA(std::int64_t i) {
        std::int32_t count = 0;
        for (std::int64_t k = A.offsets[i], end = A.offsets[i + 1]; k < end; ++k)
          count += static_cast<std::uint32_t>(columns[k]) - first < width ? 1 : 0;
        own_entries[i] = count;
      },
      grain);
  auto listed = collect_few(
      space, A.rows, WEFT_LAMBDA(std::int64_t i) { return own_entries[i] < A.length(i) ? i : -1; });
  std::ranges::sort(listed);
  const std::vector<std::int32_t> narrow(listed.begin(), listed.end());
  auto boundary_rows = copy_to(space, view_of(narrow));
  const std::int32_t* row_of = boundary_rows.data();
  auto boundary = offsets_from(
      set_up, space, boundary_rows.size(),
      WEFT_LAMBDA(std::int64_t i) { return A.length(row_of[i]); });

  // With its boundary rows, the interior keeps A's symmetry, which a tuned stencil makes use of.
  const bool keeps_boundary = 8 * boundary.total < A.entries();
  auto interior = offsets_from(
      set_up, space, A.rows, WEFT_LAMBDA(std::int64_t i) {
        return keeps_boundary || own_entries[i] == A.length(i) ? own_entries[i] : 0;
      });
  return {std::move(boundary_rows), std::move(boundary), std::move(interior)};
}

template <class T, class Space>
SplitRows<T, Space> split_rows(const AnyCsr<T, Space>& A, Slice own) {
  auto offsets = split_offsets<Space>(A, own);
  // The boundary's columns, with the ghosts first.
  const std::int64_t ghosts = A.cols - own.count;
  const auto turn_of = WEFT_LAMBDA(std::int64_t j) {
    return j < own.first ? j : j < own.first + own.count ? j - own.first + ghosts : j - own.count;
  };
  auto boundary = select_entries(A, A.cols, offsets.boundary,
                                 ReadFrom{std::as_const(offsets.boundary_rows).data()}, turn_of);
  auto needed = close_column_gaps(boundary.pattern);
  for (std::int64_t& turn : needed)
    turn = turn < own.first ? turn : turn < ghosts ? turn + own.count : turn - ghosts + own.first;
  SplitRows<T, Space> split{std::nullopt, std::move(boundary), std::move(offsets.boundary_rows),
                            std::move(needed)};
  if (ghosts > 0) {
    split.interior = select_entries(
        A, own.count, offsets.interior, WEFT_LAMBDA(std::int64_t i) { return i; },
        WEFT_LAMBDA(std::int64_t j) { return j < own.first + own.count ? j - own.first : -1; });
  }
  return split;
}

template <class T, class Space>
SplitMatrix<T, Space>::SplitMatrix(const AnyCsr<T, Space>& A, const Numbering& columns,
                                   const TuneOptions& options)
    : own_(columns.own()), boundary_rows_(A.space), sums_(A.space) {
  auto split = split_rows(A, own_);
  const auto tuned = [&](const AnyCsr<T, Space>& part) {
    return TunedOps<T, Space>::tune(part, {options.expected_products}, Choice::best);
  };
  interior_ = tuned(split.interior ? split.interior->view() : A);
  boundary_ = tuned(split.boundary.view());
  boundary_rows_ = std::move(split.boundary_rows);
  sums_ = {A.space, boundary_rows_.size()};
  for (std::int64_t& column : split.needed) column = columns.global(column);
  halo_ = std::make_unique<Exchange<T, Space>>(A.space, columns.range(), view_of(split.needed));
}

template <class T, class Space>
void SplitMatrix<T, Space>::write_values(const AnyCsr<T, Space>& A) {
  const auto split = split_rows(A, own_);
  TunedOps<T, Space>::write_values(*interior_, split.interior ? split.interior->view() : A);
  TunedOps<T, Space>::write_values(*boundary_, split.boundary.view());
}

template <class T, class Space>
std::int64_t SplitMatrix<T, Space>::bytes() const {
  return TunedOps<T, Space>::describe(*interior_).bytes +
         TunedOps<T, Space>::describe(*boundary_).bytes;
}

template <class T, class Space>
void SplitMatrix<T, Space>::multiply(const Spmv<T, Space>& product) const {
  using Products = TunedProductOps<T, Space, T>;
  const auto sums = sums_.view().on(product.y.space());
  // y may be z, whose boundary rows the interior's product then overwrites.
  if (product.beta.real != nullptr || product.beta.value != T{})
    gather_unchecked("spmv", product.z, boundary_rows_, sums);
  if (rows() > 0) Products::spmv(interior_.get(), product, {{}, product.x, nullptr});
  const auto needed = halo_->finish();
  if (sums.empty()) return;
  Products::spmv(boundary_.get(), {product.alpha, needed, product.beta, sums, sums},
                 {{}, needed, nullptr});
  gather_unchecked("spmv", sums, boundary_rows_, product.y, Indexed::destination);
}

}  // namespace weft::detail::distributed
