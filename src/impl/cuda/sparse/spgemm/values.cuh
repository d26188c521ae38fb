// The values of a row: a warp adds its terms in shared memory. Terms from one canonical row of B
// never meet, so each such row takes one turn, and the order of every sum is fixed without atomics.
#pragma once

#include <cstdint>

#include <weft/detail/arithmetic.hpp>
#include <weft/impl/cuda/primitives/join.cuh>
#include <weft/impl/cuda/sparse/spgemm/hashed_rows.cuh>
#include <weft/impl/cuda/sparse/spgemm/terms.cuh>

namespace weft::detail::gpu {

/// The padded place of a column among `length` sorted ones, which must have it.
template <int Capacity>
__device__ int place_of(const int* columns, int length, int column) {
  int place = 0;
#pragma unroll
  for (int step = Capacity / 2; step > 0; step /= 2) {
    if (step >= warp_size && step >= length) continue;
    if (columns[place + padded(step)] <= column) place += padded(step);
  }
  return place;
}

template <class T>
struct LoadedTerm {
  Term term;
  int column;
  T factor_of_b;
};

/// Adds each term of row `a` that lies in the window to `sum_of(column)`. The whole warp calls that
/// together, and lanes with no term pass `no_column`.
template <class T, class SumOf>
__device__ void add_terms(const FactorPair& factors, const ProductValues<T>& values, RowSpan a,
                          Window window, const SumOf& sum_of) {
  const auto load = [&](const Term& term) {
    if (!term.exists) return LoadedTerm<T>{term, no_column, T{}};
    return LoadedTerm<T>{term, __ldg(factors.b_columns + term.entry_of_b),
                         value_of_b(factors, values.b, term.entry_of_b)};
  };
  for (int first = 0; first < a.length; first += warp_size) {
    const Chunk chunk = chunk_at(factors, a, first, window);
    const T factor_of_a = chunk.holds_entry() ? values.a[a.first + first + chunk.entry()] : T{};
    for_each_step(chunk, 0, warp_size, load, [&](const LoadedTerm<T>& loaded) {
      const T product = mul(from_lane(factor_of_a, loaded.term.holder), loaded.factor_of_b);
      Packed<T>& sum = sum_of(loaded.column);
      // With duplicates in B, any two terms may meet.
      const unsigned heads = factors.b_is_canonical ? loaded.term.heads : ~1U;
      const int own_turn = loaded.term.exists ? Chunk::turn_of(heads) : -1;
#pragma unroll 1
      for (int turn = 0, last = __popc(heads); turn <= last; ++turn) {
        if (turn == own_turn) sum = Packed<T>::of(add(sum.get(), product));
        __syncwarp();
      }
      return true;
    });
  }
}

/// For pieces whose columns are known: a term finds its entry by a binary search.
template <int Capacity, class T>
__global__ void __launch_bounds__(row_warps* warp_size)
    values_kernel(FactorPair factors, const Piece* pieces, std::int64_t count, ProductPattern C,
                  ProductValues<T> values) {
  __shared__ int all_columns[row_warps][padded(Capacity)];
  __shared__ Packed<T> all_sums[row_warps][padded(Capacity)];
  if (warp_of_grid() >= count) return;
  int* columns = all_columns[warp_rank()];
  Packed<T>* sums = all_sums[warp_rank()];
  const Piece piece = pieces[warp_of_grid()];
  const RowSpan a(factors.a_offsets, piece.row), c(C.offsets, piece.row);
  const std::int64_t first_entry = c.first + piece.first;
  const int length = min(c.length - piece.first, Capacity);
#pragma unroll
  for (int pass = 0; pass < Capacity / warp_size; ++pass) {
    const int i = pass * warp_size + lane_rank();
    columns[padded(i)] = i < length ? __ldcs(C.columns + first_entry + i) : no_column;
    if (i < length) sums[padded(i)] = Packed<T>::of(empty_sum<T>());
  }
  __syncwarp();
  const Window window =
      length < c.length ? Window{columns[0], columns[padded(length - 1)]} : Window{};

  add_terms(factors, values, a, window, [=](int column) -> Packed<T>& {
    return sums[place_of<Capacity>(columns, length, column)];
  });
  for (int i = lane_rank(); i < length; i += warp_size)
    values.c[first_entry + i] = sums[padded(i)].get();
}

/// Finds the columns and the values of short rows in one walk, with a sum for each slot of the set.
template <class T>
__global__ void __launch_bounds__(row_warps* warp_size)
    hashed_entries_kernel(FactorPair factors, const Piece* rows, std::int64_t count,
                          ProductPattern C, ProductValues<T> values) {
  using Set = ColumnSet<short_row, 2 * short_row>;
  __shared__ Set sets[row_warps];
  __shared__ Packed<T> all_sums[row_warps][Set::size];
  __shared__ int lists[row_warps][padded(short_row)];
  if (warp_of_grid() >= count) return;
  Set& set = sets[warp_rank()];
  Packed<T>* sums = all_sums[warp_rank()];
  int* list = lists[warp_rank()];
  const int row = rows[warp_of_grid()].row;
  const RowSpan a(factors.a_offsets, row), c(C.offsets, row);
  set.clear();
  int length = 0;
  add_terms(factors, values, a, {}, [&](int column) -> Packed<T>& {
    const unsigned slot = set.add(column, length, [=](int added, unsigned its_slot, int n) {
      list[padded(n)] = added;
      sums[its_slot] = Packed<T>::of(empty_sum<T>());
    });
    __syncwarp();
    return sums[slot];
  });
  sort_list<short_row>(list, length);
  for (int i = lane_rank(); i < length; i += warp_size) {
    const int column = C.columns[c.first + i] = list[padded(i)];
    values.c[c.first + i] = sums[set.slot_of(column)].get();
  }
}

}  // namespace weft::detail::gpu
