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

/// The patterns of the two parts.
template <class Space>
struct SplitPattern {
  std::optional<DerivedPattern<Space>> interior;  // none if that is the whole matrix
  DerivedPattern<Space> boundary;                 // its columns are places in `needed`
  Vector<std::int32_t, Space> boundary_rows;
  std::vector<std::int64_t> needed;  // local numbers, with the ghosts first
};

/// The entries of the rows `row_of(i)` whose `number(column)` isn't negative, in their order.
template <class Space, class RowOf, class Number>
DerivedPattern<Space> select_entries(const AnyPattern<Space>& A, std::int64_t cols,
                                     const Offsets<Space>& offsets, RowOf row_of, Number number) {
  const std::int64_t rows = offsets.starts.size() - 1;
  DerivedPattern<Space> part{{A.space, rows, cols, offsets.total},
                             {A.space, offsets.total, A.entries()}};
  copy_indices(set_up, A.space, footprint(offsets.starts.view()), part.pattern.offsets.out());
  const WritableIndices columns = part.pattern.columns.out(), origins = part.origins.out();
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
          origins.set(next++, k);
        }
      },
      grain);
  return part;
}

/// Renumbers the columns without those that have no entry. Returns their old numbers.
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

template <class Space>
SplitPattern<Space> split_pattern(const AnyPattern<Space>& A, Slice own) {
  const Space space = A.space;
  const auto* columns = static_cast<const std::int32_t*>(A.columns.data);
  const auto own_number = WEFT_LAMBDA(std::int64_t j) {
    return j < own.first + own.count ? j - own.first : -1;
  };
  Vector<std::int32_t, Space> count_storage(space, A.rows, uninitialized);
  std::int32_t* own_entries = count_storage.data();
  Backend<Space>::for_each(
      set_up, space, A.rows,
      WEFT_LAMBDA(std::int64_t i) {
        std::int32_t count = 0;
        for (std::int64_t k = A.offsets[i], end = A.offsets[i + 1]; k < end; ++k)
          count += own_number(columns[k]) >= 0 ? 1 : 0;
        own_entries[i] = count;
      },
      grain);
  auto listed = collect_few(
      space, A.rows, WEFT_LAMBDA(std::int64_t i) { return own_entries[i] < A.length(i) ? i : -1; });
  std::ranges::sort(listed);
  const std::vector<std::int32_t> narrow(listed.begin(), listed.end());
  auto boundary_rows = copy_to(space, view_of(narrow));
  const std::int32_t* row_of = boundary_rows.data();

  // The boundary's columns, with the ghosts first.
  const std::int64_t ghosts = A.cols - own.count;
  const auto turn_of = WEFT_LAMBDA(std::int64_t j) {
    return j < own.first ? j : j < own.first + own.count ? j - own.first + ghosts : j - own.count;
  };
  const auto offsets = offsets_from(
      set_up, space, boundary_rows.size(),
      WEFT_LAMBDA(std::int64_t i) { return A.length(row_of[i]); });
  SplitPattern<Space> split{std::nullopt,
                            select_entries(A, A.cols, offsets, ReadFrom{row_of}, turn_of),
                            std::move(boundary_rows),
                            {}};
  split.needed = close_column_gaps(split.boundary.pattern);
  for (std::int64_t& turn : split.needed)
    turn = turn < own.first ? turn : turn < ghosts ? turn + own.count : turn - ghosts + own.first;
  if (A.cols == own.count) return split;

  // With its boundary rows, the interior keeps A's symmetry, which a tuned stencil makes use of.
  const bool keeps_boundary = 8 * offsets.total < A.entries();
  split.interior = select_entries(
      A, own.count,
      offsets_from(
          set_up, space, A.rows,
          WEFT_LAMBDA(std::int64_t i) {
            return keeps_boundary || own_entries[i] == A.length(i) ? own_entries[i] : 0;
          }),
      WEFT_LAMBDA(std::int64_t i) { return i; }, own_number);
  return split;
}

/// Calls `use(interior, boundary)`.
template <class T, class Space, class Use>
void with_parts(SplitPattern<Space>& split, const AnyCsr<T, Space>& A, const Use& use) {
  const auto boundary = gather_values(set_up, std::move(split.boundary), A.values);
  if (!split.interior) return use(A, boundary.view());
  const auto interior = gather_values(set_up, std::move(*split.interior), A.values);
  use(interior.view(), boundary.view());
}

template <class T, class Space>
SplitMatrix<T, Space>::SplitMatrix(const AnyCsr<T, Space>& A, const Numbering& columns,
                                   const TuneOptions& options)
    : own_(columns.own()), boundary_rows_(A.space), sums_(A.space) {
  auto split = split_pattern<Space>(A, own_);
  with_parts(split, A, [&](const AnyCsr<T, Space>& interior, const AnyCsr<T, Space>& boundary) {
    interior_ = TunedOps<T, Space>::tune(interior, {options.expected_products}, Choice::best);
    boundary_ = TunedOps<T, Space>::tune(boundary, {options.expected_products}, Choice::best);
  });
  boundary_rows_ = std::move(split.boundary_rows);
  sums_ = {A.space, boundary_rows_.size()};
  for (std::int64_t& column : split.needed) column = columns.global(column);
  halo_ = std::make_unique<Exchange<T, Space>>(A.space, columns.range(), view_of(split.needed));
}

template <class T, class Space>
void SplitMatrix<T, Space>::write_values(const AnyCsr<T, Space>& A) {
  auto split = split_pattern<Space>(A, own_);
  with_parts(split, A, [&](const AnyCsr<T, Space>& interior, const AnyCsr<T, Space>& boundary) {
    TunedOps<T, Space>::write_values(*interior_, interior);
    TunedOps<T, Space>::write_values(*boundary_, boundary);
  });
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
