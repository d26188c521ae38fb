// Connected components by a concurrent union-find. A root is only ever hooked under a lesser one,
// so in any order of the edges, a component's root ends up as its first vertex.
#pragma once

#include <cstdint>
#include <utility>

#include <weft/graph/detail/graph_ops.hpp>
#include <weft/impl/generic/graph/graph.hpp>
#include <weft/space/atomics.hpp>

namespace weft::detail {

struct DisjointSets {
  std::int32_t* parents;

  /// Halves the path that it follows.
  [[nodiscard]] WEFT_HOST_DEVICE std::int32_t root_of(std::int32_t v) const {
    while (true) {
      const std::int32_t parent = atomic_read(parents + v);
      const std::int32_t next = atomic_read(parents + parent);
      if (next == parent) return parent;
      atomic_min(parents + v, next);
      v = next;
    }
  }

  WEFT_HOST_DEVICE void unite(std::int32_t u, std::int32_t v) const {
    while ((u = root_of(u)) != (v = root_of(v))) {
      std::int32_t later = max(u, v);
      if (compare_exchange(parents + later, later, min(u, v))) return;
    }
  }
};

template <class Space>
Labels<Space> GraphOps<Space>::components(const char* op, const AnyPattern<Space>& A) {
  Vertices parents(A.space, A.rows, uninitialized), labels(A.space, A.rows, uninitialized);
  iota(parents);
  const DisjointSets sets{parents.data()};
  for_each_entry(
      op, A, WEFT_LAMBDA(std::int64_t row, std::int64_t k) {
        sets.unite(static_cast<std::int32_t>(row), static_cast<std::int32_t>(A.columns[k]));
      });
  const auto roots = offsets_from(
      op, A.space, A.rows, WEFT_LAMBDA(std::int64_t v) { return sets.parents[v] == v; });
  const std::int64_t* numbers = roots.starts.data();
  std::int32_t* out = labels.data();
  Backend<Space>::for_each(
      op, A.space, A.rows,
      WEFT_LAMBDA(std::int64_t v) {
        out[v] = static_cast<std::int32_t>(numbers[sets.root_of(static_cast<std::int32_t>(v))]);
      },
      vertex_grain);
  return {std::move(labels), roots.total};
}

}  // namespace weft::detail
