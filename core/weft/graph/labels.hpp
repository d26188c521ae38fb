#pragma once

#include <cstdint>

#include <weft/dense/vector.hpp>

namespace weft {

/// A partition of a graph's vertices: each has a label from 0 to `count - 1`.
template <ExecutionSpace Space>
struct Labels {
  Vector<std::int32_t, Space> labels;
  std::int64_t count;
};

}  // namespace weft
