#pragma once

#include <cstdint>
#include <utility>

#include <weft/dense/reductions.hpp>
#include <weft/graph/detail/graph_ops.hpp>
#include <weft/impl/generic/graph/graph.hpp>
#include <weft/impl/generic/graph/kernels.hpp>

namespace weft::detail {

/// The least colour that no earlier neighbour has.
struct ColourRule {
  Graph graph;

  WEFT_DETAIL_CALLS_FUNCTOR
  template <class Label>
  WEFT_HOST_DEVICE std::int32_t operator()(std::int64_t v, const Label& colour_of) const {
    for (std::int32_t first = 0;; first += 64) {
      std::uint64_t taken = 0;
      for (const std::int32_t u : graph.neighbours(v)) {
        if (u >= v) break;
        const std::int32_t place = colour_of(u) - first;
        if (place >= 0 && place < 64) taken |= std::uint64_t{1} << place;
      }
      for (std::int32_t place = 0; place < 64; ++place) {
        if ((taken >> place & 1) == 0) return first + place;
      }
    }
  }
};

template <class Space>
Labels<Space> GraphOps<Space>::colouring(const char* op, const AnyPattern<Space>& A) {
  Vertices colours(A.space, A.rows, uninitialized);
  if (A.rows == 0) return {std::move(colours), 0};
  const Undirected<Space> graph(op, A);
  GraphKernels<Space>::label(op, colours.view(), Direction::down, ColourRule{graph.view()});
  const std::int64_t count = weft::max(colours) + 1;
  return {std::move(colours), count};
}

}  // namespace weft::detail
