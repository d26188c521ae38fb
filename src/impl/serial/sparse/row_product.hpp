// SpGEMM's row kernels on both host spaces.
#pragma once

#include <cstdint>

#include <weft/impl/generic/sparse/row_product.hpp>
#include <weft/primitives/reducers.hpp>

namespace weft::detail::serial {

template <class Space>
struct RowProduct {
  static constexpr std::int64_t longest_row = highest<std::int64_t>;
  static constexpr std::int64_t longest_b_row = highest<std::int64_t>;
  static constexpr bool needs_sorted_rows = false;

  // The threads take rows as they come.
  struct Schedule {};

  static void count(const char* op, Space space, const FactorPair& factors, std::int64_t* lengths);
  static Schedule schedule(const char* /*op*/, Space /*space*/, const FactorPair& /*factors*/,
                           ProductPattern /*C*/) {
    return {};
  }
  static void find_columns(const char* op, Space space, const FactorPair& factors,
                           Schedule schedule, ProductPattern C);
  template <class T>
  static void find_values(const char* op, Space space, const FactorPair& factors, Schedule schedule,
                          ProductPattern C, ProductValues<T> values);
  template <class T>
  static void find_entries(const char* op, Space space, const FactorPair& factors,
                           Schedule schedule, ProductPattern C, ProductValues<T> values);
};

}  // namespace weft::detail::serial
