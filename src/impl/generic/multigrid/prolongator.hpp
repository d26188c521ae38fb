// The smoothed prolongator P = (I - omega W A) T (Vanek, Mandel and Brezina, 1996), where T = B
// R^-1 is the tentative one. A row of P reaches only the aggregates of its node's strong
// neighbours. An entry of A that leads to another aggregate counts toward the row's own, whose
// basis functions B R^-1 extend to any node. So P still reproduces the near null space, whatever
// its dimension.
#pragma once

#include <cstdint>
#include <utility>

#include <weft/impl/generic/multigrid/modes.hpp>

namespace weft::detail::multigrid {

/// The most aggregates in a row of P. A mesh seldom has more, and a hub mustn't.
inline constexpr int most_reached = 8;
/// The slot of an entry whose column is in no aggregate.
inline constexpr int no_slot = most_reached;

/// A sorted set of aggregates. It has no branch to mispredict, and stays in a GPU's registers.
class Reach {
 public:
  WEFT_HOST_DEVICE explicit Reach(std::int32_t own) {
    WEFT_DETAIL_UNROLL
    for (int s = 0; s < most_reached; ++s) aggregates_[s] = s == 0 ? own : vacant;
  }

  WEFT_HOST_DEVICE void insert(std::int32_t aggregate) {
    const bool is_new = (aggregate != none) & (slot_of(aggregate) == no_slot) &
                        (aggregates_[most_reached - 1] == vacant);
    std::int32_t carried = is_new ? aggregate : vacant;
    WEFT_DETAIL_UNROLL
    for (std::int32_t& held : aggregates_) {
      const std::int32_t larger = max(held, carried);
      held = min(held, carried);
      carried = larger;
    }
  }

  [[nodiscard]] WEFT_HOST_DEVICE int slot_of(std::int32_t aggregate) const {
    int slot = no_slot;
    WEFT_DETAIL_UNROLL
    for (int s = 0; s < most_reached; ++s) slot += aggregates_[s] == aggregate ? s - no_slot : 0;
    return slot;
  }

  [[nodiscard]] WEFT_HOST_DEVICE int size() const {
    int count = 0;
    WEFT_DETAIL_UNROLL
    for (const std::int32_t held : aggregates_) count += held != vacant ? 1 : 0;
    return count;
  }

 private:
  static constexpr std::int32_t vacant = highest<std::int32_t>;
  std::int32_t aggregates_[most_reached];
};

/// Renumbers a row's slots without those that none of its entries has. Returns how many are left.
WEFT_HOST_DEVICE inline int close_gaps(std::uint8_t* slots, Span row, unsigned used) {
  std::uint8_t numbers[most_reached + 1];
  std::uint8_t count = 0;
  for (int s = 0; s < most_reached; ++s) numbers[s] = (used >> s & 1) != 0 ? count++ : 0;
  numbers[no_slot] = no_slot;
  for (const std::int64_t k : row) slots[k] = numbers[slots[k]];
  return count;
}

template <class Space>
struct ProlongatorPattern {
  OwnedPattern<Space> P;  // with a column for each mode of each aggregate
  Vector<std::uint8_t, Space>
      slots;  // for each entry of A: the aggregate of its row that it adds to
  Vector<std::uint8_t, Space> own_slots;  // for each row: its diagonal's
};

/// `of_row` is from `aggregates_of_rows`. With no `strengths`, a row reaches its own aggregate
/// alone.
template <class Space>
ProlongatorPattern<Space> prolongator_pattern(const AnyPattern<Space>& matrix,
                                              const AnyPattern<Space>& couplings,
                                              const Strength* strengths,
                                              const Aggregates<Space>& aggregates,
                                              const std::int32_t* of_row, std::int32_t block,
                                              std::int32_t modes) {
  const Space space = matrix.space;
  const RowPattern A(matrix), C(couplings);
  const std::int32_t* of_node = aggregates.of_node.data();
  Vector<std::uint8_t, Space> slot_storage(space, matrix.entries(), uninitialized);
  Vector<std::uint8_t, Space> own_storage(space, matrix.rows, uninitialized);
  std::uint8_t *slots = slot_storage.data(), *own_slots = own_storage.data();
  auto P = pattern_with_lengths(
      space, matrix.rows, aggregates.count * modes, WEFT_LAMBDA(std::int64_t i) {
        if (of_row[i] == none || matrix.length(i) == 0) return 0;
        Reach reach(of_row[i]);
        if (strengths != nullptr) {
          for (const std::int64_t k :
               C.row(block == 1 ? i : static_cast<std::int32_t>(i) / block)) {
            if (strengths[k].is_strong()) reach.insert(of_node[C.columns[k]]);
          }
        }
        const int own = reach.slot_of(of_row[i]);
        unsigned used = 0;
        for (const std::int64_t k : A.row(i)) {
          const std::int32_t aggregate = of_row[A.columns[k]];
          const int found = reach.slot_of(aggregate),
                    slot = ((found == no_slot) & (aggregate != none)) ? own : found;
          slots[k] = static_cast<std::uint8_t>(slot);
          used |= 1U << slot;
        }
        // One row of a node may have fewer neighbours than the node.
        const bool has_gaps = used % (1U << no_slot) != (1U << reach.size()) - 1;
        const int size = has_gaps ? close_gaps(slots, A.row(i), used) : reach.size();
        own_slots[i] = has_gaps ? slots[lower_bound(A.columns, A.row(i).first, A.row(i).last, i)]
                                : static_cast<std::uint8_t>(own);
        return size * modes;
      });

  const AnyIndices offsets = P.offsets.view();
  std::int32_t* columns = writable_columns(P);
  each_row(
      space, matrix.rows, WEFT_LAMBDA(std::int64_t i) {
        if (offsets[i] == offsets[i + 1]) return;
        std::int32_t reached[most_reached + 1];
        for (const std::int64_t k : A.row(i)) reached[slots[k]] = of_row[A.columns[k]];
        reached[own_slots[i]] = of_row[i];
        const std::int32_t* aggregate = reached;
        for (std::int64_t k = offsets[i], end = offsets[i + 1]; k < end; ++aggregate) {
          for (std::int32_t m = 0; m < modes; ++m) columns[k++] = *aggregate * modes + m;
        }
      });
  return {std::move(P), std::move(slot_storage), std::move(own_storage)};
}

/// `Width` sums for each aggregate that a row reaches. A GPU keeps an array in registers only if
/// all its indices are constants, so with `Unrolled` each access tries every slot.
template <class T, int Width, bool Unrolled>
struct SlotSums {
  T sums[most_reached + 1][Width] = {};

  WEFT_HOST_DEVICE void add_to(int slot, int m, T term) {
    if constexpr (Unrolled) {
      WEFT_DETAIL_UNROLL
      for (int i = 0; i < most_reached; ++i)
        sums[i][m] = i == slot ? add(sums[i][m], term) : sums[i][m];
    } else {
      sums[slot][m] = add(sums[slot][m], term);
    }
  }
};

/// (I - omega W A) B, with a sum for each aggregate. A thread takes `Width` modes of one row.
template <int Width, class T, class Space>
void smooth_modes(const AnyCsr<T, Space>& matrix, const T* weights, double omega,
                  const Modes<T, Space>& modes, const ProlongatorPattern<Space>& pattern, T* out) {
  const Rows<T> A(matrix);
  const RowPattern P(pattern.P.view());
  const std::uint8_t *slots = pattern.slots.data(), *own_slots = pattern.own_slots.data();
  const std::int32_t count = modes.count, tasks = count / Width;
  const T* B = modes.data();
  each_row(
      matrix.space, matrix.rows * tasks, WEFT_LAMBDA(std::int64_t task) {
        const std::int64_t i = tasks == 1 ? task : task / tasks, first = (task - i * tasks) * Width;
        const Span row = P.row(i);
        if (row.first == row.last) return;
        SlotSums<T, Width, !Backend<Space>::is_synchronous> of_slots;
        for (const std::int64_t k : A.row(i)) {
          const T value = A.values[k];
          const int slot = slots[k];
          if (B == nullptr) {
            of_slots.add_to(slot, 0, value);
            continue;
          }
          const T* mode = B + std::int64_t{A.columns[k]} * count + first;
          for (int m = 0; m < Width; ++m) of_slots.add_to(slot, m, mul(value, mode[m]));
        }
        const T step = mul(omega, weights[i]);
        const int own_slot = own_slots[i];
        for (int m = 0; m < Width; ++m) {
          const T own = B != nullptr ? B[task * Width + m] : T{1};
          WEFT_DETAIL_UNROLL
          for (int slot = 0; slot < most_reached; ++slot) {
            const std::int64_t k = row.first + first + m + std::int64_t{slot} * count;
            if (k >= row.last) break;
            out[k] = sub(slot == own_slot ? own : T{}, mul(step, of_slots.sums[slot][m]));
          }
        }
      });
}

/// P's values on its pattern. `inverses` are those of each aggregate's R.
template <class T, class Space>
Vector<T, Space> prolongator_values(const AnyCsr<T, Space>& matrix, const T* weights, double omega,
                                    const Modes<T, Space>& modes, const T* inverses,
                                    const ProlongatorPattern<Space>& pattern) {
  Vector<T, Space> values(matrix.space, pattern.P.columns.size(), uninitialized);
  const RowPattern P(pattern.P.view());
  const std::int32_t count = modes.count;
  T* out = values.data();
  // A host thread walks a row once for all six rigid body modes, and a GPU has threads to spare.
  constexpr int wide = Backend<Space>::is_synchronous ? 6 : 1;
  count % wide == 0 ? smooth_modes<wide>(matrix, weights, omega, modes, pattern, out)
                    : smooth_modes<1>(matrix, weights, omega, modes, pattern, out);
  if (modes.data() == nullptr) return values;

  // Times R^-1, which is upper triangular, so the last column can be overwritten first.
  each_row(
      matrix.space, values.size() / count, WEFT_LAMBDA(std::int64_t block) {
        T* row = out + block * count;
        const T* inverse = inverses + std::int64_t{P.columns[block * count]} * count;
        for (int j = count - 1; j >= 0; --j) {
          T sum{};
          for (int m = 0; m <= j; ++m) sum = add(sum, mul(row[m], inverse[m * count + j]));
          row[j] = sum;
        }
      });
  return values;
}

}  // namespace weft::detail::multigrid
