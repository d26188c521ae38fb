// The part of a `DistributedMatrix` that needs no MPI.
#pragma once

#include <cstdint>
#include <memory>
#include <utility>

#include <weft/distributed/detail/block.hpp>
#include <weft/distributed/detail/parts.hpp>
#include <weft/distributed/detail/split_matrix.hpp>

namespace weft::detail::distributed {

template <class T, class Space>
class RankMatrix {
 public:
  using value_type = T;
  using space_type = Space;

  /// Collective. Waits.
  RankMatrix(const Ranges& of_rows, Block<T, Space> own, const TuneOptions& options = {})
      : rows(of_rows),
        block(std::move(own)),
        entries(joined(&rows, block.csr.entries(), Sum<std::int64_t>{})),
        options_(options) {
    space().fence();
  }

  [[nodiscard]] Space space() const noexcept { return block.csr.space(); }
  [[nodiscard]] const Ranges& partition() const noexcept { return rows; }
  [[nodiscard]] const Ranges& columns() const noexcept { return block.columns.range(); }

  /// Throws DimensionError unless its rows and columns are spread alike.
  void check_square(const char* op) const {
    check_same_partition(op, "rows of A", rows, "columns of A", columns());
  }

  /// The first call tunes it, and is collective. So a matrix that only serves multigrid's
  /// set-up is never tuned.
  const SplitMatrix<T, Space>& product() const {  // NOLINT(modernize-use-nodiscard)
    if (!product_) {
      product_ = together(&rows, [&] {
        return std::make_unique<SplitMatrix<T, Space>>(block.csr, block.columns, options_);
      });
    }
    return *product_;
  }

  /// Collective. Takes over the tuning of a matrix with the same pattern.
  void inherit_product(const RankMatrix& before) {
    auto taken = std::move(before.product_);
    if (taken) together(&rows, [&] { taken->write_values(block.csr); });
    product_ = std::move(taken);
  }

  /// Takes a vector on any space. It doesn't communicate.
  template <class Values>
  void write_values(const Values& values) {
    copy(values, block.csr.values());
    if (product_) product_->write_values(block.csr);
  }

  // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): it is a view of A
  friend const RankMatrix& rank_matrix(const RankMatrix& A) { return A; }

  Ranges rows;
  Block<T, Space> block;
  std::int64_t entries;  // over all the ranks

 private:
  TuneOptions options_;
  mutable std::unique_ptr<SplitMatrix<T, Space>> product_;
};

}  // namespace weft::detail::distributed
