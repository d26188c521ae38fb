#include <weft/detail/checks.hpp>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>

namespace weft::detail {
namespace {

constexpr std::int64_t max_bytes = std::numeric_limits<std::int64_t>::max();

}  // namespace

void append(std::string& text, double part) {
  std::array<char, 32> digits{};
  text.append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), part).ptr);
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

std::size_t index_of_name(const char* op, std::span<const std::string_view> names,
                          std::string_view name) {
  std::string list;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (names[i] == name) return i;
    list += message(i > 0 ? ", " : "", names[i]);
  }
  fail<ArgumentError>(op, ": '", name, "' is none of ", list);
}

void check_not_negative(const char* op, const char* name, double value) {
  if (!std::isfinite(value) || value < 0) {
    fail<ArgumentError>(op, ": ", name, " is ", value, ", but must be finite and at least 0");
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

}  // namespace weft::detail
