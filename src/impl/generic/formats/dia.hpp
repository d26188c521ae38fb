// DIA, which shares the ELL product and computes its columns from the diagonals' offsets.
#pragma once

#include <cstdint>
#include <string>

#include <weft/formats/dia.hpp>
#include <weft/impl/generic/formats/ell_product.hpp>
#include <weft/impl/generic/lambda.hpp>
#include <weft/sparse/matrix_statistics.hpp>

namespace weft::detail::formats {

WEFT_HOST_DEVICE inline RowSlots slots_of(const Dia& A, std::int64_t row) {
  return {row, static_cast<Index>(A.pitch), static_cast<Index>(A.diagonals)};
}

WEFT_HOST_DEVICE inline Index column_at(const Dia& A, std::int64_t row, Index step,
                                        std::int64_t /*slot*/) {
  // A negative column wraps to a large unsigned one, so one comparison checks both bounds.
  const auto column = static_cast<std::uint32_t>(row) + static_cast<std::uint32_t>(A.offsets[step]);
  return column < static_cast<std::uint32_t>(A.cols) ? static_cast<Index>(column) : -1;
}

/// There is nothing to check, since any offsets are valid.
template <class Space>
void check(const char* /*op*/, Space /*space*/, const Dia& /*A*/) {}

template <class Space>
void place_on_diagonals(const char* op, const AnyPattern<Space>& A, const Dia& pattern,
                        WritableIndices slots) {
  for_each_entry(
      op, A, WEFT_LAMBDA(std::int64_t row, std::int64_t k) {
        slots.set(k, lower_bound(pattern.offsets, 0, pattern.diagonals, A.columns[k] - row) *
                             pattern.pitch +
                         row);
      });
}

template <class Space>
struct Builder<Dia, Space> : Request<Space> {
  static constexpr ErrorText error_text{"DIA", "use HDC or SELL"};
  static constexpr bool adds_duplicates = true;

  explicit Builder(const Request<Space>& request)
      : Request<Space>(request),
        offsets(DiagonalCountOps<Space>::diagonals(request.op, request.A).offsets),
        pattern(Dia::checked(request.A.rows, request.A.cols, offsets.size(),
                             pitch_for(request.A.rows), nullptr)) {}

  [[nodiscard]] std::string explain() const {
    return message(padded_rows(pattern.rows, pattern.pitch), " x ", pattern.diagonals,
                   " diagonals");
  }
  void write(WritableIndices slots) const {
    weft::copy(offsets, writable(this->A.space, pattern.offsets, pattern.diagonals));
    place_on_diagonals(this->op, this->A, pattern, slots);
  }

  Vector<std::int64_t, Space> offsets;
  Dia pattern;
};

}  // namespace weft::detail::formats
