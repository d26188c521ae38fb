// The argument checks that public functions share. `op` is the name of the one that was called.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <type_traits>

#include <weft/detail/message.hpp>
#include <weft/error.hpp>

namespace weft::detail {

/// The bytes that a strided run of elements occupies.
struct Footprint {
  const void* data;
  std::int64_t size;
  std::int64_t stride_bytes;
  std::int64_t element_bytes;

  friend bool operator==(const Footprint&, const Footprint&) = default;
};

template <class T>
Footprint footprint(const T* data, std::int64_t size, std::int64_t stride = 1) {
  constexpr auto bytes = static_cast<std::int64_t>(sizeof(T));
  return {static_cast<const void*>(data), size, size > 1 ? stride * bytes : bytes, bytes};
}

/// Whether the two share a byte. Runs that only interleave don't.
[[nodiscard]] bool overlap(const Footprint& a, const Footprint& b);

/// `count * element_bytes`. Throws DimensionError if `count` is negative, LimitError on overflow.
[[nodiscard]] std::size_t checked_bytes(const char* op, std::int64_t count,
                                        std::size_t element_bytes);

/// Checks that a view of the caller's memory can be indexed.
void check_pointer(const char* op, const char* name, const void* data, std::int64_t size,
                   std::int64_t stride, std::size_t element_bytes, std::size_t alignment);

template <class T>
void check_pointer(const char* op, const char* name, const T* data, std::int64_t size,
                   std::int64_t stride = 1) {
  check_pointer(op, name, static_cast<const void*>(data), size, stride, sizeof(T), alignof(T));
}

/// Checks that `count` indices from `first`, `step` apart, lie in `[0, size)`.
void check_slice(std::int64_t size, std::int64_t first, std::int64_t count, std::int64_t step);

/// The index of `name` in `names`. If it is absent, throws ArgumentError, which lists them.
std::size_t index_of_name(const char* op, std::span<const std::string_view> names,
                          std::string_view name);

/// Throws ArgumentError unless `value` is finite and at least 0.
void check_not_negative(const char* op, const char* name, double value);

inline void check_at_least(const char* op, const char* name, std::int64_t value,
                           std::int64_t least) {
  if (value < least) fail<ArgumentError>(op, ": ", name, " is ", value, "; the least is ", least);
}

template <class Extent>  // a Footprint or a Region
void check_disjoint(const char* op, const char* input_name, const Extent& input,
                    const char* output_name, const Extent& output) {
  if (overlap(input, output)) {
    fail<ArgumentError>(op, ": ", output_name, " overlaps ", input_name,
                        "; give it memory of its own");
  }
}

/// For element-wise operations, whose output may be one of their inputs exactly.
inline void check_same_or_disjoint(const char* op, const char* input_name, const Footprint& input,
                                   const char* output_name, const Footprint& output) {
  if (input != output && overlap(input, output)) {
    fail<ArgumentError>(op, ": ", output_name, " overlaps ", input_name,
                        " without being the same elements; copy one of them first");
  }
}

inline void check_same_size(const char* op, const char* a_name, std::int64_t a, const char* b_name,
                            std::int64_t b) {
  if (a != b)
    fail<DimensionError>(op, ": ", a_name, " has ", a, " elements, but ", b_name, " has ", b);
}

template <class A, class B>
void check_same_device([[maybe_unused]] const char* op, [[maybe_unused]] const char* a_name,
                       [[maybe_unused]] A a, [[maybe_unused]] const char* b_name,
                       [[maybe_unused]] B b) {
  static_assert(std::is_same_v<A, B>,
                "weft: the operands are on different spaces. Move one with copy_to(space, x), or "
                "between Serial and OpenMP with x.view().on(space)");
  if constexpr (requires { a.device() == b.device(); }) {
    if (a.device() != b.device()) {
      fail<ArgumentError>(op, ": ", a_name, " is on device ", a.device().ordinal(), ", but ",
                          b_name, " is on device ", b.device().ordinal(),
                          "; move one with copy_to");
    }
  }
}

}  // namespace weft::detail
