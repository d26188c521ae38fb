#include <weft/space/indices.hpp>

#include <cstdint>
#include <string>

#include <weft/detail/message.hpp>
#include <weft/error.hpp>

namespace weft::detail {

std::string shape_text(const std::int64_t* extents, int rank) {
  std::string text = message(extents[0]);
  for (int axis = 1; axis < rank; ++axis) text += message(" x ", extents[axis]);
  return text;
}

std::int64_t checked_volume(const char* op, const std::int64_t* extents, int rank) {
  const auto text = [&] { return shape_text(extents, rank); };
  std::int64_t count = 1;
  bool empty = false;
  for (int axis = 0; axis < rank; ++axis) {
    if (extents[axis] < 0)
      fail<DimensionError>(op, ": the shape ", text(), " has a negative extent");
    if (extents[axis] == 0) {
      empty = true;
    } else if (__builtin_mul_overflow(count, extents[axis], &count)) {
      fail<LimitError>(op, ": the shape ", text(), " has more indices than 64 bits can count");
    }
  }
  return empty ? 0 : count;
}

std::int64_t checked_extent(const char* op, int axis, std::int64_t lower, std::int64_t upper) {
  const auto text = [&] {
    return message(op, ": axis ", axis, " runs from ", lower, " to ", upper);
  };
  if (upper < lower) fail<DimensionError>(text(), ", which is backwards");
  std::int64_t extent = 0;
  if (__builtin_sub_overflow(upper, lower, &extent)) {
    fail<LimitError>(text(), ", which is more indices than 64 bits can count");
  }
  return extent;
}

}  // namespace weft::detail
