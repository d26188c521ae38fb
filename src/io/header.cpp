#include "header.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <optional>

#include "fault.hpp"
#include "fields.hpp"

namespace weft::detail::io {
namespace {

using Format = Header::Format;
using Field = Header::Field;
using Symmetry = Header::Symmetry;

// In the order of the enumerators.
constexpr std::array format_names{"coordinate", "array", "plain"};
constexpr std::array field_names{"real", "integer", "complex", "pattern"};
constexpr std::array symmetry_names{"general", "symmetric", "skew-symmetric", "hermitian"};

constexpr const char* example = "'%%MatrixMarket matrix coordinate real general'";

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

/// A file with no banner can only be a column of numbers.
Layout parse_plain(Fields fields) {
  const bool is_alone = fields.count() == 1;
  const std::string_view first = fields.word();
  if (!is_alone || first.find_first_of("0123456789iInN") == std::string_view::npos) {
    fail<Fault>("expected a banner such as ", example, ", but found ", quoted(first));
  }
  return {{.format = Format::plain}, 0};
}

}  // namespace

Layout read_header(Lines& lines) {
  std::optional<Banner> banner;
  while (true) {
    const std::string_view line = lines.peek();
    if (line.empty()) break;
    const Fields fields(line);
    std::optional<Layout> layout;
    try {
      if (!fields.at_end_of_line()) {
        if (!banner) return parse_plain(fields);
        layout = parse_sizes(*banner, fields);
      } else if (!banner && line.size() > sizeof("MatrixMarket")) {
        banner = parse_banner(line);
      }
    } catch (const Fault& fault) {
      lines.report(fault, lines.line() + 1);
    }
    lines.skip(line);
    if (layout) return *layout;
  }
  if (banner) lines.fail(lines.line(), "the file ends before its size line");
  lines.fail(lines.line(), lines.line() == 0 ? "the file is empty" : "the file holds no data");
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
