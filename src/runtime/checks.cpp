#include <weft/detail/checks.hpp>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <numeric>

#include <weft/sparse/csr_view.hpp>

namespace weft::detail {
namespace {

constexpr std::int64_t max_bytes = std::numeric_limits<std::int64_t>::max();

std::int64_t address(const void* data) { return reinterpret_cast<std::intptr_t>(data); }

std::int64_t span_bytes(const Footprint& run) {
  return (run.size - 1) * run.stride_bytes + run.element_bytes;
}

/// The first element of `run` that ends more than `position` bytes after the run's start.
std::int64_t first_ending_after(const Footprint& run, std::int64_t position) {
  return position < run.element_bytes ? 0 : (position - run.element_bytes) / run.stride_bytes + 1;
}

}  // namespace

void append(std::string& text, double part) {
  std::array<char, 32> digits{};
  text.append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), part).ptr);
}

bool overlap(const Footprint& a, const Footprint& b) {
  if (a.size == 0 || b.size == 0) return false;
  const std::int64_t gap = address(a.data) - address(b.data);
  if (gap >= span_bytes(b) || -gap >= span_bytes(a)) return false;
  if (a.stride_bytes < b.stride_bytes) return overlap(b, a);

  // Walk a's elements from the first that reaches b. Their places among b's soon repeat.
  const std::int64_t period = b.stride_bytes / std::gcd(a.stride_bytes, b.stride_bytes);
  const std::int64_t first = first_ending_after(a, -gap);
  for (std::int64_t i = first; i < a.size && i - first <= period; ++i) {
    const std::int64_t begin = gap + i * a.stride_bytes;
    const std::int64_t j = first_ending_after(b, begin);
    if (j >= b.size) return false;
    if (j * b.stride_bytes < begin + a.element_bytes) return true;
  }
  return false;
}

std::size_t checked_bytes(const char* op, std::int64_t count, std::size_t element_bytes) {
  if (count < 0) fail<DimensionError>(op, ": the size is ", count);
  if (count > max_bytes / static_cast<std::int64_t>(element_bytes)) {
    fail<LimitError>(op, ": ", count, " elements of ", element_bytes,
                     " bytes are more than any memory holds");
  }
  return static_cast<std::size_t>(count) * element_bytes;
}

void check_pointer(const char* op, const char* name, const void* data, std::int64_t size,
                   std::int64_t stride, std::size_t element_bytes, std::size_t alignment) {
  const auto bytes = static_cast<std::int64_t>(checked_bytes(op, size, element_bytes));
  if (stride < 1) fail<ArgumentError>(op, ": the stride is ", stride, "; the least is 1");
  if (size == 0) return;
  if (size > 1 && stride > max_bytes / bytes) {
    fail<LimitError>(op, ": ", size, " elements, ", stride,
                     " apart, are more than any memory holds");
  }
  if (data == nullptr)
    fail<ArgumentError>(op, ": ", name, " is null, but needs ", size, " elements");
  if (reinterpret_cast<std::uintptr_t>(data) % alignment != 0) {
    fail<ArgumentError>(op, ": ", name, " isn't aligned to its type's ", alignment, " bytes");
  }
}

void check_slice(std::int64_t size, std::int64_t first, std::int64_t count, std::int64_t step) {
  if (step < 1) fail<ArgumentError>("slice: the step is ", step, "; the least is 1");
  const bool fits = first >= 0 && count >= 0 && first <= size &&
                    (count == 0 || (first < size && count - 1 <= (size - 1 - first) / step));
  if (!fits) {
    fail<DimensionError>("slice: ", count, " elements from ", first, ", ", step,
                         " apart, don't fit in ", size);
  }
}

void check_csr_shape(const char* op, std::int64_t rows, std::int64_t cols, std::int64_t entries,
                     std::size_t index_bytes, std::size_t offset_bytes) {
  constexpr std::int64_t max_32 = std::numeric_limits<std::int32_t>::max();
  if (rows < 0 || cols < 0 || entries < 0) {
    fail<DimensionError>(op, ": ", rows, " x ", cols, " with ", entries,
                         " entries; no size may be negative");
  }
  if (index_bytes == 4 && std::max(rows, cols) > max_32) {
    fail<LimitError>(op, ": ", rows, " x ", cols, " is past the ", max_32,
                     " that 32-bit indices reach; make Index a std::int64_t");
  }
  if (offset_bytes == 4 && entries > max_32) {
    fail<LimitError>(op, ": ", entries, " entries are past the ", max_32,
                     " that 32-bit offsets reach; make Offset a std::int64_t");
  }
  if (rows >= max_bytes / 8)
    fail<LimitError>(op, ": ", rows, " rows are more than any memory holds");
}

}  // namespace weft::detail
