// How HYB and HDC divide a matrix between their parts.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <utility>

#include <weft/dense/sort.hpp>
#include <weft/formats/hdc.hpp>
#include <weft/formats/hyb.hpp>
#include <weft/impl/generic/formats/coo.hpp>
#include <weft/impl/generic/formats/dia.hpp>
#include <weft/impl/generic/formats/ell.hpp>
#include <weft/impl/generic/formats/gapped_csr.hpp>
#include <weft/impl/generic/lambda.hpp>

namespace weft::detail::formats {

inline ErrorText error_text_of_part(const Ell& /*first*/) {
  return {"HYB's ELL part", "lower ell_width"};
}
inline ErrorText error_text_of_part(const Dia& /*first*/) {
  return {"HDC's DIA part", "raise min_diagonal_fill"};
}

/// The entries that pass `test(row, k)`, and the rest.
template <class Space, class Test>
std::array<DerivedPattern<Space>, 2> divide(const char* op, const AnyPattern<Space>& A, Test test) {
  auto ranks = rank_entries(op, A, test);
  auto passed = compact(op, A, ranks);
  std::int64_t* rank = ranks.starts.data();
  assign(op, ranks.starts.view(), WEFT_LAMBDA(std::int64_t k) { return k - rank[k]; });
  ranks.total = A.entries() - ranks.total;
  return {std::move(passed), compact(op, A, ranks)};
}

/// Whether a large matrix's product would move a tenth more bytes with an ELL part of `width` than
/// with none. The part is padded, and unless it holds all, y takes a second pass. Waits.
template <class Space>
bool ell_part_loses(const char* op, const AnyPattern<Space>& A, std::int64_t width) {
  constexpr std::int64_t entry_bytes = 12, pass_bytes = 16;
  if (A.entries() < 1 << 17) return false;
  const AnyIndices offsets = A.offsets;
  const std::int64_t rest =
      offsets_from(
          op, A.space, A.rows,
          WEFT_LAMBDA(std::int64_t row) { return max(offsets[row + 1] - offsets[row] - width, 0); })
          .total;
  const std::int64_t bytes = entry_bytes * (width * A.rows + rest) + pass_bytes * A.rows;
  return rest > 0 && 10 * bytes > 11 * entry_bytes * A.entries();
}

template <class Space>
std::array<DerivedPattern<Space>, 2> split(const Ell& /*first*/, const Request<Space>& request) {
  const AnyPattern<Space> A = request.A;
  std::int64_t width = request.options.ell_width.value_or(0);
  if (!request.options.ell_width && A.rows > 0) {
    auto lengths = PatternOps<Space>::row_lengths(request.op, A);
    weft::sort(lengths);
    // One thread sums a row of the ELL part, so its width is capped at `short_length`.
    width = min<std::int64_t>(fetch(lengths.view(), A.rows - div_up(A.rows, 3)), short_length);
    if (ell_part_loses(request.op, A, width)) width = 0;
  }
  return divide(
      request.op, A,
      WEFT_LAMBDA(std::int64_t row, std::int64_t k) { return k - A.offsets[row] < width; });
}

template <class Space>
std::array<DerivedPattern<Space>, 2> split(const Dia& /*first*/, const Request<Space>& request) {
  const AnyPattern<Space> A = request.A;
  const auto diagonals = DiagonalCountOps<Space>::diagonals(request.op, A);
  const auto offsets = diagonals.offsets.view(), entries = diagonals.entries.view();
  const auto least = static_cast<std::int64_t>(
      std::ceil(request.options.min_diagonal_fill * static_cast<double>(A.rows)));
  return divide(
      request.op, A, WEFT_LAMBDA(std::int64_t row, std::int64_t k) {
        return entries[lower_bound(offsets, 0, offsets.size(), A.columns[k] - row)] >= least;
      });
}

}  // namespace weft::detail::formats
