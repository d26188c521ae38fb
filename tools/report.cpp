// This is the only file that includes nlohmann-json, which is slow to compile.
#include "report.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <initializer_list>
#include <nlohmann/json.hpp>

#include <weft/solver/options.hpp>

namespace command {
namespace {

using Json = nlohmann::ordered_json;
using Cells = std::vector<std::string>;

std::string rounded(double value, int digits) {
  std::array<char, 32> text{};
  char* const end = text.data() + text.size();
  return {text.data(),
          std::to_chars(text.data(), end, value, std::chars_format::general, digits).ptr};
}

/// `value` is in the first of the units, and each is `step` times the one before.
std::string with_unit(double value, double step, std::initializer_list<const char*> units) {
  const auto* unit = units.begin();
  for (; value >= step && unit + 1 != units.end(); ++unit) value /= step;
  return rounded(value, 4) + " " + *unit;
}

struct Shown {
  std::string label;
  std::string value;
};

Shown show(const Field& field) {
  Shown shown{.label = field.key, .value = to_text(field.value)};
  if (field.key.ends_with("_bytes")) {
    const auto bytes = static_cast<double>(std::get<std::int64_t>(field.value));
    shown.value = with_unit(bytes, 1024, {"B", "KiB", "MiB", "GiB", "TiB"});
    shown.label.resize(field.key.rfind('_'));
  } else if (field.key.ends_with("_seconds")) {
    shown.value = with_unit(std::get<double>(field.value) * 1e9, 1000, {"ns", "us", "ms", "s"});
    shown.label = field.key.substr(0, field.key.rfind('_')) + " time";
  } else if (field.key == "gb_per_second") {
    shown.label = "GB/s";
  }
  std::ranges::replace(shown.label, '_', ' ');
  return shown;
}

std::string aligned(const std::vector<Cells>& rows) {
  std::vector<std::size_t> widths;
  for (const Cells& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text;
  for (const Cells& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      text += row[i];
      text += i + 1 < row.size() ? std::string(widths[i] - row[i].size() + 2, ' ') : "\n";
    }
  }
  return text;
}

std::string as_lines(const Record& record) {
  std::vector<Cells> rows;
  for (const Field& field : record) {
    const auto [label, value] = show(field);
    rows.push_back({label, value});
  }
  return aligned(rows);
}

std::string as_table(const std::vector<Record>& records) {
  std::vector<Cells> rows(1);
  for (const Field& field : records.front()) rows.front().push_back(show(field).label);
  for (const Record& record : records) {
    Cells& row = rows.emplace_back();
    for (const Field& field : record) row.push_back(show(field).value);
  }
  return aligned(rows);
}

Json as_object(const Record& record) {
  Json object = Json::object();
  for (const Field& field : record) {
    std::visit([&](const auto& value) { object[field.key] = value; }, field.value);
  }
  return object;
}

}  // namespace

std::string to_text(const Datum& datum) {
  if (const auto* text = std::get_if<std::string>(&datum)) return one_line(*text);
  if (const auto* flag = std::get_if<bool>(&datum)) return *flag ? "yes" : "no";
  if (const auto* count = std::get_if<std::int64_t>(&datum)) return std::to_string(*count);
  if (const auto* numbers = std::get_if<std::vector<double>>(&datum)) {
    std::string list;
    for (const double number : *numbers) list += (list.empty() ? "" : " ") + rounded(number, 9);
    return list;
  }
  return rounded(std::get<double>(datum), 6);
}

std::string with_flags(std::string text) {
  for (const weft::SolverOptionText& option : weft::solver_option_table()) {
    for (std::size_t at = 0; (at = text.find('`' + option.name, at)) != std::string::npos; ++at) {
      const std::size_t after = at + 1 + option.name.size(), end = text.find('`', after);
      if (end == std::string::npos || (end != after && text[after] != '=')) continue;
      if (end != after) text[after] = ' ';
      text.erase(end, 1).replace(at, 1, "--");
    }
  }
  if (const auto at = text.find("max_slots"); at != std::string::npos)
    text.replace(at, 9, "--max-slots");
  return text;
}

std::string one_line(std::string_view text) {
  std::string line(text);
  std::ranges::replace_if(line, [](unsigned char c) { return c < ' ' || c == 0x7F; }, '?');
  return line;
}

std::string as_xml_text(std::string_view text) {
  const auto valid =
      Json::parse(Json(one_line(text)).dump(-1, ' ', false, Json::error_handler_t::replace))
          .get<std::string>();
  std::string escaped;
  for (const char c : valid) {
    escaped += c == '<' ? "&lt;" : c == '>' ? "&gt;" : c == '&' ? "&amp;" : std::string(1, c);
    // XML has no U+FFFE or U+FFFF.
    if (escaped.ends_with("\uFFFE") || escaped.ends_with("\uFFFF")) escaped.back() = '\xBD';
  }
  return escaped;
}

void Report::add(std::string key, Datum value) {
  fields_.emplace_back(std::move(key), std::move(value));
}

void Report::add_table(std::string key, std::vector<Record> rows) {
  sections_.push_back({std::move(key), std::move(rows), true});
}

void Report::add_list(std::string key, std::vector<Record> items) {
  sections_.push_back({std::move(key), std::move(items), false});
}

std::string Report::text() const {
  std::string text = as_lines(fields_);
  for (const auto& [key, records, is_table] : sections_) {
    if (!is_table) {
      for (const Record& record : records) text.append("\n").append(as_lines(record));
    } else if (!records.empty()) {
      text.append("\n").append(as_table(records));
    }
  }
  return text;
}

std::string Report::json() const {
  Json object = as_object(fields_);
  for (const Section& section : sections_) {
    Json& array = object[section.key] = Json::array();
    for (const Record& record : section.records) array.push_back(as_object(record));
  }
  if (!failure_.empty()) object["advice"] = failure_;
  return object.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace command
