#include "text.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include <weft/detail/message.hpp>

#include "fault.hpp"

namespace weft::detail::io {
namespace {

std::string_view whole_lines(std::string_view text) { return text.substr(0, text.rfind('\n') + 1); }

// Python's csv module ends a line with this on Windows, unless it is told not to.
constexpr std::string_view doubled_return = "\r\r\n";

/// Turns each line end into '\n', and returns the new size.
std::size_t unify_line_ends(char* text, std::size_t size) {
  std::string_view rest(text, size);
  char* to = text;
  while (true) {
    const std::string_view plain = rest.substr(0, rest.find('\r'));
    if (to != plain.data()) std::memmove(to, plain.data(), plain.size());
    to += plain.size();
    rest.remove_prefix(plain.size());
    if (rest.empty()) return static_cast<std::size_t>(to - text);
    rest.remove_prefix(rest.starts_with("\r\n") ? 2 : rest.starts_with(doubled_return) ? 3 : 1);
    *to++ = '\n';
  }
}

}  // namespace

Text::Text(std::unique_ptr<Source> source, std::int64_t max_line_bytes)
    : source_(std::move(source)), max_line_bytes_(static_cast<std::size_t>(max_line_bytes)) {}

bool Text::read(Block& block, std::size_t bytes) noexcept {
  block.lines = {};
  block.fault = nullptr;
  if (source_ == nullptr) return false;
  try {
    fill(block, bytes);
  } catch (...) {
    block.fault = std::current_exception();
    source_.reset();
  }
  return !block.lines.empty() || block.fault;
}

void Text::fill(Block& block, std::size_t bytes) {
  std::vector<char>& buffer = block.buffer;
  std::size_t size = unfinished_.size();
  if (buffer.size() < size) buffer.resize(size);
  std::ranges::copy(unfinished_, buffer.begin());

  while (block.lines.empty() && source_ != nullptr) {
    try {
      append(buffer, size, size + std::max(bytes, size));
    } catch (const Fault&) {
      block.lines = whole_lines({buffer.data(), size});
      throw;
    }
    check_line_lengths({buffer.data(), size}, block);
    block.lines = whole_lines({buffer.data(), size});
  }
  unfinished_.assign(buffer.data() + block.lines.size(), buffer.data() + size);
}

/// Reads until the buffer's `size` reaches `goal`, or the source ends. The last line
/// gets a newline.
void Text::append(std::vector<char>& buffer, std::size_t& size, std::size_t goal) {
  while (size < goal) {
    // Growing by steps spares a small file the cost of a large buffer.
    if (size == buffer.size()) buffer.resize(std::min(goal, 2 * size + 4096));
    char* const to = buffer.data() + size;
    const std::size_t got = source_->read_some(to, std::min(goal, buffer.size()) - size);
    if (got == 0) {
      source_.reset();
      if (size > 0 && buffer[size - 1] != '\n') buffer[size++] = '\n';
      return;
    }
    // A line end mustn't be parted between two reads.
    std::size_t end = size + got;
    for (char next = 0;
         end < size + got + 2 && buffer[end - 1] == '\r' && source_->read(&next, 1) == 1;) {
      if (end == buffer.size()) buffer.resize(end + 2);
      buffer[end++] = next;
    }
    size += unify_line_ends(buffer.data() + size, end - size);
  }
}

/// Throws for a line that is too long, and leaves the lines before it in `block`.
void Text::check_line_lengths(std::string_view text, Block& block) const {
  for (std::size_t start = 0; text.size() - start > max_line_bytes_;) {
    const std::size_t passed = whole_lines(text.substr(start, max_line_bytes_ + 1)).size();
    if (passed == 0) {
      block.lines = text.substr(0, start);
      fail<LimitFault>("the line is longer than ", max_line_bytes_, " bytes (max_line_bytes)");
    }
    start += passed;
  }
}

}  // namespace weft::detail::io
