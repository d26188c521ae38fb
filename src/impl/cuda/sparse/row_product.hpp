// SpGEMM's row kernels on CUDA, which are in spgemm/.
#pragma once

#include <cstdint>

#include <weft/dense/vector.hpp>
#include <weft/impl/generic/sparse/row_product.hpp>
#include <weft/space/cuda.hpp>

namespace weft::detail::gpu {

/// A run of a row of C, which starts `first` entries into it.
struct Piece {
  std::int32_t row;
  std::int32_t first;
};

struct RowProduct {
  /// One warp walks a whole row of A for each piece, so a longer row would hold up the device.
  static constexpr std::int64_t longest_row = 1 << 15;
  /// An int must count the terms of 32 entries of A.
  static constexpr std::int64_t longest_b_row = (1 << 26) - (1 << 10);
  static constexpr bool needs_sorted_rows = true;

  /// The rows that aren't merged, by their length in C.
  struct Schedule {
    Vector<Piece, Cuda> short_rows;
    Vector<Piece, Cuda> medium_rows;
    Vector<Piece, Cuda> long_rows;
    Vector<Piece, Cuda> pieces;  // of the long rows
    bool merges_any;
  };

  static void count(const char* name, Cuda space, const FactorPair& factors, std::int64_t* lengths);
  static Schedule schedule(const char* name, Cuda space, const FactorPair& factors,
                           ProductPattern C);
  static void find_columns(const char* name, Cuda space, const FactorPair& factors,
                           const Schedule& schedule, ProductPattern C);
  template <class T>
  static void find_values(const char* name, Cuda space, const FactorPair& factors,
                          const Schedule& schedule, ProductPattern C, ProductValues<T> values);
  template <class T>
  static void find_entries(const char* name, Cuda space, const FactorPair& factors,
                           const Schedule& schedule, ProductPattern C, ProductValues<T> values);
};

}  // namespace weft::detail::gpu
