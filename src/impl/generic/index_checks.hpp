#pragma once

#include <cstdint>

#include <weft/detail/any_indices.hpp>
#include <weft/impl/generic/find.hpp>

namespace weft::detail {

template <class Space>
void IndexChecks<Space>::below(const char* op, Space space, AnyIndices indices,
                               std::int64_t bound) {
  const std::int64_t bad = first_outside(op, space, indices, bound);
  if (bad == indices.size) return;
  fail<ArgumentError>(op, ": indices[", bad, "] is ", fetch(space, indices, bad),
                      ", but there are ", bound, " elements (indices start at 0)");
}

template <class Space>
void IndexChecks<Space>::rising(const char* op, Space space, AnyIndices offsets,
                                std::int64_t bound) {
  const std::int64_t bad = first_not_rising(op, space, offsets, 0, bound);
  if (bad == offsets.size) return;
  fail<ArgumentError>(op, ": offsets[", bad, "] is ", fetch(space, offsets, bad),
                      ", but offsets must rise from 0 to the ", bound, " elements");
}

}  // namespace weft::detail
