// The contract of a back end's row-wise SpGEMM kernels.
#pragma once

#include <concepts>
#include <cstdint>

#include <weft/primitives/any_indices.hpp>

namespace weft::detail {

/// The patterns of A and B. The indices that an inner loop reads have 32 bits.
struct FactorPair {
  std::int32_t rows;  // of A
  std::int32_t cols;  // of B
  std::int64_t a_entries;
  std::int64_t b_entries;
  std::int32_t b_rows;
  AnyIndices a_offsets;
  const std::int32_t* a_columns;
  const std::int32_t* b_offsets;
  const std::int32_t* b_columns;
  const std::int32_t* b_origins;  // of each entry's value if B's rows had to be sorted, or null
  bool b_is_canonical;
};

/// The pattern of C = A B, whose offsets are known.
struct ProductPattern {
  AnyIndices offsets;
  std::int32_t* columns;
  std::int64_t entries;
};

template <class T>
struct ProductValues {
  const T* a;
  const T* b;
  T* c;
};

/// Each kernel leaves out the rows in which A has more than `longest_row` entries.
template <class K, class Space>
concept RowProductKernels =
    requires(const char* op, Space space, FactorPair factors, std::int64_t* lengths,
             ProductPattern C, typename K::Schedule schedule, ProductValues<double> values) {
      { K::longest_row } -> std::convertible_to<std::int64_t>;
      // The most entries in a row of B, and whether they must be sorted.
      { K::longest_b_row } -> std::convertible_to<std::int64_t>;
      { K::needs_sorted_rows } -> std::convertible_to<bool>;
      K::count(op, space, factors, lengths);
      // Divides the rows among the kernels that follow.
      { K::schedule(op, space, factors, C) } -> std::same_as<typename K::Schedule>;
      K::find_columns(op, space, factors, schedule, C);
      // Needs the columns. It neither allocates nor waits.
      K::find_values(op, space, factors, schedule, C, values);
      // Both at once.
      K::find_entries(op, space, factors, schedule, C, values);
    };

}  // namespace weft::detail
