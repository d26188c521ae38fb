#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace command {

using Datum = std::variant<std::string, bool, std::int64_t, double, std::vector<double>>;

/// A key that ends in "_bytes" or "_seconds" is shown to people in a fitting unit.
struct Field {
  Field(std::string name, Datum datum) : key(std::move(name)), value(std::move(datum)) {}

  std::string key;
  Datum value;
};
using Record = std::vector<Field>;

/// What a subcommand found, which prints as text for people or as JSON for programs.
class Report {
 public:
  void add(std::string key, Datum value);
  /// Records with the same keys, which people see as a table, or one after another.
  void add_table(std::string key, std::vector<Record> rows);
  void add_list(std::string key, std::vector<Record> items);

  /// Marks a solve that didn't converge, with what to try next.
  void fail(std::string advice) { failure_ = std::move(advice); }
  [[nodiscard]] const std::string& failure() const { return failure_; }

  [[nodiscard]] std::string text() const;
  /// Always valid: a number that isn't finite becomes null, and a stray byte U+FFFD.
  [[nodiscard]] std::string json() const;

 private:
  struct Section {
    std::string key;
    std::vector<Record> records;
    bool is_table;
  };

  Record fields_;
  std::vector<Section> sections_;
  std::string failure_;
};

[[nodiscard]] std::string to_text(const Datum& datum);

/// One of the library's messages, with the options that it quotes spelt as the command's.
[[nodiscard]] std::string with_flags(std::string text);

/// With '?' for each control character, so that a file's name can't break a line.
[[nodiscard]] std::string one_line(std::string_view text);

/// The same as the text of an XML element, with U+FFFD for a stray byte.
[[nodiscard]] std::string as_xml_text(std::string_view text);

}  // namespace command
