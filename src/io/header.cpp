#include "header.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <optional>

#include "column.hpp"
#include "fault.hpp"
#include "fields.hpp"
#include "signatures.hpp"

namespace weft::detail::io {
namespace {

using Format = Header::Format;
using Field = Header::Field;
using Symmetry = Header::Symmetry;

// In the order of the enumerators.
constexpr std::array format_names{"coordinate", "array", "plain"};
constexpr std::array field_names{"real", "integer", "complex", "pattern"};
constexpr std::array symmetry_names{"general", "symmetric", "skew-symmetric", "hermitian"};

struct Banner {
  Header header;
  bool is_vector;
};

/// The place of `word` among the first `count` names.
template <std::size_t size>
std::uint8_t choose(const char* what, std::string_view word,
                    const std::array<const char*, size>& names, std::size_t count = size) {
  std::string choices;
  for (std::size_t i = 0; i < count; ++i) {
    if (word == names[i]) return static_cast<std::uint8_t>(i);
    choices += message(i == 0 ? "" : i + 1 < count ? ", " : " or ", names[i]);
  }
  if (word.empty()) fail<Fault>("the banner lacks its ", what, ": ", choices);
  fail<Fault>("the banner's ", what, " is ", quoted(word), ", but must be ", choices);
}

std::string_view standard_name(std::string_view word) {
  if (word == "double") return "real";
  if (word == "unsigned-integer") return "integer";  // from SciPy
  return word;
}

/// Nothing if the line is no banner.
std::optional<Banner> parse_banner(std::string_view line) {
  line.remove_prefix(line.find_first_not_of(" \t"));
  const std::string lower = lowercase(line.substr(line.find_first_not_of("%# \t")));
  Fields words(lower);
  const std::string_view tag = words.word();
  const std::string_view object = words.word();
  const bool is_prose = !line.starts_with("%%") && object != "matrix" && object != "vector";
  if (!tag.starts_with("matrixmarket") || is_prose) return {};
  // Taken for a comment, a damaged banner would let a vector's length pass for its first element.
  if (tag != "matrixmarket") {
    fail<Fault>("the banner starts with ", quoted(tag), "; separate its words with plain spaces");
  }

  Banner banner{.header = {},
                .is_vector = choose("object", object, std::array{"matrix", "vector"}) == 1};
  Header& header = banner.header;
  header.format = Format{choose("format", words.word(), format_names, 2)};
  header.field = Field{choose("field", standard_name(words.word()), field_names)};
  header.symmetry = Symmetry{choose("symmetry", words.word(), symmetry_names)};
  if (!words.at_end_of_line()) {
    fail<Fault>("the banner goes on with ", quoted(words.word()), " after its symmetry");
  }
  if (header.field == Field::pattern) {
    if (header.format == Format::array) fail<Fault>("an array can't be a pattern");
    if (header.symmetry == Symmetry::skew_symmetric) {
      fail<Fault>("a pattern can't be skew-symmetric, as it has no signs");
    }
  }
  return banner;
}

std::int64_t parse_size(Fields& fields, const char* what) {
  const std::int64_t size = fields.integer(what);
  if (size < 0) fail<Fault>(what, " is ", size);
  return size;
}

std::int64_t array_entries(const Header& header) {
  const std::int64_t rows = header.rows;
  if (rows > 0 && header.cols > std::numeric_limits<std::int64_t>::max() / rows) {
    fail<LimitFault>("an array of ", rows, " x ", header.cols, " is more than any memory holds");
  }
  if (header.symmetry == Symmetry::general) return rows * header.cols;
  return rows * (rows - 1) / 2 + (header.symmetry == Symmetry::skew_symmetric ? 0 : rows);
}

Layout parse_sizes(const Banner& banner, Fields fields) {
  const bool is_coordinate = banner.header.format == Format::coordinate;
  const int extents = banner.is_vector ? 1 : 2;
  if (const int found = fields.count(); found != extents + (is_coordinate ? 1 : 0)) {
    fail<Fault>("the size line must be '", banner.is_vector ? "LENGTH" : "ROWS COLUMNS",
                is_coordinate ? " ENTRIES" : "", "' under this banner, but has ", found,
                found == 1 ? " field" : " fields", ", starting with ", quoted(fields.word()));
  }
  Layout layout(banner.header, is_coordinate ? extents : 0);
  layout.rows = parse_size(fields, "the number of rows");
  layout.cols = banner.is_vector ? 1 : parse_size(fields, "the number of columns");
  if (layout.symmetry != Symmetry::general && layout.rows != layout.cols) {
    fail<Fault>("a ", to_string(layout.symmetry), " matrix must be square, but this is ",
                layout.rows, " x ", layout.cols);
  }
  layout.entries =
      is_coordinate ? parse_size(fields, "the number of entries") : array_entries(layout);
  return layout;
}

/// Reads past the comments and the banner, up to the first line of data.
std::optional<Banner> read_preamble(Lines& lines) {
  std::optional<Banner> banner;
  // Only without a banner is a line such as "#N/A" more than a comment.
  std::int64_t error_line = 0;
  std::string error;
  std::string_view line;
  for (; !(line = lines.peek()).empty() && Fields(line).at_end_of_line(); lines.skip(line)) {
    if (banner) continue;
    if (const Cell cell(line); cell.kind == Cell::Kind::error && error_line == 0) {
      error_line = lines.line() + 1;
      error = explain_missing(cell.text);
    }
    if (line.size() > sizeof("MatrixMarket")) banner = parse_banner(line);
  }
  if (!banner && error_line > 0) lines.fail(error_line, error);
  if (!line.empty()) return banner;
  if (banner) lines.fail(lines.line(), "the file ends before its size line");
  lines.fail(lines.line(), lines.line() == 0 ? "the file is empty" : "the file holds no data");
}

/// The fields on a line, whether blanks, commas or semicolons part them.
int count_columns(std::string_view line) {
  std::string spaced(line);
  std::ranges::replace_if(spaced, [](char c) { return c == ',' || c == ';'; }, ' ');
  return Fields(spaced).count();
}

/// Throws if `line` shows that the file is no column of numbers.
void refuse_other_data(std::string_view line) {
  const auto is_control = [](unsigned char c) { return c < '\t' || (c > '\r' && c < ' '); };
  if (std::ranges::any_of(line, is_control)) throw Fault(lacks_banner("binary data"));
  const Cell cell(line);
  if (cell.is_title() || cell.kind == Cell::Kind::comment) return;
  // Two may be a number with a decimal comma, which the column's parser explains.
  if (const int columns = count_columns(line); columns > 2) {
    throw Fault(lacks_banner(message(columns, " columns")));
  }
}

/// A file with no banner can only be a column of numbers. This reads past its title, if it has one.
Layout start_column(Lines& lines) {
  const Layout layout({.format = Format::plain}, 0);
  const std::string_view first = lines.peek();
  refuse_other_data(first);
  const Cell title(first);
  if (!title.is_title()) return layout;

  const std::string found = quoted(title.text);
  lines.skip(first);
  const std::string_view second = lines.peek();
  const Cell next(second);
  if (next.is_banner())
    lines.fail(lines.line(), found, " comes before the banner; start it with '%'");
  if (second.empty()) lines.fail(lines.line(), lacks_banner(found + " and no number"));
  refuse_other_data(second);
  if (next.is_title()) {
    throw Fault(
        lacks_banner(message(found, " and then ", quoted(next.text), ", which is no number")));
  }
  return layout;
}

}  // namespace

Layout read_header(Lines& lines) {
  try {
    const std::optional<Banner> banner = read_preamble(lines);
    if (!banner) return start_column(lines);
    const std::string_view line = lines.peek();
    const Layout layout = parse_sizes(*banner, Fields(line));
    lines.skip(line);
    return layout;
  } catch (const Fault& fault) {
    lines.report(fault, lines.line() + 1);
  }
}

std::string lacks_banner(std::string_view found) {
  return message("expected a banner such as '%%MatrixMarket matrix coordinate real general', ",
                 "but found ", found, ", so this isn't Matrix Market; ", how_to_export);
}

}  // namespace weft::detail::io

namespace weft {

const char* to_string(MatrixMarketHeader::Format format) noexcept {
  return detail::io::format_names[static_cast<std::size_t>(format)];
}
const char* to_string(MatrixMarketHeader::Field field) noexcept {
  return detail::io::field_names[static_cast<std::size_t>(field)];
}
const char* to_string(MatrixMarketHeader::Symmetry symmetry) noexcept {
  return detail::io::symmetry_names[static_cast<std::size_t>(symmetry)];
}

}  // namespace weft
