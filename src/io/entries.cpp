#include "entries.hpp"

#include <cmath>
#include <string>
#include <vector>

#include "fault.hpp"
#include "fields.hpp"
#include "parallel.hpp"

namespace weft::detail::io {
namespace {

using Format = Header::Format;
using Field = Header::Field;
using Symmetry = Header::Symmetry;

// Long enough to be worth a thread, and short enough that its entries stay in cache.
constexpr std::size_t slice_bytes = std::size_t{1} << 18;

/// A run of whole lines, and what a thread made of them. It stops at the first fault.
struct Slice {
  std::string_view text;
  std::vector<Entry> entries;
  std::int64_t lines = 0;
  std::string fault;  // on the last of those lines
};

/// What can be said of each line alone.
class LineParser {
 public:
  LineParser(const Layout& layout, Precision precision) : layout_(layout), precision_(precision) {}

  void parse(Slice& slice) const {
    // Neighbouring slices share cache lines, so the loop writes to locals.
    std::vector<Entry> entries = std::move(slice.entries);
    entries.clear();
    std::int64_t line = 0;
    for (Fields fields(slice.text); !fields.at_end_of_text(); fields.next_line()) {
      ++line;
      if (fields.at_end_of_line()) continue;
      const Fields start = fields;
      try {
        entries.push_back(parse_entry(fields, line));
      } catch (const Fault& fault) {
        slice.fault = explain(start, fault);
        break;
      }
    }
    slice.entries = std::move(entries);
    slice.lines = line;
  }

 private:
  Entry parse_entry(Fields& fields, std::int64_t line) const {
    Entry entry{.row = 0, .column = 0, .real = 1, .imag = 0, .line = line};
    if (layout_.indices > 0) entry.row = parse_index(fields, "row", layout_.rows);
    if (layout_.indices > 1) entry.column = parse_index(fields, "column", layout_.cols);
    if (layout_.field != Field::pattern) entry.real = parse_value(fields);
    if (layout_.field == Field::complex) entry.imag = parse_value(fields);
    if (!fields.at_end_of_line()) fail<Fault>("the line has too many fields");
    if (layout_.field == Field::integer && entry.real != std::trunc(entry.real)) {
      fail<Fault>(entry.real, " isn't a whole number; change the banner's 'integer' to 'real'");
    }
    return entry;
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

  /// A wrong number of fields is the cause of whatever else went wrong, unless commas caused it.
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

/// What depends on the entries before: their count, an array's position, and the triangle in use.
class Sequence {
 public:
  explicit Sequence(const Input& input)
      : lines_(input.lines), layout_(input.layout), row_(first_row(0)) {}

  /// For the slice that lies just ahead in the file.
  void follow(std::span<Entry> entries) {
    for (Entry& entry : entries) {
      const std::int64_t line = lines_.line() + entry.line;
      if (layout_.format == Format::plain) {
        entry.row = count_;
      } else if (count_ == layout_.entries) {
        lines_.fail(line, layout_.entries, " entries expected, but there are more");
      } else if (layout_.format == Format::array) {
        place(entry);
      }
      if (layout_.symmetry != Symmetry::general) check_symmetry(entry, line);
      ++count_;
    }
  }

  [[nodiscard]] std::int64_t count() const { return count_; }

  void finish() const {
    if (count_ < layout_.entries) {
      lines_.fail(lines_.line(), layout_.entries, " entries expected, ", count_, " found");
    }
  }

 private:
  /// An array goes down its columns, which with a symmetry start at the diagonal or below it.
  [[nodiscard]] std::int64_t first_row(std::int64_t column) const {
    if (layout_.symmetry == Symmetry::general) return 0;
    return layout_.symmetry == Symmetry::skew_symmetric ? column + 1 : column;
  }

  void place(Entry& entry) {
    entry.row = row_;
    entry.column = column_;
    if (++row_ == layout_.rows) row_ = first_row(++column_);
  }

  void check_symmetry(const Entry& entry, std::int64_t line) {
    if (entry.row != entry.column) {
      const bool below = entry.row > entry.column;
      (below ? line_below_ : line_above_) = line;
      if (line_below_ == 0 || line_above_ == 0) return;
      lines_.fail(line, "this entry is ", below ? "below" : "above", " the diagonal and line ",
                  below ? line_above_ : line_below_, "'s is ", below ? "above" : "below",
                  ", but a ", to_string(layout_.symmetry),
                  " file lists one triangle; if it has both, make the banner say 'general'");
    }
    if (layout_.symmetry == Symmetry::skew_symmetric && (entry.real != 0 || entry.imag != 0)) {
      lines_.fail(line, "the diagonal of a skew-symmetric matrix must be zero");
    }
    if (layout_.symmetry == Symmetry::hermitian && entry.imag != 0) {
      lines_.fail(line, "the diagonal of a hermitian matrix must be real, but this entry has ",
                  "the imaginary part ", entry.imag);
    }
  }

  const Lines& lines_;
  const Layout& layout_;
  std::int64_t count_ = 0;
  std::int64_t row_;
  std::int64_t column_ = 0;
  std::int64_t line_below_ = 0;
  std::int64_t line_above_ = 0;
};

/// Deals `text` out among as many of the slices as it is worth, and returns those.
std::span<Slice> cut(std::string_view text, std::span<Slice> slices) {
  const std::size_t most = std::min(slices.size(), 2 * text.size() / slice_bytes + 1);
  const std::size_t share = text.size() / most;
  std::size_t used = 0;
  while (!text.empty()) {
    slices[used].text = text.substr(0, text.find('\n', std::min(share, text.size() - 1)) + 1);
    text.remove_prefix(slices[used++].text.size());
  }
  return slices.first(used);
}

}  // namespace

void read_entries(Input& input, Precision precision,
                  FunctionRef<void(std::span<const Entry>)> take) {
  Lines& lines = input.lines;
  const LineParser parser(input.layout, precision);
  Sequence sequence(input);
  std::vector<Slice> storage(static_cast<std::size_t>(thread_count()));

  while (true) {
    const std::span<Slice> slices = cut(lines.ahead(storage.size() * slice_bytes), storage);
    if (slices.empty()) break;
    for_ranges(std::ssize(slices), 1, [&](std::int64_t begin, std::int64_t end) {
      for (std::int64_t s = begin; s < end; ++s) parser.parse(slices[static_cast<std::size_t>(s)]);
    });
    for (Slice& slice : slices) {
      sequence.follow(slice.entries);
      if (!slice.fault.empty()) lines.fail(lines.line() + slice.lines, slice.fault);
      take(slice.entries);
      lines.advance(slice.text.size(), slice.lines, std::ssize(slice.entries));
    }
    if (lines.options().progress) lines.options().progress(sequence.count(), input.layout.entries);
  }
  sequence.finish();
}

}  // namespace weft::detail::io
