#pragma once

namespace weft::detail {

/// Work that a back end has captured for replay, such as a CUDA graph.
struct CapturedGraph {
  virtual ~CapturedGraph() = default;
};

}  // namespace weft::detail
