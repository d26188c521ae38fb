#include "fields.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include <weft/detail/message.hpp>

#include "fault.hpp"

namespace weft::detail::io {
namespace {

bool remove_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

/// A number as `std::from_chars` wants it.
struct Spelling {
  bool negative = false;
  std::chars_format format = std::chars_format::general;
  std::string magnitude;

  explicit Spelling(std::string_view word) {
    constexpr std::string_view unicode_minus = "\xE2\x88\x92";
    negative = remove_prefix(word, "-") || remove_prefix(word, unicode_minus);
    if (!negative) remove_prefix(word, "+");
    if (remove_prefix(word, "0x") || remove_prefix(word, "0X")) format = std::chars_format::hex;
    magnitude = lowercase(word);
    if (format == std::chars_format::hex) return;

    // Fortran marks an exponent with D or Q, and drops the mark to make room for three digits.
    const std::size_t mark = magnitude.find_first_not_of("0123456789.");
    if (mark == npos) return;
    const char c = magnitude[mark];
    if (c == 'd' || c == 'q') magnitude[mark] = 'e';
    if ((c == '+' || c == '-') && magnitude.size() - mark == 4 && magnitude.find('.') < mark) {
      magnitude.insert(mark, 1, 'e');
    }
  }

  /// Whether a number that is out of range underflows rather than overflows. A rough exponent is
  /// enough, since the two are hundreds of digits apart.
  [[nodiscard]] bool is_tiny() const {
    const bool hex = format == std::chars_format::hex;
    const std::size_t mark = std::min(magnitude.find(hex ? 'p' : 'e'), magnitude.size());
    const auto point = static_cast<double>(std::min(magnitude.find('.'), mark));
    const auto first_digit = static_cast<double>(magnitude.find_first_not_of("0."));
    double exponent = 0;
    for (const char c : std::string_view(magnitude).substr(mark)) {
      if (is_digit(c)) exponent = exponent * 10 + (c - '0');
    }
    if (magnitude.find('-') != npos) exponent = -exponent;
    return exponent + (point - first_digit) * (hex ? 4 : 1) < 0;
  }
};

/// Nothing if `word` is no number. Throws if it is too large; one too small rounds to zero.
template <class Real>
std::optional<Real> to_real(std::string_view word) {
  const Spelling spelling(word);
  const std::string& text = spelling.magnitude;
  Real value = 0;
  const char* const end = text.data() + text.size();
  const auto [last, error] = std::from_chars(text.data(), end, value, spelling.format);
  if (error == std::errc::invalid_argument || last != end || text.starts_with('-')) return {};
  if (error == std::errc::result_out_of_range && !spelling.is_tiny()) {
    fail<Fault>(quoted(word), " overflows ",
                sizeof(Real) < sizeof(double) ? "float; read the file as double" : "double");
  }
  return spelling.negative ? -value : value;
}

void refuse_comma(std::string_view word) {
  if (word.find(',') != npos) {
    fail<Fault>(quoted(word), " has a comma; write decimals with a point, don't group digits, ",
                "and separate fields with spaces");
  }
}

}  // namespace

std::string lowercase(std::string_view word) {
  std::string lower(word);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return lower;
}

std::string quoted(std::string_view word) {
  constexpr std::size_t most = 40;
  constexpr std::string_view hex = "0123456789ABCDEF";
  std::string text = "'";
  for (const char c : word.substr(0, most)) {
    const auto byte = static_cast<unsigned char>(c);
    if (byte >= ' ' && byte <= '~') {
      text += c;
    } else {
      text += {'\\', 'x', hex[byte / 16], hex[byte % 16]};
    }
  }
  return text + (word.size() > most ? "...'" : "'");
}

std::int64_t parse_integer(std::string_view word, const char* what) {
  refuse_comma(word);
  const std::string_view digits = word.substr(word.starts_with('+') ? 1 : 0);
  std::int64_t value = 0;
  const auto [last, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
  if (last == digits.data() + digits.size() && error != std::errc::invalid_argument) {
    if (error != std::errc{}) fail<Fault>(what, " ", quoted(word), " doesn't fit in 64 bits");
    return value;
  }

  // Programs that save a whole table as reals write 12 as 12.0 or 1.200000e+01.
  const std::optional<double> real = to_real<double>(word);
  if (!real || !(std::abs(*real) < 0x1p53) || *real != std::trunc(*real)) {
    fail<Fault>(what, " ", quoted(word), " isn't a whole number");
  }
  const auto shown = std::ranges::count_if(word.substr(0, word.find_first_of("eEdDqQ")), is_digit);
  const bool may_be_rounded = std::abs(*real) >= std::pow(10.0, static_cast<double>(shown));
  const bool may_be_grouped = word.ends_with(".000");
  if (may_be_rounded || may_be_grouped) {
    fail<Fault>(what, " ", quoted(word), " may have been rounded or grouped; write plain digits");
  }
  return static_cast<std::int64_t>(*real);
}

template <class Real>
Real parse_real(std::string_view word) {
  refuse_comma(word);
  const std::optional<Real> value = to_real<Real>(word);
  if (!value) fail<Fault>(quoted(word), " isn't a number");
  return *value;
}

template float parse_real(std::string_view);
template double parse_real(std::string_view);

}  // namespace weft::detail::io
