// The undirected graph of a pattern, and lists of its vertices.
#pragma once

#include <cstdint>
#include <optional>

#include <weft/impl/generic/lambda.hpp>
#include <weft/impl/generic/sparse/entries.hpp>
#include <weft/sparse/detail/patterns.hpp>

namespace weft::detail {

// The fewest vertices that are worth waking a host thread for.
inline constexpr std::int64_t vertex_grain = 1024;

/// A symmetric, canonical pattern. A vertex may or may not list itself.
struct Graph {
  std::int64_t vertices;
  AnyIndices offsets;
  const std::int32_t* columns;

  struct Neighbours {
    const std::int32_t* first;
    const std::int32_t* last;

    [[nodiscard]] WEFT_HOST_DEVICE const std::int32_t* begin() const { return first; }
    [[nodiscard]] WEFT_HOST_DEVICE const std::int32_t* end() const { return last; }
  };

  [[nodiscard]] WEFT_HOST_DEVICE Neighbours neighbours(std::int64_t v) const {
    return {columns + offsets[v], columns + offsets[v + 1]};
  }
};

/// The canonical pattern of A + A'.
template <class Space>
OwnedPattern<Space> symmetrised(const char* op, const AnyPattern<Space>& A) {
  // In the entries' rows, columns and rows again, the first two thirds are the rows of both
  // triangles, and the last two their columns.
  const std::int64_t n = A.entries();
  Vector<std::int32_t, Space> ends(A.space, 3 * n, uninitialized);
  std::int32_t* end = ends.data();
  for_each_entry(
      op, A, WEFT_LAMBDA(std::int64_t row, std::int64_t k) {
        end[k] = end[2 * n + k] = static_cast<std::int32_t>(row);
        end[n + k] = static_cast<std::int32_t>(A.columns[k]);
      });
  return GroupOps<Space>::group(
             op, {A.space, A.rows, A.rows, footprint(end, 2 * n), footprint(end + n, 2 * n)})
      .pattern;
}

/// The graph of A + A'. It refers to A, if that is a `Graph` already.
template <class Space>
class Undirected {
 public:
  Undirected(const char* op, const AnyPattern<Space>& A) : pattern_(A) {
    if (!PatternOps<Space>::is_canonical(op, A) || !has_symmetric_pattern(op, A)) {
      built_ = symmetrised(op, A);
      pattern_ = built_->view();
    }
    if (pattern_.columns.element_bytes == 4) return;
    built_ = PatternOps<Space>::copy(op, pattern_);
    pattern_ = built_->view();
  }

  [[nodiscard]] const AnyPattern<Space>& pattern() const { return pattern_; }
  [[nodiscard]] Graph view() const {
    return {pattern_.rows, pattern_.offsets,
            static_cast<const std::int32_t*>(pattern_.columns.data)};
  }

 private:
  AnyPattern<Space> pattern_;
  std::optional<OwnedPattern<Space>> built_;
};

/// Stream compaction: `vertex(i)` for each `i` below `n` for which that isn't negative. It is
/// called once for each. Waits.
template <class Space, class Vertex>
Vector<std::int32_t, Space> list_vertices(const char* op, Space space, std::int64_t n,
                                          Vertex vertex) {
  if (n == 0) return Vector<std::int32_t, Space>(space);
  Vector<std::int32_t, Space> offered(space, n, uninitialized);
  Vector<std::uint32_t, Space> counted(space, n, uninitialized);
  std::int32_t* vertices = offered.data();
  std::uint32_t* so_far = counted.data();
  Backend<Space>::for_each(
      op, space, n,
      WEFT_LAMBDA(std::int64_t i) {
        vertices[i] = vertex(i);
        so_far[i] = vertices[i] >= 0;
      },
      vertex_grain);
  PrefixSum<Space, std::uint32_t>::inclusive(space, n, so_far, so_far);
  Vector<std::int32_t, Space> list(space, fetch(counted.view(), n - 1), uninitialized);
  std::int32_t* out = list.data();
  Backend<Space>::for_each(
      op, space, n,
      WEFT_LAMBDA(std::int64_t i) {
        if (vertices[i] >= 0) out[so_far[i] - 1] = vertices[i];
      },
      vertex_grain);
  return list;
}

}  // namespace weft::detail
