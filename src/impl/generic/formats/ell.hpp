// ELL and SELL.
#pragma once

#include <cstdint>
#include <string>

#include <weft/dense/reductions.hpp>
#include <weft/formats/ell.hpp>
#include <weft/formats/sell.hpp>
#include <weft/impl/generic/formats/ell_product.hpp>
#include <weft/impl/generic/lambda.hpp>

namespace weft::detail::formats {

template <class P>
concept Padded = OneOf<P, Ell, Sell>;

WEFT_HOST_DEVICE inline RowSlots slots_of(const Ell& A, std::int64_t row) {
  return {row, static_cast<Index>(A.pitch), static_cast<Index>(A.width)};
}

WEFT_HOST_DEVICE inline RowSlots slots_of(const Sell& A, std::int64_t row) {
  // On a GPU, a 32-bit division costs a fifth of a 64-bit one.
  const auto height = static_cast<std::uint32_t>(A.height), own = static_cast<std::uint32_t>(row);
  const Index* bounds = A.slice_offsets + own / height;
  return {std::int64_t{bounds[0]} + own % height, static_cast<Index>(height),
          static_cast<Index>(static_cast<std::uint32_t>(bounds[1] - bounds[0]) / height)};
}

template <Padded P>
WEFT_HOST_DEVICE Index column_at(const P& A, std::int64_t /*row*/, Index /*step*/,
                                 std::int64_t slot) {
  return read_once(A.columns + slot);
}

template <class Space>
void check(const char* op, Space space, const Ell& A) {
  check_columns(op, space, A);
}

template <class Space>
void check(const char* op, Space space, const Sell& A) {
  check_rising(op, space, "slice_offsets", footprint(A.slice_offsets, A.slices() + 1), 0, A.slots,
               A.height);
  check_columns(op, space, A);
}

template <class Space, Padded P>
void write_ell_columns(const char* op, const AnyPattern<Space>& A, const P& pattern,
                       WritableIndices slots) {
  const auto columns = writable(A.space, pattern.columns, pattern.slots);
  fill(columns, -1);
  for_each_entry(
      op, A, WEFT_LAMBDA(std::int64_t row, std::int64_t k) {
        const RowSlots own = slots_of(pattern, row);
        const std::int64_t slot = own.first + (k - A.offsets[row]) * own.stride;
        columns[slot] = static_cast<Index>(A.columns[k]);
        slots.set(k, slot);
      });
}

template <class Space>
Offsets<Space> slice_offsets(const char* op, const AnyPattern<Space>& A, std::int64_t height) {
  return offsets_from(
      op, A.space, div_up(A.rows, height), WEFT_LAMBDA(std::int64_t slice) {
        std::int64_t width = 0;
        for (std::int64_t row = slice * height; row < min(A.rows, (slice + 1) * height); ++row)
          width = max(width, A.length(row));
        return width * height;
      });
}

template <class Space>
struct Builder<Ell, Space> : Request<Space> {
  static constexpr ErrorText error_text{"ELL", "use HYB, or SELL if few slices hold long rows"};
  static constexpr bool adds_duplicates = false;

  explicit Builder(const Request<Space>& request) : Request<Space>(request) {
    const std::int64_t width =
        max(weft::max(PatternOps<Space>::row_lengths(request.op, request.A)), 0);
    check_count(request.op, "entries in a row", width);
    pattern =
        Ell::checked(request.A.rows, request.A.cols, width, pitch_for(request.A.rows), nullptr);
  }

  [[nodiscard]] std::string explain() const {
    return message(padded_rows(pattern.rows, pattern.pitch), " x width ", pattern.width);
  }
  void write(WritableIndices slots) const { write_ell_columns(this->op, this->A, pattern, slots); }

  Ell pattern;
};

template <class Space>
struct Builder<Sell, Space> : Request<Space> {
  static constexpr ErrorText error_text{"SELL", "use HYB, CSR or a lower slice_height"};
  static constexpr bool adds_duplicates = false;

  explicit Builder(const Request<Space>& request)
      : Request<Space>(request),
        offsets(slice_offsets(request.op, request.A, request.options.slice_height)),
        pattern{request.A.rows, request.A.cols, offsets.total, request.options.slice_height} {
    if (pattern.slots > highest<Index>) {
      fail<LimitError>(request.op, " to SELL: ", explain(), " is ", pattern.slots, " slots for ",
                       request.A.entries(), " entries, past what 32-bit offsets reach; ",
                       error_text.advice);
    }
  }

  [[nodiscard]] std::string explain() const {
    return message("padding ", pattern.rows, " rows in slices of ", pattern.height);
  }
  void write(WritableIndices slots) const {
    weft::copy(offsets.starts,
               writable(this->A.space, pattern.slice_offsets, pattern.slices() + 1));
    write_ell_columns(this->op, this->A, pattern, slots);
  }

  Offsets<Space> offsets;
  Sell pattern;
};

}  // namespace weft::detail::formats
