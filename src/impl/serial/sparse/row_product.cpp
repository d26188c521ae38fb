// A thread adds up one row of C at a time, in a dense table if every thread can afford one, and
// otherwise in a hashed one. Consecutive rows of A with one pattern, as a node's unknowns have,
// share the work on their columns.
#include <weft/impl/serial/sparse/row_product.hpp>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include <weft/detail/arithmetic.hpp>
#include <weft/detail/search.hpp>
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
    run_ = tasks_ == 1 ? rows_ : div_up(rows_, std::int64_t{64} * tasks_);
  }

  [[nodiscard]] int tasks() const { return tasks_; }

  /// Calls `body(row, end)` for the rows that this thread takes, until none is left. That returns
  /// how many it has done, of those from `row` up to `end`.
  template <class Body>
  void drain_groups(const Body& body) {
    for (std::int64_t first = 0; (first = next_.fetch_add(run_)) < rows_;) {
      const auto end = static_cast<std::int32_t>(std::min(first + run_, rows_));
      for (auto row = static_cast<std::int32_t>(first); row < end;) row += body(row, end);
    }
  }
  /// The same for one row at a time.
  template <class Body>
  void drain(const Body& body) {
    drain_groups([&](std::int32_t row, std::int32_t /*end*/) { return body(row), 1; });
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
/// column and the place of each entry of B that it multiplies.
template <class Visit>
void for_each_term(const FactorPair& factors, std::int32_t row, const Visit& visit) {
  const std::int64_t last = factors.a_offsets[row + 1];
  for (std::int64_t k = factors.a_offsets[row]; k < last; ++k) {
    const std::int32_t* bounds = factors.b_offsets + factors.a_columns[k];
    const auto term = visit(k);
    for (std::int64_t q = bounds[0], end = bounds[1]; q < end; ++q) term(factors.b_columns[q], q);
  }
}

/// How many rows from `row` up to `end` have its pattern in A.
std::int32_t rows_alike(const FactorPair& factors, std::int32_t row, std::int32_t end) {
  const auto columns = [&](std::int32_t i) { return factors.a_columns + factors.a_offsets[i]; };
  std::int32_t next = row + 1;
  while (next < end && columns(next + 1) - columns(next) == columns(row + 1) - columns(row) &&
         std::mismatch(columns(row), columns(row + 1), columns(next)).first == columns(row + 1))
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
void count_rows(RowQueue& queue, const FactorPair factors, std::int64_t* lengths) {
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
    for_each_term(factors, row, [&](std::int64_t /*k*/) {
      return
          [&](std::int32_t column, std::int64_t /*q*/) { length += table.insert(column).is_new; };
    });
    return length;
  };
  queue.drain_groups([&](std::int32_t row, std::int32_t end) {
    const std::int32_t alike = rows_alike(factors, row, end);
    std::fill_n(lengths + row, alike, length_of(row));
    return alike;
  });
}

template <class T>
using SumOf = std::conditional_t<std::is_void_v<T>, float, T>;

/// Lists the columns of `Rows` rows alike in `found`, and adds their terms to `sums`, which has
/// `Rows` for each slot, unless `T` is void. If it were inlined, its loop would run short of
/// registers.
template <int Rows, class Table, class T>
[[gnu::noinline]] void accumulate(const FactorPair& shared, std::int32_t row, const Table table,
                                  const ProductValues<T>& values, std::int32_t* found,
                                  [[maybe_unused]] SumOf<T>* sums) {
  const FactorPair factors = shared;
  [[maybe_unused]] const std::int64_t length = factors.a_offsets[row + 1] - factors.a_offsets[row];
  for_each_term(factors, row, [&]([[maybe_unused]] std::int64_t k) {
    [[maybe_unused]] std::array<SumOf<T>, Rows> a{};
    if constexpr (!std::is_void_v<T>) {
      for (std::size_t r = 0; r < Rows; ++r)
        a[r] = values.a[k + static_cast<std::int64_t>(r) * length];
    }
    [[maybe_unused]] const auto b = values.b;
    return [=, &table, &found](std::int32_t column, [[maybe_unused]] std::int64_t q) {
      const auto [slot, is_new] = table.insert(column);
      *found = column;
      found += is_new;
      if constexpr (!std::is_void_v<T>) {
        const T factor = b[q];
        T* sum = sums + slot * Rows;
        for (std::size_t r = 0; r < Rows; ++r) sum[r] = add(sum[r], mul(a[r], factor));
      }
    };
  });
}

/// Finds the columns of each row, and its values unless `T` is void. The work space grows with the
/// rows that this thread meets. Up to `most_alike` rows are added up together.
template <class Table, class T>
void fill_rows(RowQueue& queue, const FactorPair& factors, const ProductPattern C,
               const ProductValues<T> values, std::int32_t most_alike) {
  constexpr bool has_values = !std::is_void_v<T>;
  GrowingArray<std::int32_t> tag_space, found_space;
  GrowingArray<SumOf<T>> sum_space;
  RowSorter<std::int32_t> sorter;
  std::int64_t slots = 0, cleared = 0;

  const auto fill = [&]<int Rows>(std::integral_constant<int, Rows> /*alike*/, std::int32_t row) {
    const std::int64_t first = C.offsets[row], length = C.offsets[row + 1] - first;
    const std::int64_t wanted =
        std::is_same_v<Table, DenseTable> ? factors.cols : HashTable::slots_for(length);
    std::int32_t* tags = tag_space.with_room(wanted);
    SumOf<T>* sums = sum_space.with_room(has_values ? wanted * Rows : 0);
    if (wanted > slots) std::fill_n(tags, slots = wanted, -1);
    if constexpr (has_values) {
      if (wanted * Rows > cleared) std::fill_n(sums, cleared = wanted * Rows, empty_sum<T>());
    }
    const auto table = table_for<Table>(tags, row, length);
    std::int32_t* found = found_space.with_room(length + 1);
    accumulate<Rows>(factors, row, table, values, found, sums);
    sorter.sort<false>(found, length, [=](std::int64_t i, std::int64_t place) {
      const std::int32_t column = found[i];
      for (int r = 0; r < Rows; ++r) {
        C.columns[first + r * length + place] = column;
        if constexpr (has_values)
          values.c[first + r * length + place] =
              std::exchange(sums[table.slot_of(column) * Rows + r], empty_sum<T>());
      }
    });
    return Rows;
  };
  queue.drain_groups([&](std::int32_t row, std::int32_t end) {
    const std::int32_t alike = rows_alike(factors, row, row + std::min(most_alike, end - row));
    if (alike == 6) return fill(std::integral_constant<int, 6>{}, row);
    if (alike == 3 || alike == 5) return fill(std::integral_constant<int, 3>{}, row);
    return alike > 1 ? fill(std::integral_constant<int, 2>{}, row)
                     : fill(std::integral_constant<int, 1>{}, row);
  });
}

/// The values of a row that outgrows the hash table: each term finds its entry by binary search.
template <class T>
void add_long_row(const FactorPair& factors, std::int32_t row, ProductPattern C,
                  ProductValues<T> values) {
  const std::int64_t first = C.offsets[row], last = C.offsets[row + 1];
  std::fill(values.c + first, values.c + last, empty_sum<T>());
  for_each_term(factors, row, [&](std::int64_t k) {
    return [&, a = values.a[k]](std::int32_t column, std::int64_t q) {
      T& sum = values.c[lower_bound(C.columns, first, last, column)];
      sum = add(sum, mul(a, values.b[q]));
    };
  });
}

template <class Table, class T>
void add_rows(RowQueue& queue, const FactorPair factors, std::int32_t* tags, T* sums,
              const ProductPattern C, const ProductValues<T> values) {
  queue.drain([&](std::int32_t row) {
    const std::int64_t first = C.offsets[row], last = C.offsets[row + 1];
    if (std::is_same_v<Table, HashTable> && last - first > most_hashed)
      return add_long_row(factors, row, C, values);
    const auto table = table_for<Table>(tags, row, last - first);
    for (std::int64_t e = first; e < last; ++e) sums[table.slot_of(C.columns[e])] = empty_sum<T>();
    for_each_term(factors, row, [&](std::int64_t k) {
      return [&, a = values.a[k]](std::int32_t column, std::int64_t q) {
        T& sum = sums[table.slot_of(column)];
        sum = add(sum, mul(a, values.b[q]));
      };
    });
    for (std::int64_t e = first; e < last; ++e) values.c[e] = sums[table.slot_of(C.columns[e])];
  });
}

template <class T, class Space>
void fill_product(const char* op, Space space, const FactorPair& factors, ProductPattern C,
                  ProductValues<T> values) {
  if (C.entries == 0) return;
  RowQueue queue(factors, Backend<Space>::threads(space));
  const bool is_dense = affords_dense(factors, queue.tasks(), C.entries);
  const std::int32_t most_alike = affords_dense(factors, 6 * queue.tasks(), C.entries) ? 6 : 1;
  Backend<Space>::for_each(op, space, queue.tasks(), [&](std::int64_t /*task*/) {
    is_dense ? fill_rows<DenseTable>(queue, factors, C, values, most_alike)
             : fill_rows<HashTable>(queue, factors, C, values, most_alike);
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
  Backend<Space>::for_each(op, space, queue.tasks(), [&](std::int64_t /*task*/) {
    is_dense ? count_rows<DenseTable>(queue, factors, lengths)
             : count_rows<HashTable>(queue, factors, lengths);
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
  RowQueue queue(factors, Backend<Space>::threads(space));
  const bool is_dense = affords_dense(factors, queue.tasks(), C.entries);
  // Each task's tables start on a cache line of their own.
  const std::int64_t slots =
      div_up(is_dense ? factors.cols : HashTable::slots_for(most_hashed), 16) * 16;
  const auto all_slots = static_cast<std::size_t>(slots * queue.tasks());
  const HostScratch scratch(all_slots * (sizeof(T) + (is_dense ? 0 : sizeof(std::int32_t))));
  Backend<Space>::for_each(op, space, queue.tasks(), [&](std::int64_t task) {
    T* sums = scratch.as<T>() + task * slots;
    if (is_dense) return add_rows<DenseTable>(queue, factors, nullptr, sums, C, values);
    auto* tags = reinterpret_cast<std::int32_t*>(scratch.as<T>() + all_slots);
    add_rows<HashTable>(queue, factors, tags + task * slots, sums, C, values);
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
