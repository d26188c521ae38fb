// A hermitian matrix's diagonal is real, and a skew-symmetric one's is zero. A product such as
// G D G' leaves rounding errors there, which are dropped. Anything larger is a fault.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>
#include <vector>

#include "entries.hpp"

namespace weft::detail::io {

class DiagonalCheck {
  using Symmetry = Header::Symmetry;

 public:
  explicit DiagonalCheck(const Input& input)
      : lines_(input.lines), symmetry_(input.layout.symmetry) {}

  /// Clears the part of a diagonal entry that the symmetry forbids.
  void clean(Entry& entry, std::int64_t line) {
    if (symmetry_ != Symmetry::hermitian && symmetry_ != Symmetry::skew_symmetric) return;
    const bool is_skew = symmetry_ == Symmetry::skew_symmetric;
    const double part = is_skew ? std::hypot(entry.real, entry.imag) : entry.imag;
    if (part == 0) return;
    entry.imag = 0;
    if (is_skew) entry.real = 0;
    if (!is_rounding(part, std::abs(entry.real))) suspects_.push_back({entry.row, line, part});
  }

  /// The rows that `finish` will ask about, in ascending order.
  [[nodiscard]] std::vector<std::int64_t> doubtful_rows() const {
    std::vector<std::int64_t> rows;
    rows.reserve(suspects_.size());
    for (const Suspect& suspect : suspects_) rows.push_back(suspect.row);
    std::ranges::sort(rows);
    return rows;
  }

  /// A diagonal entry may have cancelled, so a part that isn't small beside it is judged once the
  /// whole row is known. `largest_in(row)` is the largest modulus there.
  void finish(FunctionRef<double(std::int64_t)> largest_in) {
    std::ranges::sort(suspects_, {}, [](const Suspect& d) { return std::pair(d.row, d.line); });
    std::int64_t row = -1;
    double largest = 0;
    for (const Suspect& suspect : suspects_) {
      if (suspect.row != row) largest = largest_in(row = suspect.row);
      if (is_rounding(suspect.part, largest)) continue;
      if (symmetry_ == Symmetry::skew_symmetric) {
        lines_.fail(suspect.line, "the diagonal of a skew-symmetric matrix must be zero");
      }
      lines_.fail(suspect.line, "the diagonal of a hermitian matrix must be real, but this entry ",
                  "has the imaginary part ", suspect.part);
    }
  }

 private:
  struct Suspect {
    std::int64_t row;
    std::int64_t line;
    double part;
  };

  /// Four units in the last place of a float, since a file doesn't say how it was computed.
  static bool is_rounding(double part, double scale) {
    return std::isfinite(part) && std::abs(part) <= 0x1p-21 * scale;
  }

  const Lines& lines_;
  Symmetry symmetry_;
  std::vector<Suspect> suspects_;
};

}  // namespace weft::detail::io
