// The part of a `DistributedMatrix` that needs no MPI.
#pragma once

#include <cstdint>
#include <utility>

#include <weft/distributed/detail/block.hpp>
#include <weft/distributed/detail/parts.hpp>
#include <weft/distributed/detail/split_matrix.hpp>

namespace weft::detail::distributed {

template <class T, class Space>
struct RankMatrix {
  using value_type = T;
  using space_type = Space;

  /// Collective. Waits.
  RankMatrix(const Ranges& of_rows, Block<T, Space> own, const TuneOptions& options = {})
      : rows(of_rows),
        block(std::move(own)),
        product(block.csr, block.columns, options),
        entries(joined(&rows, block.csr.entries(), Sum<std::int64_t>{})) {}

  [[nodiscard]] Space space() const noexcept { return block.csr.space(); }
  [[nodiscard]] const Ranges& partition() const noexcept { return rows; }
  [[nodiscard]] const Ranges& columns() const noexcept { return block.columns.range(); }

  /// Throws DimensionError unless its rows and columns are spread alike.
  void check_square(const char* op) const {
    check_same_partition(op, "rows of A", rows, "columns of A", columns());
  }

  /// Takes a vector on any space. It doesn't communicate.
  template <class Values>
  void write_values(const Values& values) {
    copy(values, block.csr.values());
    product.write_values(block.csr);
  }

  // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): it is a view of A
  friend const RankMatrix& rank_matrix(const RankMatrix& A) { return A; }

  Ranges rows;
  Block<T, Space> block;
  SplitMatrix<T, Space> product;
  std::int64_t entries;  // over all the ranks
};

}  // namespace weft::detail::distributed
