// Sorts the rows of a product among the kernels of spgemm/, by their size, and launches those.
#include <weft/impl/cuda/sparse/row_product.hpp>

#include <array>
#include <cstddef>
#include <cstdint>

#include <weft/dense/copy.hpp>
#include <weft/dense/scalar.hpp>
#include <weft/impl/cuda/sparse/spgemm/hashed_rows.cuh>
#include <weft/impl/cuda/sparse/spgemm/long_rows.cuh>
#include <weft/impl/cuda/sparse/spgemm/merged_rows.cuh>
#include <weft/impl/cuda/sparse/spgemm/values.cuh>

namespace weft::detail::gpu {
namespace {

using Pieces = Vector<Piece, Cuda>;

// A merge pays for all its ways, used or not, so there are two sizes.
constexpr int few_ways = 8;
constexpr int many_ways = 16;

int ways_for(const FactorPair& factors) {
  return factors.a_entries < std::int64_t{factors.rows} * (few_ways - 1) ? few_ways : many_ways;
}

Grid thread_for_each_row(const FactorPair& factors) {
  return grid_for(div_up(std::int64_t{factors.rows}, merge_threads), merge_threads);
}

/// Launches `kernel(factors, pieces, count, arguments...)` with a warp for each piece.
template <class Kernel, class... Arguments>
void launch_warps(const Operation& op, Kernel kernel, const FactorPair& factors,
                  const Piece* pieces, std::int64_t count, Arguments... arguments) {
  if (count == 0) return;
  launch(op, kernel, grid_for(div_up(count, row_warps), row_warps * warp_size), factors, pieces,
         count, arguments...);
}

void launch_long_rows(const Operation& op, const FactorPair& factors, const Piece* rows,
                      std::int64_t count, std::int64_t* lengths, ProductPattern C) {
  if (count == 0) return;
  Grid grid = grid_for(count, bitmap_threads);
  grid.shared_bytes = static_cast<std::size_t>(bitmap_words(factors)) * sizeof(unsigned);
  launch(op, long_rows_kernel<bitmap_threads>, grid, factors, rows, lengths, C);
}

struct Bins {
  PieceList short_rows, medium_rows, long_rows, pieces;
  int* merges_any;
};

__global__ void __launch_bounds__(merge_threads)
    bin_kernel(FactorPair factors, int ways, ProductPattern C, Bins bins) {
  const int row = row_of_thread(factors);
  const RowSpan a = row >= 0 ? RowSpan(factors.a_offsets, row) : RowSpan();
  const RowSpan c = row >= 0 ? RowSpan(C.offsets, row) : RowSpan();
  const bool merges = is_merged(factors, ways, a, c);
  if (__syncthreads_or(merges) != 0 && thread_rank() == 0) *bins.merges_any = 1;
  const int length = merges || a.length > RowProduct::longest_row ? 0 : c.length;
  bins.short_rows.append(row, length > 0 && length <= short_row);
  bins.medium_rows.append(row, length > short_row && length <= medium_row);
  bins.long_rows.append(row, length > medium_row);
  const int count = length > medium_row ? (length - 1) / medium_row + 1 : 0;
  Piece* pieces = bins.pieces.pieces + reserve(bins.pieces.size, count);
  for (int i = 0; i < count; ++i) pieces[i] = {row, i * medium_row};
}

template <class T>
void fill_merged_rows(const Operation& op, const FactorPair& factors,
                      const RowProduct::Schedule& schedule, ProductPattern C,
                      ProductValues<T> values) {
  if (!schedule.merges_any) return;
  launch(op,
         ways_for(factors) == few_ways ? fill_merged_kernel<few_ways, T>
                                       : fill_merged_kernel<many_ways, T>,
         thread_for_each_row(factors), factors, C, values);
}

/// Of the medium and long rows.
void find_longer_columns(const Operation& op, const FactorPair& factors,
                         const RowProduct::Schedule& rows, ProductPattern C) {
  launch_long_rows(op, factors, rows.long_rows.data(), rows.long_rows.size(), nullptr, C);
  launch_warps(op, hashed_columns_kernel<medium_row>, factors, rows.medium_rows.data(),
               rows.medium_rows.size(), C);
}

template <class T>
void find_longer_values(const Operation& op, const FactorPair& factors,
                        const RowProduct::Schedule& rows, ProductPattern C,
                        ProductValues<T> values) {
  for (const Pieces* list : {&rows.pieces, &rows.medium_rows})
    launch_warps(op, values_kernel<medium_row, T>, factors, list->data(), list->size(), C, values);
}

}  // namespace

// Each kernel counts the rows that it can, and lists the rest for the next.
void RowProduct::count(const char* name, Cuda space, const FactorPair& factors,
                       std::int64_t* lengths) {
  if (factors.a_entries == 0) return;
  const Operation op(name, space);
  Scalar<int, Cuda> unmerged(space), overflowed(space);
  Pieces rows(space, factors.rows, uninitialized);
  launch(op,
         ways_for(factors) == few_ways ? count_merged_kernel<few_ways>
                                       : count_merged_kernel<many_ways>,
         thread_for_each_row(factors), factors, lengths, {rows.data(), unmerged.data()});
  Pieces long_rows(space, unmerged.get(), uninitialized);
  if (long_rows.empty()) return;
  launch_warps(op, count_hashed_kernel<medium_row>, factors, rows.data(), long_rows.size(), lengths,
               PieceList{long_rows.data(), overflowed.data()});
  launch_long_rows(op, factors, long_rows.data(), overflowed.get(), lengths, {});
}

auto RowProduct::schedule(const char* name, Cuda space, const FactorPair& factors, ProductPattern C)
    -> Schedule {
  const auto list = [&](std::int64_t most) { return Pieces(space, most, uninitialized); };
  const auto rows_past = [&](int length) {
    return list(min(C.entries / (length + 1), factors.rows));
  };
  Schedule bins{rows_past(0), rows_past(short_row), rows_past(medium_row),
                list(C.entries / (medium_row / 2)), false};
  if (C.entries == 0) return bins;
  const std::array lists{&bins.short_rows, &bins.medium_rows, &bins.long_rows, &bins.pieces};
  Vector<int, Cuda> sizes(space, lists.size() + 1);
  const auto bin = [&](std::size_t i) { return PieceList{lists[i]->data(), sizes.data() + i}; };
  launch({name, space}, bin_kernel, thread_for_each_row(factors), factors, ways_for(factors), C,
         {bin(0), bin(1), bin(2), bin(3), sizes.data() + lists.size()});
  const auto found = copy_to(Serial{}, sizes);
  const int* size = found.data();
  for (Pieces* kept : lists) *kept = copy_to(space, kept->view().slice(0, *size++));
  bins.merges_any = *size != 0;
  return bins;
}

void RowProduct::find_columns(const char* name, Cuda space, const FactorPair& factors,
                              const Schedule& schedule, ProductPattern C) {
  const Operation op(name, space);
  fill_merged_rows(op, factors, schedule, C, ProductValues<void>{});
  find_longer_columns(op, factors, schedule, C);
  launch_warps(op, hashed_columns_kernel<short_row>, factors, schedule.short_rows.data(),
               schedule.short_rows.size(), C);
}

template <class T>
void RowProduct::find_values(const char* name, Cuda space, const FactorPair& factors,
                             const Schedule& schedule, ProductPattern C, ProductValues<T> values) {
  const Operation op(name, space);
  fill_merged_rows(op, factors, schedule, {C.offsets, nullptr, C.entries}, values);
  find_longer_values(op, factors, schedule, C, values);
  launch_warps(op, values_kernel<short_row, T>, factors, schedule.short_rows.data(),
               schedule.short_rows.size(), C, values);
}

template <class T>
void RowProduct::find_entries(const char* name, Cuda space, const FactorPair& factors,
                              const Schedule& schedule, ProductPattern C, ProductValues<T> values) {
  const Operation op(name, space);
  fill_merged_rows(op, factors, schedule, C, values);
  find_longer_columns(op, factors, schedule, C);
  find_longer_values(op, factors, schedule, C, values);
  launch_warps(op, hashed_entries_kernel<T>, factors, schedule.short_rows.data(),
               schedule.short_rows.size(), C, values);
}

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type
#define WEFT_VALUE_KERNELS(T)                                                                   \
  template void RowProduct::find_values(const char*, Cuda, const FactorPair&, const Schedule&,  \
                                        ProductPattern, ProductValues<T>);                      \
  template void RowProduct::find_entries(const char*, Cuda, const FactorPair&, const Schedule&, \
                                         ProductPattern, ProductValues<T>);
// NOLINTEND(bugprone-macro-parentheses)
WEFT_VALUE_KERNELS(float)
WEFT_VALUE_KERNELS(double)
WEFT_VALUE_KERNELS(Complex<float>)
WEFT_VALUE_KERNELS(Complex<double>)

}  // namespace weft::detail::gpu
