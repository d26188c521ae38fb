#pragma once

#include <cmath>
#include <cstdint>
#include <string>
#include <string_view>

#include "column.hpp"
#include "entries.hpp"
#include "fault.hpp"
#include "fields.hpp"

namespace weft::detail::io {

/// Parses entry lines, and makes the checks that need no other line. `Sequence` makes the rest.
class LineParser {
  using Field = Header::Field;

 public:
  LineParser(const Layout& layout, Precision precision) : layout_(layout), precision_(precision) {}

  void parse(std::string_view text, Parsed& parsed) const {
    if (layout_.format == Header::Format::plain) return parse_column(text, precision_, parsed);
    parsed.clear();
    std::int64_t line = 0;
    for (Fields fields(text); !fields.at_end_of_text(); fields.next_line()) {
      ++line;
      if (fields.at_end_of_line()) continue;
      const Fields start = fields;
      try {
        // In place, since a copy's wide loads would wait for the narrow stores before them.
        parse_entry(fields, parsed.entries.emplace_back(Entry{0, 0, 1, 0, line}));
      } catch (const Fault& fault) {
        parsed.entries.pop_back();
        parsed.fault = explain(start, fault);
        break;
      }
    }
    parsed.lines = line;
  }

 private:
  void parse_entry(Fields& fields, Entry& entry) const {
    if (layout_.indices > 0) entry.row = parse_index(fields, "row", layout_.rows);
    if (layout_.indices > 1) entry.column = parse_index(fields, "column", layout_.cols);
    if (layout_.field != Field::pattern) entry.real = parse_value(fields);
    if (layout_.field == Field::complex) entry.imag = parse_value(fields);
    if (!fields.at_end_of_line()) fail<Fault>("the line has too many fields");
    if (layout_.field == Field::integer && entry.real != std::trunc(entry.real)) {
      fail<Fault>(entry.real, " isn't a whole number; change the banner's 'integer' to 'real'");
    }
  }

  static std::int64_t parse_index(Fields& fields, const char* what, std::int64_t extent) {
    const std::int64_t index = fields.integer(what);
    if (index < 1 || index > extent) {
      fail<Fault>(what, " ", index, " is outside 1..", extent,
                  index == 0 ? " (Matrix Market indices start at 1)" : "");
    }
    return index - 1;
  }

  double parse_value(Fields& fields) const {
    return precision_ == Precision::single ? fields.real<float>() : fields.real<double>();
  }

  /// The message for a bad line. It blames a wrong number of fields first, unless commas
  /// caused that.
  [[nodiscard]] std::string explain(Fields fields, const Fault& fault) const {
    const int values = layout_.field == Field::pattern   ? 0
                       : layout_.field == Field::complex ? 2
                                                         : 1;
    const int found = fields.count();
    const bool has_comma = std::string_view(fault.what()).find("comma") != std::string_view::npos;
    if (found == layout_.indices + values || has_comma) return fault.what();

    std::string form = layout_.indices == 2 ? " ROW COLUMN" : layout_.indices == 1 ? " ROW" : "";
    form += values == 2 ? " REAL IMAGINARY" : values == 1 ? " VALUE" : "";
    return message("each line of this ", to_string(layout_.format), " ", to_string(layout_.field),
                   " file must be '", form.substr(1), "', but this one has ", found,
                   found == 1 ? " field" : " fields", ", starting with ", quoted(fields.word()));
  }

  Layout layout_;
  Precision precision_;
};

}  // namespace weft::detail::io
