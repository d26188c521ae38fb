#include "lines.hpp"

#include <algorithm>
#include <utility>

namespace weft::detail::io {
namespace {

// What an entry may take before the rest counts as filler: four numbers in wide columns.
constexpr std::int64_t bytes_per_entry = 256;

void check_positive(const char* name, std::int64_t limit) {
  if (limit < 1) fail<ArgumentError>("ReadOptions: ", name, " is ", limit, "; the least is 1");
}

}  // namespace

Lines::Lines(const std::string& path, ReadOptions options)
    : name_(path == "-" ? "standard input" : path),
      options_(std::move(options)),
      text_(open(path)) {}

Text Lines::open(const std::string& path) const {
  check_positive("max_memory_bytes", options_.max_memory_bytes);
  check_positive("max_line_bytes", options_.max_line_bytes);
  check_positive("max_filler_bytes", options_.max_filler_bytes);
  try {
    return {open_text(path, options_.max_filler_bytes), options_.max_line_bytes};
  } catch (const Fault& fault) {
    report(fault, 0);
  }
}

std::string_view Lines::peek() {
  if (peeked_.lines.empty() && text_.read(peeked_, std::size_t{1} << 14)) check(peeked_);
  return peeked_.lines.substr(0, peeked_.lines.find('\n') + 1);
}

void Lines::skip(std::string_view line) {
  peeked_.lines.remove_prefix(line.size());
  count(line.size(), 1, 0);
}

bool Lines::take(Block& block, std::size_t bytes) noexcept {
  if (peeked_.lines.empty()) return text_.read(block, bytes);
  block = std::exchange(peeked_, {});
  return true;
}

void Lines::check(const Block& block) const {
  try {
    if (block.fault) std::rethrow_exception(block.fault);
  } catch (const Fault& fault) {
    report(fault, line_ + 1 + std::ranges::count(block.lines, '\n'));
  }
}

void Lines::count(std::size_t bytes, std::int64_t lines, std::int64_t entries) {
  line_ += lines;
  filler_bytes_ += static_cast<std::int64_t>(bytes) - bytes_per_entry * entries;
  if (filler_bytes_ > options_.max_filler_bytes) {
    refuse(line_, "over ", options_.max_filler_bytes,
           " bytes are comments or blank space (max_filler_bytes)");
  }
}

void Lines::report(const Fault& fault, std::int64_t line) const {
  if (dynamic_cast<const LimitFault*>(&fault) != nullptr) refuse(line, fault.what());
  fail(line, fault.what());
}

}  // namespace weft::detail::io
