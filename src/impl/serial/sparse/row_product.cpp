// A thread adds up one row of C at a time, in a dense table if every thread can afford one, and
// otherwise in a hashed one. A system has dense blocks: its nodes' rows share a pattern, and their
// columns come in runs. Such a tile of C then takes one look at the table.
#include <weft/impl/serial/sparse/row_product.hpp>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include <weft/detail/arithmetic.hpp>
#include <weft/detail/search.hpp>
#include <weft/impl/serial/simd/pack.hpp>
#include <weft/impl/serial/sparse/accumulators.hpp>
#include <weft/impl/serial/sparse/row_sorter.hpp>
#include <weft/primitives/backends.hpp>
#include <weft/space/detail/host_scratch.hpp>

namespace weft::detail::serial {
namespace {

/// Deals the rows out in runs, to whichever thread is free, since their work may differ widely.
class RowQueue {
 public:
  RowQueue(const FactorPair& factors, int threads) : rows_(factors.rows) {
    constexpr double terms_worth_a_thread = 8192;
    const double terms = static_cast<double>(factors.a_entries) *
                         static_cast<double>(factors.b_entries) / std::max(factors.b_rows, 1);
    tasks_ = static_cast<int>(std::clamp<double>(terms / terms_worth_a_thread, 1, threads));
    run_ = tasks_ == 1 ? rows_ : 6 * div_up(rows_, std::int64_t{6} * 64 * tasks_);  // whole tiles
  }

  [[nodiscard]] int tasks() const { return tasks_; }

  /// Calls `body(row, end)` for the rows that this thread takes, until none is left. That returns
  /// how many it has done, of those from `row` up to `end`.
  template <class Body>
  void drain(const Body& body) {
    for (std::int64_t first = 0; (first = next_.fetch_add(run_)) < rows_;) {
      const auto end = static_cast<std::int32_t>(std::min(first + run_, rows_));
      for (auto row = static_cast<std::int32_t>(first); row < end;) row += body(row, end);
    }
  }

 private:
  std::int64_t rows_;
  int tasks_;
  std::int64_t run_;
  std::atomic<std::int64_t> next_ = 0;
};

/// The most columns for which every task gets a hash table in advance.
constexpr std::int64_t most_hashed = 4096;

/// Whether a dense table for each task takes no more than half the memory of the matrices, or than
/// a hashed one would.
bool affords_dense(const FactorPair& factors, int tasks, std::int64_t c_entries) {
  return std::int64_t{factors.cols} * tasks <=
             (factors.a_entries + factors.b_entries + c_entries) / 2 ||
         factors.cols <= HashTable::slots_for(most_hashed);
}

/// Walks the terms of a row in order. `visit(k)` returns what to call, for entry `k` of A, with the
/// column and the place of the first in each `run` of the entries of B that it multiplies.
template <class Visit>
void for_each_term(const FactorPair& factors, std::int32_t row, int run, const Visit& visit) {
  const std::int64_t last = factors.a_offsets[row + 1];
  for (std::int64_t k = factors.a_offsets[row]; k < last; ++k) {
    const std::int32_t* bounds = factors.b_offsets + factors.a_columns[k];
    const auto term = visit(k);
    for (std::int64_t q = bounds[0], end = bounds[1]; q < end; q += run)
      term(factors.b_columns[q], q);
  }
}

/// Whether each row of B is made of `Run` consecutive columns at a time, from multiples of that.
template <int Run>
bool has_runs(const FactorPair& factors) {
  const std::int32_t* offsets = factors.b_offsets;
  if (!std::all_of(offsets, offsets + factors.b_rows + 1, [](auto k) { return k % Run == 0; }))
    return false;
  for (std::int64_t q = offsets[0]; q < offsets[factors.b_rows]; q += Run) {
    const std::int32_t* columns = factors.b_columns + q;
    std::int32_t stray = columns[0] % Run;
    for (int j = 1; j < Run; ++j) stray |= columns[j] - j - columns[0];
    if (stray != 0) return false;
  }
  return true;
}

int run_of(const FactorPair& factors) {
  return has_runs<6>(factors) ? 6 : has_runs<3>(factors) ? 3 : 1;
}

/// How many rows from `row` up to `end` have its pattern in A.
std::int32_t rows_alike(const FactorPair& factors, std::int32_t row, std::int32_t end) {
  const auto columns = [&](std::int32_t i) { return factors.a_columns + factors.a_offsets[i]; };
  std::int32_t next = row + 1;
  while (next < end && columns(next + 1) - columns(next) == columns(row + 1) - columns(row) &&
         columns(row) != columns(next) && *columns(row) == *columns(next) &&
         std::equal(columns(row), columns(row + 1), columns(next)))
    ++next;
  return next - row;
}

std::int64_t terms_of(const FactorPair& factors, std::int32_t row) {
  std::int64_t terms = 0;
  for (std::int64_t k = factors.a_offsets[row]; k < factors.a_offsets[row + 1]; ++k)
    terms += factors.b_offsets[factors.a_columns[k] + 1] - factors.b_offsets[factors.a_columns[k]];
  return terms;
}

template <class Table>
Table table_for(std::int32_t* tags, std::int32_t row, std::int64_t columns) {
  if constexpr (std::is_same_v<Table, DenseTable>) {
    return {tags, row};
  } else {
    return {tags, columns};
  }
}

template <class Table>
void count_rows(RowQueue& queue, const FactorPair factors, int run, std::int64_t* lengths) {
  constexpr bool is_dense = std::is_same_v<Table, DenseTable>;
  GrowingArray<std::int32_t> tags;
  if (is_dense) std::fill_n(tags.with_room(factors.cols), factors.cols, -1);
  const auto length_of = [&](std::int32_t row) {
    if (factors.b_is_canonical && factors.a_offsets[row + 1] - factors.a_offsets[row] == 1)
      return terms_of(factors, row);
    const std::int64_t most =
        is_dense ? 0 : std::min<std::int64_t>(terms_of(factors, row), factors.cols);
    const auto table =
        table_for<Table>(tags.with_room(is_dense ? 0 : HashTable::slots_for(most)), row, most);
    std::int64_t length = 0;
    for_each_term(factors, row, run, [&](std::int64_t /*k*/) {
      return
          [&](std::int32_t column, std::int64_t /*q*/) { length += table.insert(column).is_new; };
    });
    return length * run;
  };
  queue.drain([&](std::int32_t row, std::int32_t end) {
    const std::int32_t alike = rows_alike(factors, row, end);
    std::fill_n(lengths + row, alike, length_of(row));
    return alike;
  });
}

template <class T>
using SumOf = std::conditional_t<std::is_void_v<T>, float, T>;

/// A dense block of C: `Rows` rows with one pattern, by `Run` consecutive columns. Its sums are
/// stored row by row, from the slot of its first column.
template <int Rows, int Run>
struct Tile {
  static constexpr int rows = Rows;
  static constexpr int run = Run;

  static std::int64_t place(std::int64_t slot, std::int64_t r, int j) {
    return slot * Rows + r * Run + j;
  }

  /// Adds the outer product of a and b to the sums.
  template <class T>
  [[gnu::flatten]] static void add_product(const T* a, const T* b, T* sums) {
    constexpr int width = Real<T> && Run % 2 == 0 ? 2 : 1;
    simd::unrolled<Run / width>([&](int part) {
      const int j = part * width;
      if constexpr (width > 1) {
        using Pair = simd::Pack<T, width>;
        const auto factor = simd::load<Pair>(b + j);
        simd::unrolled<Rows>([&](int r) {
          T* sum = sums + place(0, r, j);
          simd::store(simd::load<Pair>(sum) + a[r] * factor, sum);
        });
      } else {
        const T factor = b[j];
        simd::unrolled<Rows>(
            [&](int r) { sums[place(0, r, j)] = add(sums[place(0, r, j)], mul(a[r], factor)); });
      }
    });
  }
};

/// The largest tile that a product may have.
struct Tiling {
  std::int32_t rows = 1;
  int run = 1;

  Tiling(const FactorPair& factors, int tasks, std::int64_t c_entries) {
    if (!affords_dense(factors, 6 * tasks, c_entries)) return;
    rows = 6;
    run = run_of(factors);
  }

  /// Calls `use(tile, row)` for all the rows that this thread takes.
  template <class Table, class Use>
  void drain(RowQueue& queue, const FactorPair& factors, const Use& use) const {
    queue.drain([&](std::int32_t row, std::int32_t end) {
      const auto by = [&](auto tile) { return use(tile, row), tile.rows; };
      if constexpr (std::is_same_v<Table, DenseTable>) {
        const std::int32_t alike = rows_alike(factors, row, row + std::min(rows, end - row));
        if (alike == 6)
          return run == 6 ? by(Tile<6, 6>{}) : run == 3 ? by(Tile<3, 3>{}) : by(Tile<6, 1>{});
        if (alike == 3)
          return run == 6 ? by(Tile<3, 6>{}) : run == 3 ? by(Tile<3, 3>{}) : by(Tile<3, 1>{});
        if (alike % 2 == 0) return run > 1 ? by(Tile<2, 3>{}) : by(Tile<2, 1>{});
      }
      return by(Tile<1, 1>{});
    });
  }
};

/// Adds the terms of a tile's rows to `sums`, unless `T` is void. `slot_of(column)` is called once
/// for each run of terms. If it were inlined, its loop would run short of registers.
template <class Tile, class T, class SlotOf>
[[gnu::noinline]] void accumulate(const FactorPair& shared, std::int32_t row,
                                  const ProductValues<T>& values, [[maybe_unused]] SumOf<T>* sums,
                                  SlotOf slot_of) {
  const FactorPair factors = shared;
  [[maybe_unused]] const std::int64_t length = factors.a_offsets[row + 1] - factors.a_offsets[row];
  for_each_term(factors, row, Tile::run, [&]([[maybe_unused]] std::int64_t k) {
    [[maybe_unused]] SumOf<T> a[Tile::rows] = {};
    if constexpr (!std::is_void_v<T>) {
      for (int r = 0; r < Tile::rows; ++r) a[r] = values.a[k + r * length];
    }
    [[maybe_unused]] const auto b = values.b;
    return [=, &slot_of](std::int32_t column, [[maybe_unused]] std::int64_t q) {
      [[maybe_unused]] const std::int64_t slot = slot_of(column);
      if constexpr (!std::is_void_v<T>) {
        Tile::add_product(a, b + q, sums + Tile::place(slot, 0, 0));
      }
    };
  });
}

/// Finds the columns of each row, and its values unless `T` is void. The work space grows with the
/// rows that this thread meets.
template <class Table, class T>
void fill_rows(RowQueue& queue, const FactorPair& factors, const ProductPattern C,
               const ProductValues<T> values, Tiling tiling) {
  constexpr bool has_values = !std::is_void_v<T>;
  GrowingArray<std::int32_t> tag_space, found_space;
  GrowingArray<SumOf<T>> sum_space;
  RowSorter<std::int32_t> sorter;
  std::int64_t slots = 0, cleared = 0;

  tiling.drain<Table>(queue, factors, [&]<class Tile>(Tile /*tile*/, std::int32_t row) {
    const std::int64_t first = C.offsets[row], length = C.offsets[row + 1] - first;
    const std::int64_t wanted =
        std::is_same_v<Table, DenseTable> ? factors.cols : HashTable::slots_for(length);
    std::int32_t* tags = tag_space.with_room(wanted);
    SumOf<T>* sums = sum_space.with_room(has_values ? wanted * Tile::rows : 0);
    if (wanted > slots) std::fill_n(tags, slots = wanted, -1);
    if constexpr (has_values) {
      if (wanted * Tile::rows > cleared)
        std::fill_n(sums, cleared = wanted * Tile::rows, empty_sum<T>());
    }
    const auto table = table_for<Table>(tags, row, length);
    std::int32_t* found = found_space.with_room(length + 1);
    accumulate<Tile>(factors, row, values, sums,
                     [table, next = found](std::int32_t column) mutable {
                       const auto [slot, is_new] = table.insert(column);
                       *next = column;
                       next += is_new;
                       return slot;
                     });
    sorter.sort<false>(found, length / Tile::run, [=](std::int64_t i, std::int64_t rank) {
      const std::int32_t column = found[i];
      [[maybe_unused]] const std::int64_t slot = has_values ? table.slot_of(column) : 0;
      for (int r = 0; r < Tile::rows; ++r) {
        const std::int64_t place = first + r * length + rank * Tile::run;
        for (int j = 0; j < Tile::run; ++j) {
          C.columns[place + j] = column + j;
          if constexpr (has_values)
            values.c[place + j] = std::exchange(sums[Tile::place(slot, r, j)], empty_sum<T>());
        }
      }
    });
  });
}

/// The values of a row that outgrows the hash table: each term finds its entry by binary search.
template <class T>
void add_long_row(const FactorPair& factors, std::int32_t row, ProductPattern C,
                  ProductValues<T> values) {
  const std::int64_t first = C.offsets[row], last = C.offsets[row + 1];
  std::fill(values.c + first, values.c + last, empty_sum<T>());
  for_each_term(factors, row, 1, [&](std::int64_t k) {
    return [&, a = values.a[k]](std::int32_t column, std::int64_t q) {
      T& sum = values.c[lower_bound(C.columns, first, last, column)];
      sum = add(sum, mul(a, values.b[q]));
    };
  });
}

template <class Table, class T>
void add_rows(RowQueue& queue, const FactorPair factors, std::int32_t* tags, T* sums,
              const ProductPattern C, const ProductValues<T> values, Tiling tiling) {
  tiling.drain<Table>(queue, factors, [&]<class Tile>(Tile /*tile*/, std::int32_t row) {
    const std::int64_t first = C.offsets[row], length = C.offsets[row + 1] - first;
    if (std::is_same_v<Table, HashTable> && length > most_hashed)
      return add_long_row(factors, row, C, values);
    const auto table = table_for<Table>(tags, row, length);
    const auto each_entry = [&](const auto& visit) {
      for (std::int64_t e = first; e < first + length; e += Tile::run) {
        const std::int64_t slot = table.slot_of(C.columns[e]);
        for (int r = 0; r < Tile::rows; ++r) {
          for (int j = 0; j < Tile::run; ++j)
            visit(sums[Tile::place(slot, r, j)], values.c[e + r * length + j]);
        }
      }
    };
    each_entry([](T& sum, T& /*entry*/) { sum = empty_sum<T>(); });
    accumulate<Tile>(factors, row, values, sums,
                     [table](std::int32_t column) { return table.slot_of(column); });
    each_entry([](const T& sum, T& entry) { entry = sum; });
  });
}

template <class T, class Space>
void fill_product(const char* op, Space space, const FactorPair& factors, ProductPattern C,
                  ProductValues<T> values) {
  if (C.entries == 0) return;
  RowQueue queue(factors, Backend<Space>::threads(space));
  const bool is_dense = affords_dense(factors, queue.tasks(), C.entries);
  const Tiling tiling(factors, queue.tasks(), C.entries);
  Backend<Space>::for_each(op, space, queue.tasks(), [&](std::int64_t /*task*/) {
    is_dense ? fill_rows<DenseTable>(queue, factors, C, values, tiling)
             : fill_rows<HashTable>(queue, factors, C, values, tiling);
  });
}

}  // namespace

template <class Space>
void RowProduct<Space>::count(const char* op, Space space, const FactorPair& factors,
                              std::int64_t* lengths) {
  if (factors.a_entries == 0) return;
  RowQueue queue(factors, Backend<Space>::threads(space));
  // A tag alone is a third of an entry.
  const bool is_dense = affords_dense(factors, div_up(queue.tasks(), 3), 0);
  const int run = run_of(factors);
  Backend<Space>::for_each(op, space, queue.tasks(), [&](std::int64_t /*task*/) {
    is_dense ? count_rows<DenseTable>(queue, factors, run, lengths)
             : count_rows<HashTable>(queue, factors, run, lengths);
  });
}

template <class Space>
void RowProduct<Space>::find_columns(const char* op, Space space, const FactorPair& factors,
                                     Schedule /*schedule*/, ProductPattern C) {
  fill_product(op, space, factors, C, ProductValues<void>{});
}

template <class Space>
template <class T>
void RowProduct<Space>::find_entries(const char* op, Space space, const FactorPair& factors,
                                     Schedule /*schedule*/, ProductPattern C,
                                     ProductValues<T> values) {
  fill_product(op, space, factors, C, values);
}

template <class Space>
template <class T>
void RowProduct<Space>::find_values(const char* op, Space space, const FactorPair& factors,
                                    Schedule /*schedule*/, ProductPattern C,
                                    ProductValues<T> values) {
  if (C.entries == 0) return;
  RowQueue queue(factors, Backend<Space>::threads(space));
  const bool is_dense = affords_dense(factors, queue.tasks(), C.entries);
  const Tiling tiling(factors, queue.tasks(), C.entries);
  // Each task's tables start on a cache line of their own.
  const std::int64_t slots = div_up(is_dense ? std::int64_t{factors.cols} * tiling.rows
                                             : HashTable::slots_for(most_hashed),
                                    16) *
                             16;
  const auto all_slots = static_cast<std::size_t>(slots * queue.tasks());
  const HostScratch scratch(all_slots * (sizeof(T) + (is_dense ? 0 : sizeof(std::int32_t))));
  Backend<Space>::for_each(op, space, queue.tasks(), [&](std::int64_t task) {
    T* sums = scratch.as<T>() + task * slots;
    if (is_dense) return add_rows<DenseTable>(queue, factors, nullptr, sums, C, values, tiling);
    auto* tags = reinterpret_cast<std::int32_t*>(scratch.as<T>() + all_slots);
    add_rows<HashTable>(queue, factors, tags + task * slots, sums, C, values, tiling);
  });
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define WEFT_VALUE_KERNELS(T, Space)                                                             \
  template void RowProduct<Space>::find_values(const char*, Space, const FactorPair&, Schedule,  \
                                               ProductPattern, ProductValues<T>);                \
  template void RowProduct<Space>::find_entries(const char*, Space, const FactorPair&, Schedule, \
                                                ProductPattern, ProductValues<T>);
#define WEFT_KERNELS(Space)                 \
  template struct RowProduct<Space>;        \
  WEFT_VALUE_KERNELS(float, Space)          \
  WEFT_VALUE_KERNELS(double, Space)         \
  WEFT_VALUE_KERNELS(Complex<float>, Space) \
  WEFT_VALUE_KERNELS(Complex<double>, Space)
// NOLINTEND(bugprone-macro-parentheses)

WEFT_KERNELS(Serial)
#if WEFT_HAS_OPENMP
WEFT_KERNELS(OpenMP)
#endif

}  // namespace weft::detail::serial
