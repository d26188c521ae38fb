// The words and numbers on a line. Nothing here follows the locale.
#pragma once

#include <charconv>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <system_error>

namespace weft::detail::io {

inline constexpr std::size_t npos = std::string_view::npos;

inline bool is_digit(char c) { return c >= '0' && c <= '9'; }

[[nodiscard]] std::string lowercase(std::string_view word);
/// A piece of a file, made short and printable for a message.
[[nodiscard]] std::string quoted(std::string_view word);

/// The number in `word`, in any usual spelling. These throw a Fault that names what is wrong.
[[nodiscard]] std::int64_t parse_integer(std::string_view word, const char* what);
template <class Real>
[[nodiscard]] Real parse_real(std::string_view word);

/// A cursor in text that ends in '\n'. A line's fields end where a comment begins, at '%' or '#'.
class Fields {
 public:
  explicit Fields(std::string_view text) : at_(text.data()), end_(text.data() + text.size()) {
    if (at_ != end_) skip_blanks();
  }

  [[nodiscard]] bool at_end_of_text() const { return at_ == end_; }
  [[nodiscard]] bool at_end_of_line() const { return ends_line(*at_); }

  void next_line() {
    if (*at_ != '\n') at_ = static_cast<const char*>(std::memchr(at_, '\n', remaining()));
    if (++at_ != end_) skip_blanks();
  }

  /// The next field, which is empty at the end of the line.
  std::string_view word() {
    const char* const first = at_;
    while (!ends_word(*at_)) ++at_;
    const std::string_view found(first, static_cast<std::size_t>(at_ - first));
    skip_blanks();
    return found;
  }

  /// How many fields the line has left.
  [[nodiscard]] int count() const {
    int words = 0;
    for (Fields rest = *this; !rest.at_end_of_line(); rest.word()) ++words;
    return words;
  }

  // These read the common spellings in one pass, and leave the rest to the full parsers.
  std::int64_t integer(const char* what) {
    constexpr int safe_digits = 18;
    std::uint64_t value = 0;  // which may wrap
    const char* last = at_;
    for (; digit(*last) < 10; ++last) value = value * 10 + digit(*last);
    return last != at_ && last - at_ <= safe_digits && accept(last)
               ? static_cast<std::int64_t>(value)
               : parse_integer(word(), what);
  }

  template <class Real>
  Real real() {
    Real value{};
    const auto [last, error] = std::from_chars(at_, end_, value);
    return error == std::errc{} && accept(last) ? value : parse_real<Real>(word());
  }

 private:
  static unsigned digit(char c) { return static_cast<unsigned char>(c) - unsigned{'0'}; }
  static bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\f' || c == '\v'; }
  static bool ends_line(char c) { return c == '\n' || c == '%' || c == '#'; }
  // A comment needs a blank before it, or "5%" and "1.#INF" would pass for 5 and 1.
  static bool ends_word(char c) { return c == '\n' || is_blank(c); }

  [[nodiscard]] std::size_t remaining() const { return static_cast<std::size_t>(end_ - at_); }

  void skip_blanks() {
    while (is_blank(*at_)) ++at_;
  }

  /// Moves to `last`, if a word ends there.
  bool accept(const char* last) {
    if (!ends_word(*last)) return false;
    at_ = last;
    skip_blanks();
    return true;
  }

  const char* at_;
  const char* end_;
};

}  // namespace weft::detail::io
