#include "column.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <string>

#include <weft/detail/message.hpp>

#include "fault.hpp"
#include "fields.hpp"

namespace weft::detail::io {
namespace {

using Kind = Cell::Kind;

constexpr std::string_view blanks = " \t\f\v\n";
constexpr std::string_view separators = " \t\f\v\n,;";

bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }

/// In UTF-8, the characters that start with C2, E2 or EF are signs, dashes, spaces and wide digits.
bool starts_letter(char c) {
  return is_lower(c) || is_upper(c) ||
         (static_cast<unsigned char>(c) > 0xC2 && c != '\xE2' && c != '\xEF');
}

std::string_view trim_end(std::string_view text, std::string_view these) {
  return text.substr(0, text.find_last_not_of(these) + 1);
}

std::string_view trim(std::string_view text) {
  text = trim_end(text, blanks);
  return text.substr(text.empty() ? 0 : text.find_first_not_of(blanks));
}

/// Up to a '%' or '#' that follows a blank.
std::string_view without_comment(std::string_view text) {
  for (std::size_t at = 0; (at = text.find_first_of("%#", at + 1)) != npos;) {
    if (blanks.find(text[at - 1]) != npos) return text.substr(0, at);
  }
  return text;
}

/// In every language, a spreadsheet's errors are one word in capitals: #DIV/0!, #NAME?, #NV.
bool is_spreadsheet_error(std::string_view text) {
  if (!text.starts_with('#')) return false;
  if (lowercase(text.substr(0, 4)) == "#n/a") return true;
  if (text.find_first_of(blanks) != npos || std::ranges::any_of(text, is_lower)) return false;
  return std::ranges::count_if(text, is_upper) >= 2 || text.find_first_of("/!?") != npos;
}

/// What a spreadsheet shows for a number that is wider than its column.
bool is_overflow(std::string_view text) {
  return text.size() >= 3 && text.find_first_not_of('#') == npos;
}

template <class Real>
Real value_in(const Cell& cell) {
  if (cell.text.empty() || cell.text.starts_with('#')) throw Fault(explain_missing(cell.text));
  if (cell.text.find(',') != npos) {
    fail<Fault>(quoted(cell.text), " has a comma inside; save one column, with a point for ",
                "decimals and no grouping of digits");
  }
  if (cell.kind == Kind::several || cell.text.find_first_of(blanks) != npos) {
    fail<Fault>("each line of a bare column must be one number, but this is ", quoted(cell.text));
  }
  return parse_real<Real>(cell.text);
}

template <class Real>
void parse_line(std::string_view line, Parsed& parsed) {
  Real value{};
  // Most lines hold a plain number and nothing else.
  const char* const first = line.data();
  const char* const end = first + line.size();
  if (const auto [last, error] = std::from_chars(first, end, value);
      error != std::errc{} || last != end) {
    const Cell cell(line);
    // Skipping a misplaced banner as a comment would let its size line pass for a value.
    if (cell.is_banner())
      fail<Fault>("a banner starts with '%%', and only comments may come before it");
    // Separators alone are a row of empty cells.
    if (cell.kind == Kind::blank && !trim(line).empty() && parsed.first_empty == 0)
      parsed.first_empty = parsed.lines;
    if (cell.kind == Kind::blank || (cell.kind == Kind::comment && !is_overflow(cell.text))) return;
    value = value_in<Real>(cell);
  }
  parsed.entries.push_back({0, 0, value, 0, parsed.lines});
}

}  // namespace

Cell::Cell(std::string_view line) : text(trim_end(trim(line), separators)) {
  if (text.empty()) return;
  if (text.starts_with('%') || text.starts_with('#')) {
    kind = is_spreadsheet_error(text) ? Kind::error : Kind::comment;
    return;
  }
  const std::size_t closing = text.starts_with('"') ? text.find('"', 1) : npos;
  if (closing != npos && trim_end(without_comment(text.substr(closing)), separators) == "\"") {
    text = trim(text.substr(1, closing - 1));
    kind = is_spreadsheet_error(text) ? Kind::error : Kind::single;
  } else {
    text = trim_end(without_comment(text), separators);
    kind = text.empty()                       ? Kind::blank
           : text.find_first_of(",;") == npos ? Kind::single
                                              : Kind::several;
  }
}

bool Cell::is_title() const {
  constexpr auto values =
      std::to_array<std::string_view>({"inf", "infinity", "na", "n/a", "n.a.", "nan", "nat", "nil",
                                       "null", "none", "missing", "undefined", "true", "false"});
  const auto first =
      std::ranges::find_if(text, [](char c) { return is_digit(c) || starts_letter(c); });
  if (kind != Kind::single || first == text.end() || is_digit(*first)) return false;
  const std::string lower = lowercase({first, text.end()});
  // As in R's <NA>, C's nan(ind), and LibreOffice's Err:502.
  const std::string_view word = std::string_view(lower).substr(0, lower.find_first_of(">("));
  return std::ranges::find(values, word) == values.end() && !lower.starts_with("err:") &&
         !is_banner();
}

bool Cell::is_banner() const {
  const std::string lower =
      lowercase(text.substr(std::min(text.find_first_not_of("%# \t\""), text.size())));
  return lower.starts_with("matrixmarket matrix") || lower.starts_with("matrixmarket vector");
}

std::string explain_missing(std::string_view cell) {
  if (cell.empty()) return "the column has an empty cell; write its value, or delete the line";
  return quoted(cell) +
         " looks like a spreadsheet's error; write the cell's value, or if it is a comment, start "
         "it with '# '";
}

void parse_column(std::string_view text, Precision precision, Parsed& parsed) {
  parsed.clear();
  try {
    while (!text.empty()) {
      const std::string_view line = text.substr(0, text.find('\n'));
      text.remove_prefix(line.size() + 1);
      ++parsed.lines;
      if (precision == Precision::single) {
        parse_line<float>(line, parsed);
      } else {
        parse_line<double>(line, parsed);
      }
    }
  } catch (const Fault& fault) {
    parsed.fault = fault.what();
  }
}

}  // namespace weft::detail::io
