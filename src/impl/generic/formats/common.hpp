// A format's file in this folder overloads these for its pattern `P`:
//
//   check(op, space, P)              throws StructureError for the first fault
//   each_entry(P, row, use)          calls `use(column, slot)`; `entries_of` makes CSR from it
//   Builder<P, Space>                converts a CSR pattern: first the sizes, then the arrays
//   multiply(WithValues<Stored, P>, Spmv)
//
// Only the last knows the values' type.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include <weft/detail/arithmetic.hpp>
#include <weft/formats/detail/owner.hpp>
#include <weft/impl/generic/dense/find.hpp>
#include <weft/impl/generic/lambda.hpp>
#include <weft/impl/generic/sparse/entries.hpp>
#include <weft/impl/generic/sparse/row_updates.hpp>

namespace weft::detail::formats {

/// Each back end specialises this, as kernels.hpp describes.
template <class Space>
struct FormatKernels;

/// The parts of the LimitError's message for a conversion that would pad too much.
struct ErrorText {
  const char* format;
  const char* advice;
};

/// The input of a `Builder`.
template <class Space>
struct Request {
  const char* op;
  AnyPattern<Space> A;
  ConvertOptions options;
  std::int64_t value_bytes;
  std::optional<ErrorText> whole = {};  // replaces the builder's own in a part of HYB or HDC
};

/// Converts a CSR pattern to the pattern `P`. It is constructed from a `Request`, and has:
///   `pattern`          the sizes at first, and later also the arrays for `write` to fill
///   `write(slots)`     fills those arrays, and stores the slot of each of A's entries in `slots`
///   `explain()`        if the format pads: text that explains the slot count, with an `error_text`
///   `adds_duplicates`  whether A must be canonical
template <class P, class Space>
struct Builder;

template <class U>
U* writable(const U* data) {
  return const_cast<U*>(data);
}

template <class Space>
VectorView<Index, Space> writable(Space space, const Index* data, std::int64_t size) {
  return {Unchecked{}, space, writable(data), size, 1};
}

/// Above 32 rows, pads them to an odd multiple of 32. A warp's loads are then aligned, and a row's
/// slots don't all fall into one cache set.
inline std::int64_t pitch_for(std::int64_t rows) {
  return rows <= lanes ? rows
                       : min<std::int64_t>((div_up(rows, lanes) | 1) * lanes, highest<Index>);
}

inline std::string padded_rows(std::int64_t rows, std::int64_t pitch) {
  return message(rows, " rows", pitch > rows ? message(" (padded to ", pitch, ")") : "");
}

template <class Space>
void check_below(const char* op, Space space, const char* name, AnyIndices indices,
                 std::int64_t bound) {
  const std::int64_t k = first_outside(op, space, indices, bound);
  if (k == indices.size) return;
  fail<StructureError>(op, ": ", name, "[", k, "] is ", fetch(space, indices, k),
                       ", but must be from 0 to ", bound - 1);
}

/// Checks that `offsets` rise from `first` to `last`, by multiples of `step`.
template <class Space>
void check_rising(const char* op, Space space, const char* name, AnyIndices offsets,
                  std::int64_t first, std::int64_t last, std::int64_t step = 1) {
  const std::int64_t k = first_not_rising(op, space, offsets, first, last, step);
  if (k == offsets.size) return;
  fail<StructureError>(op, ": ", name, "[", k, "] is ", fetch(space, offsets, k), ", but the ",
                       offsets.size, " of them must rise from ", first, " to ", last,
                       step > 1 ? message(" by multiples of ", step) : "");
}

/// Checks the columns that `each_entry` visits, which leaves out padding and gaps.
template <class Space, class P>
void check_columns(const char* op, Space space, const P& A, std::int64_t base = 0) {
  Vector<std::int64_t, Space> fault(space, 1, uninitialized);
  fill(fault, A.slots);
  std::int64_t* first = fault.data();
  Backend<Space>::for_each(
      op, space, A.rows, WEFT_LAMBDA(std::int64_t row) {
        each_entry(A, row, [&](std::int64_t column, std::int64_t slot) {
          if (column < 0 || column >= A.cols) weft::atomic_min(first, slot);
        });
      });
  const std::int64_t k = fetch(fault.view(), 0);
  if (k == A.slots) return;
  fail<StructureError>(op, ": columns[", k, "] is ", fetch(space, footprint(A.columns, A.slots), k),
                       ", but the matrix has ", A.cols, " columns (indices start at ", base, ")");
}

template <class Space, class P>
DerivedPattern<Space> entries_of(const char* op, Space space, const P& A) {
  auto out = pattern_with_row_lengths(
      op, space, A.rows, A.cols, A.slots, WEFT_LAMBDA(std::int64_t row) {
        std::int64_t length = 0;
        if (A.slots > 0)
          each_entry(A, row, [&](std::int64_t /*column*/, std::int64_t /*slot*/) { ++length; });
        return length;
      });
  const auto offsets = out.pattern.offsets.out(), columns = out.pattern.columns.out(),
             origins = out.origins.out();
  Backend<Space>::for_each(
      op, space, A.slots > 0 ? A.rows : 0, WEFT_LAMBDA(std::int64_t row) {
        std::int64_t k = offsets[row];
        each_entry(A, row, [&](std::int64_t column, std::int64_t slot) {
          columns.set(k, column);
          origins.set(k++, slot);
        });
      });
  return out;
}

/// Throws LimitError if `slots` exceeds `options.max_slots`, whose default is ten for each entry,
/// but no less than `least`.
inline void check_slots(const char* op, ErrorText error_text, std::int64_t slots,
                        std::int64_t entries, const ConvertOptions& options,
                        const std::string& source, std::int64_t least = 1 << 22) {
  const std::int64_t most = options.max_slots.value_or(max(10 * entries, least));
  if (slots <= most) return;
  fail<LimitError>(op, " to ", error_text.format, ": ", source, " is ", slots, " slots for ",
                   entries, " entries, past the limit of ", most, "; ", error_text.advice,
                   ", or raise max_slots");
}

}  // namespace weft::detail::formats
