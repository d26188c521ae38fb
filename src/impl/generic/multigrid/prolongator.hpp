// The smoothed prolongator P = (I - omega W A) T (Vanek, Mandel and Brezina, 1996), where T = B
// R^-1 is the tentative one. A row of P reaches only the aggregates of its node's strong
// neighbours. An entry of A that leads to another aggregate counts toward the row's own, as if that
// went on there. So P still reproduces the near null space, whatever its dimension.
#pragma once

#include <cstdint>

#include <weft/impl/generic/multigrid/modes.hpp>

namespace weft::detail::multigrid {

/// Bounds the work of a hub's row. A mesh seldom has more than 10.
inline constexpr int most_reached = 16;

/// The aggregates that a node's rows of P reach, in rising order.
class Reach {
 public:
  /// With no `strengths`, only the node's own.
  WEFT_HOST_DEVICE Reach(const RowPattern& C, const Strength* strengths,
                         const std::int32_t* aggregate_of, std::int64_t node) {
    insert(aggregate_of[node]);
    if (strengths == nullptr) return;
    for (const std::int64_t k : C.row(node)) {
      if (strengths[k].is_strong()) insert(aggregate_of[C.columns[k]]);
    }
  }

  [[nodiscard]] WEFT_HOST_DEVICE int size() const { return size_; }
  [[nodiscard]] WEFT_HOST_DEVICE std::int32_t operator[](int i) const { return aggregates_[i]; }

 private:
  WEFT_HOST_DEVICE void insert(std::int32_t aggregate) {
    if (aggregate == none || size_ == most_reached) return;
    int place = size_;
    while (place > 0 && aggregates_[place - 1] > aggregate) --place;
    if (place > 0 && aggregates_[place - 1] == aggregate) return;
    for (int i = size_++; i > place; --i) aggregates_[i] = aggregates_[i - 1];
    aggregates_[place] = aggregate;
  }

  std::int32_t aggregates_[most_reached];
  int size_ = 0;
};

/// P has `modes` columns for each aggregate. `of_row` is from `aggregates_of_rows`.
template <class Space>
OwnedPattern<Space> prolongator_pattern(const AnyPattern<Space>& couplings,
                                        const Strength* strengths,
                                        const Aggregates<Space>& aggregates,
                                        const std::int32_t* of_row, std::int32_t block,
                                        std::int32_t modes) {
  const RowPattern C(couplings);
  const std::int32_t* aggregate_of = aggregates.of_node.data();
  const std::int64_t rows = couplings.rows * block;
  auto P = pattern_with_lengths(
      couplings.space, rows, aggregates.count * modes, WEFT_LAMBDA(std::int64_t i) {
        return of_row[i] == none
                   ? 0
                   : Reach(C, strengths, aggregate_of, static_cast<std::int32_t>(i) / block)
                             .size() *
                         modes;
      });
  const AnyIndices offsets = P.offsets.view();
  std::int32_t* columns = writable_columns(P);
  each_row(
      couplings.space, rows, WEFT_LAMBDA(std::int64_t i) {
        if (of_row[i] == none) return;
        const Reach reach(C, strengths, aggregate_of, static_cast<std::int32_t>(i) / block);
        std::int32_t* next = columns + offsets[i];
        for (int slot = 0; slot < reach.size(); ++slot) {
          for (std::int32_t m = 0; m < modes; ++m) *next++ = reach[slot] * modes + m;
        }
      });
  return P;
}

/// What P's values need of the tentative prolongator.
template <class T>
struct Tentative {
  const std::int32_t* aggregate_of;  // each row's
  const T* modes;                    // B, or null for the constant
  const T* inverses;                 // of each aggregate's R
  std::int32_t count;                // of the modes
};

/// P's values on its pattern. `conjugates` takes the weights' conjugates, for the adjoint of A.
template <class T, class Space>
Vector<T, Space> prolongator_values(const AnyCsr<T, Space>& matrix, const T* weights,
                                    bool conjugates, double omega, Tentative<T> tentative,
                                    const AnyPattern<Space>& pattern) {
  Vector<T, Space> values(matrix.space, pattern.entries(), uninitialized);
  const Rows<T> A(matrix);
  const RowPattern P(pattern);
  const std::int32_t count = tentative.count;
  T* out = values.data();
  // (I - omega W A) B, with a sum for each aggregate. A thread takes one mode of one row.
  each_row(
      matrix.space, matrix.rows * count, WEFT_LAMBDA(std::int64_t task) {
        const std::int64_t i = count == 1 ? task : task / count, m = task - i * count;
        const Span row = P.row(i);
        const int slots = static_cast<int>(row.last - row.first) / count;
        if (slots == 0) return;
        const auto slot_of = [&](std::int32_t aggregate, int otherwise) {
          for (int slot = 0; slot < slots; ++slot)
            otherwise = P.columns[row.first + slot * count] == aggregate * count ? slot : otherwise;
          return otherwise;
        };
        const auto mode = [&](std::int64_t j) {
          return tentative.modes != nullptr ? tentative.modes[j * count + m] : T{1};
        };
        const int own = slot_of(tentative.aggregate_of[i], 0);
        T sums[most_reached];
        for (int slot = 0; slot < slots; ++slot) sums[slot] = T{};
        std::int32_t last = tentative.aggregate_of[i];
        int slot = own;
        for (const std::int64_t k : A.row(i)) {
          const std::int32_t j = A.columns[k], aggregate = tentative.aggregate_of[j];
          if (aggregate == none) continue;
          if (aggregate != last) slot = slot_of(last = aggregate, own);
          sums[slot] = add(sums[slot], mul(A.values[k], mode(j)));
        }
        const T step = mul(omega, conjugates ? conjugated(weights[i]) : weights[i]);
        for (slot = 0; slot < slots; ++slot)
          out[row.first + slot * count + m] =
              sub(slot == own ? mode(i) : T{}, mul(step, sums[slot]));
      });
  if (tentative.modes == nullptr) return values;

  // Times R^-1, which is upper triangular, so the last column can be overwritten first.
  each_row(
      matrix.space, pattern.entries() / count, WEFT_LAMBDA(std::int64_t block) {
        T* row = out + block * count;
        const T* inverse = tentative.inverses + std::int64_t{P.columns[block * count]} * count;
        for (int j = count - 1; j >= 0; --j) {
          T sum{};
          for (int m = 0; m <= j; ++m) sum = add(sum, mul(row[m], inverse[m * count + j]));
          row[j] = sum;
        }
      });
  return values;
}

}  // namespace weft::detail::multigrid
