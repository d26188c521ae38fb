#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include <weft/weft.hpp>

namespace command {

/// A picture of a pattern. Each cell counts the entries in a rectangle of the matrix.
class Spy {
 public:
  template <weft::CsrLike Matrix>
  explicit Spy(const Matrix& A) : rows_(A.rows()), cols_(A.cols()), entries_(A.entries()) {
    for (std::int64_t row = 0; row < rows_; ++row) {
      for (std::int64_t k = A.offsets()[row]; k < A.offsets()[row + 1]; ++k) {
        ++counts_[static_cast<std::size_t>(row / cell_rows_ * across_ +
                                           A.columns()[k] / cell_cols_)];
      }
    }
  }

  [[nodiscard]] std::string svg(const std::string& title) const;

 private:
  static constexpr std::int64_t most_cells = 256;  // to a side

  std::int64_t rows_;
  std::int64_t cols_;
  std::int64_t entries_;
  std::int64_t cell_rows_ = std::max<std::int64_t>(weft::div_up(rows_, most_cells), 1);
  std::int64_t cell_cols_ = std::max<std::int64_t>(weft::div_up(cols_, most_cells), 1);
  std::int64_t down_ = weft::div_up(rows_, cell_rows_);
  std::int64_t across_ = weft::div_up(cols_, cell_cols_);
  std::vector<std::int64_t> counts_ =
      std::vector<std::int64_t>(static_cast<std::size_t>(down_ * across_));
};

}  // namespace command
