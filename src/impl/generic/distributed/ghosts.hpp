// The kernels and the messages of overlap.hpp.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include <weft/detail/search.hpp>
#include <weft/distributed/detail/delivery.hpp>
#include <weft/impl/generic/distributed/overlap.hpp>
#include <weft/impl/generic/lambda.hpp>
#include <weft/impl/generic/sparse/entries.hpp>
#include <weft/space/detail/await.hpp>

namespace weft::detail::distributed {

inline constexpr const char* set_up = "distributed set-up";
inline constexpr std::int64_t grain = 1024;

template <class Space>
Vector<std::uint8_t, Serial> pack_bytes(const Vector<std::int64_t, Space>& indices,
                                        const std::uint8_t* array, std::int64_t bytes) {
  Vector<std::uint8_t, Space> packed(indices.space(), indices.size() * bytes, uninitialized);
  std::uint8_t* out = packed.data();
  const std::int64_t* index = indices.data();
  Backend<Space>::for_each(
      set_up, indices.space(), indices.size(),
      WEFT_LAMBDA(std::int64_t k) {
        const std::uint8_t* element = array + index[k] * bytes;
        std::int64_t b = 0;
        for (; b + 4 <= bytes; b += 4) __builtin_memcpy(out + k * bytes + b, element + b, 4);
        for (; b < bytes; ++b) out[k * bytes + b] = element[b];
      },
      grain);
  return copy_to(Serial{}, packed);
}

template <class Space>
void GhostPlan<Space>::refresh(void* array, std::int64_t element_bytes) const {
  const VectorView<std::uint8_t, Space> bytes(
      Unchecked{}, sent.space(), static_cast<std::uint8_t*>(array), size() * element_bytes, 1);
  const Slice inner{own.first * element_bytes, own.count * element_bytes};
  const auto out = pack_bytes(sent, bytes.data() + inner.first, element_bytes);
  Vector<std::uint8_t, Serial> in({}, neighbours.received() * element_bytes, uninitialized);
  neighbours.exchange(out.data(), in.data(), element_bytes);
  place_around(in.view(), inner, bytes);
}

template <class Space>
void GhostPlan<Space>::raise_owners(std::int32_t* array) const {
  const VectorView<std::int32_t, Space> whole(Unchecked{}, sent.space(), array, size(), 1);
  const std::int64_t above = neighbours.received() - own.first;
  Vector<std::int32_t, Serial> out({}, neighbours.received()), in({}, sent.size());
  copy(whole.slice(0, own.first), out.view().slice(0, own.first));
  copy(whole.slice(own.first + own.count, above), out.view().slice(own.first, above));
  neighbours.reversed().exchange(out.data(), in.data(), sizeof(std::int32_t));

  const auto arrived = copy_to(sent.space(), in);
  const std::int32_t* theirs = arrived.data();
  const std::int64_t* index = sent.data();
  std::int32_t* part = array + own.first;
  Backend<Space>::for_each(
      set_up, sent.space(), sent.size(),
      WEFT_LAMBDA(std::int64_t k) { weft::atomic_max(part + index[k], theirs[k]); }, grain);
}

template <class Space>
Overlap<Space>::Overlap(Space space, Numbering numbering) : own_(numbering.own()) {
  Routes routes = plan_routes(set_up, numbering.range(), view_of(numbering.ghosts()));
  auto ghosts = copy_to(space, view_of(numbering.ghosts()));
  const std::vector<std::int64_t> sent(routes.sent.begin(), routes.sent.end());
  shared_ = std::make_shared<Shared>(
      Shared{std::move(numbering),
             {std::move(routes.neighbours), copy_to(space, view_of(sent)), own_},
             std::move(ghosts)});
}

/// Collective. The offsets of the overlap's rows, of which `A` has the own ones.
template <class Space>
Offsets<Space> offsets_with_ghosts(const AnyPattern<Space>& A, const GhostPlan<Space>& rows) {
  Vector<std::int64_t, Space> lengths(A.space, rows.size() + 1);
  assign(
      set_up, lengths.view().slice(rows.own.first, A.rows),
      WEFT_LAMBDA(std::int64_t i) { return A.length(i); });
  rows.refresh(lengths.data(), sizeof(std::int64_t));
  return offsets_in_place(std::move(lengths));
}

/// The plan for the entries of the rows that `rows` exchanges.
template <class Space>
GhostPlan<Space> plan_entries(const AnyPattern<Space>& A, const GhostPlan<Space>& rows,
                              const Offsets<Space>& offsets) {
  const std::int64_t* sent_row = rows.sent.data();
  const auto packed = offsets_from(
      set_up, A.space, rows.sent.size(),
      WEFT_LAMBDA(std::int64_t k) { return A.length(sent_row[k]); });
  GhostPlan<Space> entries{rows.neighbours,
                           {A.space, packed.total, uninitialized},
                           {fetch(offsets.starts.view(), rows.own.first), A.entries()}};
  const std::int64_t* start = packed.starts.data();
  std::int64_t* sent = entries.sent.data();
  Backend<Space>::for_each(
      set_up, A.space, rows.sent.size(),
      WEFT_LAMBDA(std::int64_t k) {
        for (std::int64_t j = 0; j < start[k + 1] - start[k]; ++j)
          sent[start[k] + j] = A.offsets[sent_row[k]] + j;
      },
      grain);

  const auto count_entries = [](std::vector<Message>& messages, const auto& starts, Slice skipped) {
    std::int64_t first = 0;
    for (Message& m : messages) {
      const std::int64_t row = m.first + (m.first >= skipped.first ? skipped.count : 0);
      m = {m.rank, first, fetch(starts.view(), row + m.count) - fetch(starts.view(), row)};
      first += m.count;
    }
  };
  count_entries(entries.neighbours.sends, packed.starts, {0, 0});
  count_entries(entries.neighbours.receives, offsets.starts, rows.own);
  return entries;
}

/// out[k] = table[indices[k]]
template <class Space>
void look_up(const Vector<std::int32_t, Space>& table, AnyIndices indices,
             VectorView<std::int32_t, Space> out) {
  if (out.size() > 0) gather_by_origins(set_up, indices, table.data(), out);
}

template <class Space>
GhostRows<Space>::GhostRows(const AnyPattern<Space>& A, const Numbering* columns,
                            const Overlap<Space>& rows) {
  if (columns == nullptr) return;
  auto offsets = offsets_with_ghosts(A, *rows.plan());
  GhostPlan<Space> entries = plan_entries(A, *rows.plan(), offsets);

  Vector<std::int32_t, Space> listed(A.space, entries.sent.size(), uninitialized);
  if (!listed.empty()) {
    gather_by_origins(set_up, footprint(entries.sent.view()),
                      static_cast<const std::int32_t*>(A.columns.data), listed.view());
  }
  const auto on_host = copy_to(Serial{}, listed);
  Vector<std::int64_t, Serial> out({}, listed.size(), uninitialized);
  const GlobalIndex global{columns->own().first, columns->own().count,
                           columns->range().first() - columns->own().first,
                           columns->ghosts().data()};
  std::ranges::transform(on_host, out.begin(), global);
  std::vector<std::int64_t> in(static_cast<std::size_t>(entries.neighbours.received()));
  entries.neighbours.exchange(out.data(), in.data(), sizeof(std::int64_t));

  Numbering wider = columns->with(in);
  const auto numbers = wider.locals(in);
  auto of_ghosts = copy_to(A.space, view_of(numbers));
  auto widened = columns->table_into(A.space, wider);
  IndexArray<Space> starts(A.space, rows.size() + 1, offsets.total);
  copy_indices(set_up, A.space, footprint(offsets.starts.view()), starts.out());
  state_ = std::make_shared<State>(State{std::move(starts), std::move(of_ghosts),
                                         std::move(widened), std::move(wider), std::move(entries)});
}

template <class Space>
Vector<std::int32_t, Space> GhostRows<Space>::columns_around(const AnyPattern<Space>& A) const {
  const Slice own = state_->entries.own;
  Vector<std::int32_t, Space> numbers(A.space, state_->entries.size(), uninitialized);
  look_up(state_->widened, A.columns, numbers.view().slice(own.first, own.count));
  place_around(state_->of_ghosts.view(), own, numbers.view());
  return numbers;
}

template <class Value>
struct IsListed {
  Value value;
  WEFT_HOST_DEVICE std::int64_t operator()(std::int64_t i) const { return value(i) >= 0 ? 1 : 0; }
};

/// `value(i)` for each `i` below `n` for which that isn't negative, in any order. Waits.
template <class Space, class Value>
std::vector<std::int64_t> collect_few(Space space, std::int64_t n, Value value) {
  const auto count = await<std::int64_t>(space, [&](std::int64_t* sum) {
    Backend<Space>::reduce(set_up, space, n, Sum<std::int64_t>{}, IsListed<Value>{value},
                           StoreTo<std::int64_t>{sum});
  });
  Vector<std::int64_t, Space> list(space, count + 1);
  std::int64_t* found = list.data();
  Backend<Space>::for_each(
      set_up, space, count > 0 ? n : 0,
      WEFT_LAMBDA(std::int64_t i) {
        if (const std::int64_t own = value(i); own >= 0)
          found[weft::atomic_add(found + count, std::int64_t{1})] = own;
      },
      grain);
  std::vector<std::int64_t> on_host(static_cast<std::size_t>(count));
  copy(list.view().slice(0, count), view_of(on_host));
  return on_host;
}

template <class Space>
Localised<Space> OverlapOps<Space>::localise(const Ranges& range, Space space, AnyIndices indices) {
  const std::int64_t first = range.first(), count = range.local_size();
  Localised<Space> local{{range, collect_few(
                                     space, indices.size,
                                     WEFT_LAMBDA(std::int64_t k) {
                                       const std::int64_t index = indices[k];
                                       return index < first || index >= first + count ? index : -1;
                                     })},
                         {space, indices.size, uninitialized}};
  const auto ghost_storage = copy_to(space, view_of(local.numbering.ghosts()));
  const std::int64_t *ghosts = ghost_storage.data(), ghost_count = ghost_storage.size();
  const std::int64_t shift = local.numbering.own().first - first;
  assign(
      set_up, local.numbers.view(), WEFT_LAMBDA(std::int64_t k) {
        const std::int64_t index = indices[k];
        if (index >= first && index < first + count)
          return static_cast<std::int32_t>(index + shift);
        if (index < 0) return std::int32_t{-1};
        return static_cast<std::int32_t>(lower_bound(ghosts, 0, ghost_count, index) +
                                         (index < first ? 0 : count));
      });
  return local;
}

template <class Space>
Numbering OverlapOps<Space>::trim(const AnyPattern<Space>& A, const Numbering& columns) {
  const Slice own = columns.own();
  auto used = collect_few(
      A.space, A.entries(), WEFT_LAMBDA(std::int64_t k) {
        const std::int64_t j = A.columns[k];
        return j < own.first || j >= own.first + own.count ? j : -1;
      });
  for (std::int64_t& column : used) column = columns.global(column);
  return {columns.range(), used};
}

template <class Space>
OwnedPattern<Space> OverlapOps<Space>::renumber(const AnyPattern<Space>& A, const Numbering& from,
                                                const Numbering& to) {
  IndexArray<Space> offsets(A.space, A.rows + 1, A.entries());
  copy_indices(set_up, A.space, A.offsets, offsets.out());
  Vector<std::int32_t, Space> columns(A.space, A.entries(), uninitialized);
  look_up(from.table_into(A.space, to), A.columns, columns.view());
  return {A.rows, to.size(), std::move(offsets), std::move(columns)};
}

template <class Space>
IndexArray<Space> OverlapOps<Space>::pad_rows(const AnyPattern<Space>& A, const Numbering& rows) {
  IndexArray<Space> padded(A.space, rows.size() + 1, A.entries());
  const WritableIndices out = padded.out();
  const std::int64_t below = rows.own().first;
  Backend<Space>::for_each(
      set_up, A.space, padded.size(),
      WEFT_LAMBDA(std::int64_t i) { out.set(i, A.offsets[min(max(i - below, 0), A.rows)]); },
      grain);
  return padded;
}

template <class Space>
DerivedPattern<Space> OverlapOps<Space>::slice_rows(const AnyPattern<Space>& A, AnyIndices origins,
                                                    Slice rows) {
  const std::int64_t first = fetch(A.space, A.offsets, rows.first);
  const std::int64_t count = fetch(A.space, A.offsets, rows.first + rows.count) - first;
  DerivedPattern<Space> part{{A.space, rows.count, A.cols, count}, {A.space, count, A.entries()}};
  const WritableIndices offsets = part.pattern.offsets.out(), columns = part.pattern.columns.out(),
                        places = part.origins.out();
  Backend<Space>::for_each(
      set_up, A.space, max(count, rows.count + 1),
      WEFT_LAMBDA(std::int64_t k) {
        if (k <= rows.count) offsets.set(k, A.offsets[rows.first + k] - first);
        if (k >= count) return;
        columns.set(k, A.columns[first + k]);
        places.set(k, origins.data != nullptr ? origins[first + k] : first + k);
      },
      grain);
  return part;
}

template <class Space>
Overlap<Space> OverlapOps<Space>::rows_reaching(const AnyPattern<Space>& A, const Ranges& rows,
                                                const Numbering& columns) {
  // Each pair of a row and a ghost, in one number.
  const Slice own = columns.own();
  Vector<std::int64_t, Space> storage(A.space, A.entries(), uninitialized);
  std::int64_t* pairs = storage.data();
  for_each_entry(
      set_up, A, WEFT_LAMBDA(std::int64_t i, std::int64_t k) {
        const std::int64_t j = A.columns[k];
        pairs[k] = j < own.first || j >= own.first + own.count ? i << 32 | j : -1;
      });
  std::vector<int> owners;
  std::vector<std::int64_t> sent;
  for (const std::int64_t pair : collect_few(A.space, A.entries(), ReadFrom{pairs})) {
    const int owner = columns.range().owner(columns.global(pair & 0xffffffff));
    const std::int64_t row = rows.first() + (pair >> 32);
    if (!sent.empty() && row == sent.back() && owner == owners.back()) continue;
    owners.push_back(owner);
    sent.push_back(row);
  }
  const auto rank_of = [&](std::size_t k) { return owners[k]; };
  return {A.space, Numbering(rows, deliver(communicator_of(rows), sent, rank_of).records)};
}

}  // namespace weft::detail::distributed
