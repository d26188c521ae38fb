#include "lines.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace weft::detail::io {
namespace {

// What an entry may take before the rest counts as filler: four numbers in wide columns.
constexpr std::int64_t bytes_per_entry = 256;

void check_positive(const char* name, std::int64_t limit) {
  if (limit < 1) fail<ArgumentError>("ReadOptions: ", name, " is ", limit, "; the least is 1");
}

}  // namespace

Lines::Lines(const std::string& path, const ReadOptions& options)
    : name_(path == "-" ? "standard input" : path), options_(options) {
  check_positive("max_memory_bytes", options.max_memory_bytes);
  check_positive("max_line_bytes", options.max_line_bytes);
  check_positive("max_filler_bytes", options.max_filler_bytes);
  try {
    source_ = open_text(path, options.max_filler_bytes);
  } catch (const Fault& fault) {
    report(fault, 0);
  }
}

std::string_view Lines::ahead(std::size_t bytes) {
  while (begin_ == whole_ && source_ != nullptr) {
    std::memmove(buffer_.data(), buffer_.data() + begin_, end_ - begin_);
    end_ -= std::exchange(begin_, 0);
    read_more(std::max(bytes, end_));
    check_line_lengths();
    whole_ = std::string_view(buffer_.data(), end_).rfind('\n') + 1;
  }
  return {buffer_.data() + begin_, whole_ - begin_};
}

void Lines::advance(std::size_t bytes, std::int64_t lines, std::int64_t entries) {
  begin_ += bytes;
  line_ += lines;
  filler_bytes_ += static_cast<std::int64_t>(bytes) - bytes_per_entry * entries;
  if (filler_bytes_ > options_.max_filler_bytes) {
    refuse(line_, "over ", options_.max_filler_bytes,
           " bytes are comments or blank space (max_filler_bytes)");
  }
}

void Lines::read_more(std::size_t bytes) {
  const std::size_t goal = end_ + bytes;
  try {
    while (end_ < goal) {
      // Growing by steps spares a small file the cost of a large buffer.
      if (end_ == buffer_.size()) buffer_.resize(std::min(goal, 2 * end_ + 4096));
      char* const to = buffer_.data() + end_;
      const std::size_t got = source_->read_some(to, std::min(goal, buffer_.size()) - end_);
      if (got == 0) {
        source_.reset();
        if (end_ > 0 && buffer_[end_ - 1] != '\n') buffer_[end_++] = '\n';
        return;
      }
      end_ += unify_line_ends(to, got);
    }
  } catch (const Fault& fault) {
    report(fault, line_at(end_));
  }
}

/// Turns each "\r\n" and '\r' into '\n', and returns the new size.
std::size_t Lines::unify_line_ends(char* text, std::size_t size) {
  if (!after_return_ && std::memchr(text, '\r', size) == nullptr) return size;
  std::size_t kept = 0;
  bool after_return = after_return_;
  for (const char c : std::string_view(text, size)) {
    if (c != '\n' || !after_return) text[kept++] = c == '\r' ? '\n' : c;
    after_return = c == '\r';
  }
  after_return_ = after_return;
  return kept;
}

void Lines::check_line_lengths() const {
  const auto most = static_cast<std::size_t>(options_.max_line_bytes);
  for (std::size_t start = 0; end_ - start > most;) {
    const std::size_t last_end = std::string_view(buffer_).substr(start, most + 1).rfind('\n');
    if (last_end == std::string_view::npos) {
      refuse(line_at(start), "the line is longer than ", most, " bytes (max_line_bytes)");
    }
    start += last_end + 1;
  }
}

std::int64_t Lines::line_at(std::size_t position) const {
  return line_ + 1 + std::count(buffer_.data() + begin_, buffer_.data() + position, '\n');
}

void Lines::report(const Fault& fault, std::int64_t line) const {
  if (dynamic_cast<const LimitFault*>(&fault) != nullptr) refuse(line, fault.what());
  fail(line, fault.what());
}

}  // namespace weft::detail::io
