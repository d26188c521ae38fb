// The compression statistics that `TunedMatrix::describe` reports for the sliced layout.
#pragma once

#include <cstdint>
#include <string>

#include <weft/detail/message.hpp>
#include <weft/detail/small_array.hpp>
#include <weft/primitives/backend.hpp>
#include <weft/space/detail/await.hpp>
#include <weft/tuned/detail/sliced.hpp>

namespace weft::detail::sliced {

/// Four counts of entries: those that store a column, that store a 32-bit column, that store a
/// value, and that lie in a long row.
using Tally = SmallArray<std::int64_t, 4>;

struct TallySlice {
  Pattern pattern;

  WEFT_HOST_DEVICE Tally operator()(std::int64_t slice) const {
    const Header header = pattern.headers[slice];
    Tally tally{};
    for (int lane = 0; lane < lanes; ++lane) {
      const std::int64_t length = pattern.length(slice, lane);
      const std::int64_t codes = (header.heads >> lane & 1) * length;
      tally = tally + Tally{{codes, header.wide ? codes : 0, header.shares_values ? codes : length,
                             slice < pattern.row_slices() ? 0 : length}};
    }
    return tally;
  }
};

/// A line of text that says how well a matrix of `entries` entries compressed. Waits.
template <class Space>
std::string summarise(Space space, const Pattern& pattern, std::int64_t entries) {
  const auto tally = await<Tally>(space, [&](Tally* result) {
    Backend<Space>::reduce("describe", space, pattern.slices(), Sum<Tally>{}, TallySlice{pattern},
                           StoreTo<Tally>{result});
  });
  const auto [codes, wide, values, in_long_rows] = tally.at;
  const auto percent = [](std::int64_t part, std::int64_t whole) {
    return (100 * part + whole / 2) / whole;
  };
  std::string text = message("stores ", percent(codes, entries), "% of the columns, ",
                             percent(codes - wide, codes), "% of those in 16 bits");
  if (values < entries) text += message(", ", percent(values, entries), "% of the values");
  if (in_long_rows > 0) text += message(", ", percent(in_long_rows, entries), "% in long rows");
  return text;
}

}  // namespace weft::detail::sliced
