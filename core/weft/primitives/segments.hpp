// Consecutive ranges of values, such as the rows of a CSR matrix, and how to share them out evenly.
#pragma once

#include <concepts>
#include <cstdint>

#include <weft/macros.hpp>
#include <weft/primitives/any_indices.hpp>
#include <weft/space/detail/deferred_error.hpp>
#include <weft/space/launch_size.hpp>

namespace weft::detail {

/// Segment `i` of `count` runs from `start(i)` up to `start(i + 1)`, and none passes `values`.
template <class S>
concept Segments = requires(const S segments, std::int64_t i) {
  { segments.count } -> std::convertible_to<std::int64_t>;
  { segments.values } -> std::convertible_to<std::int64_t>;
  { segments.start(i) } -> std::signed_integral;
};

template <class Offset>
struct OffsetSegments {
  std::int64_t count;
  std::int64_t values;
  const Offset* offsets;
  /// Optional: a back end's precomputed table of where its tiles start. It is valid only for the
  /// size of value that it was made for.
  const void* cuts = nullptr;

  [[nodiscard]] WEFT_HOST_DEVICE Offset start(std::int64_t i) const { return offsets[i]; }
};

/// Segments given by 32-bit or 64-bit offsets. Without offsets, they have equal `length`.
struct AnySegments {
  std::int64_t count;
  std::int64_t values;
  std::int64_t length;
  AnyIndices offsets{};
  ErrorSink errors{};                 // if set, the offsets are unchecked: see `guard_offsets`
  const int* invalid_flag = nullptr;  // points to nonzero if the guard found them invalid

  [[nodiscard]] WEFT_HOST_DEVICE std::int64_t start(std::int64_t i) const {
    const bool are_equal =
        offsets.data == nullptr || (invalid_flag != nullptr && *invalid_flag != 0);
    return are_equal ? min(i * length, values) : offsets[i];
  }
};

// Work is measured along the merge path (Merrill and Garland, 2016): a step for each value and one
// for each segment, so that neither one huge segment nor millions of empty ones upset the balance.

template <Segments S>
WEFT_HOST_DEVICE std::int64_t total_work(const S& segments) {
  return segments.values + segments.count;
}

template <Segments S>
WEFT_HOST_DEVICE std::int64_t work_before(const S& segments, std::int64_t segment) {
  return segments.start(segment) + segment;
}

}  // namespace weft::detail
