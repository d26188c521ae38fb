// Reverse Cuthill-McKee: a breadth-first search that takes children by rising degree, reversed. All
// components are searched at once. Each tries the starts that George and Liu's search for a
// pseudo-peripheral vertex passes through, and keeps the one that gives the narrowest band.
#pragma once

#include <bit>
#include <cstdint>
#include <utility>

#include <weft/graph/detail/graph_ops.hpp>
#include <weft/impl/generic/graph/search.hpp>

namespace weft::detail {

/// `atomic_max` for many threads on few addresses.
template <class T>
WEFT_HOST_DEVICE void raise_to(T* address, T value) {
  if (atomic_read(address) < value) atomic_max(address, value);
}

/// The vertices below `n` in the order of `key(v)`, which is at most `most`. Ties keep their order.
template <class Space, class Key>
Vector<std::int32_t, Space> order_by(const char* op, Space space, std::int64_t n, std::int64_t most,
                                     Key key) {
  Vector<std::uint32_t, Space> keys(space, n, uninitialized);
  assign(
      op, keys.view(), WEFT_LAMBDA(std::int64_t v) { return static_cast<std::uint32_t>(key(v)); });
  return sorting_order<std::int32_t>(
      op, keys.view(), static_cast<int>(std::bit_width(static_cast<std::uint32_t>(max(most, 1)))));
}

template <class Space>
Vector<std::int32_t, Space> inverse_of(const char* op, const Vector<std::int32_t, Space>& order) {
  Vector<std::int32_t, Space> inverse(order.space(), order.size(), uninitialized);
  const std::int32_t* in = order.data();
  std::int32_t* out = inverse.data();
  Backend<Space>::for_each(
      op, order.space(), order.size(),
      WEFT_LAMBDA(std::int64_t i) { out[in[i]] = static_cast<std::int32_t>(i); }, vertex_grain);
  return inverse;
}

/// A graph's vertices by degree, and its rows with the neighbours in that order.
template <class Space>
struct ByDegree {
  Vector<std::int32_t, Space> vertices;
  Vector<std::int32_t, Space> ranks;
  Vector<std::int32_t, Space> columns;
};

template <class Space>
ByDegree<Space> sort_by_degree(const char* op, const AnyPattern<Space>& A) {
  auto vertices = order_by(
      op, A.space, A.rows, A.rows,
      WEFT_LAMBDA(std::int64_t v) { return A.length(v) - (index_of_entry(A, v, v) >= 0 ? 1 : 0); });
  auto ranks = inverse_of(op, vertices);
  const auto ranked = gathered(op, A.space, footprint(ranks.view()), A.columns, A.rows);
  const auto sorted =
      PatternOps<Space>::sort_rows(op, {A.space, A.rows, A.rows, A.offsets, ranked.view()});
  auto columns = gathered(op, A.space, A.columns, sorted.origins.view(), A.rows);
  return {std::move(vertices), std::move(ranks), columns.template take_as<std::int32_t>()};
}

/// For each component, the vertex of least degree on its last level, or on all of it if `levels` is
/// null. Raises `depths` to those levels, and returns whether any rose.
template <class Space>
bool find_far_vertices(const char* op, const ByDegree<Space>& by_degree,
                       const std::int32_t* component, const std::int32_t* levels,
                       VectorView<std::int32_t, Space> far,
                       VectorView<std::int32_t, Space> depths) {
  const Space space = far.space();
  const std::int64_t n = by_degree.vertices.size();
  const std::int32_t *ranks = by_degree.ranks.data(), *vertices = by_degree.vertices.data();
  Vector<std::int64_t, Space> keys(space, far.size());
  std::int64_t* best = keys.data();
  Backend<Space>::for_each(
      op, space, n,
      WEFT_LAMBDA(std::int64_t v) {
        raise_to(best + component[v], (levels != nullptr ? levels[v] : 0) * n + n - 1 - ranks[v]);
      },
      vertex_grain);
  return far.size() > find_first(
                          op, space, far.size(), WEFT_LAMBDA(std::int64_t c) {
                            const auto depth = static_cast<std::int32_t>(best[c] / n);
                            const bool is_deeper = depth > depths[c];
                            far[c] = vertices[n - 1 - best[c] % n];
                            depths[c] = max(depths[c], depth);
                            return is_deeper;
                          });
}

/// Copies into `order`, reversed, each component whose band in `search` is less than in `widths`.
template <class Space>
void keep_narrower(const char* op, const Search<Space>& search, const std::int32_t* component,
                   VectorView<std::int32_t, Space> widths, VectorView<std::int32_t, Space> order) {
  const Space space = order.space();
  const std::int64_t n = order.size();
  const std::int32_t *queue = search.queue.data(), *parent_places = search.parent_places.data();
  const auto grouped =
      inverse_of(op, order_by(
                         op, space, n, widths.size() - 1,
                         WEFT_LAMBDA(std::int64_t place) { return component[queue[place]]; }));
  const std::int32_t* new_places = grouped.data();
  Vector<std::int32_t, Space> found(space, widths.size());
  std::int32_t* new_widths = found.data();
  // A vertex's parent is the first of its neighbours.
  Backend<Space>::for_each(
      op, space, n,
      WEFT_LAMBDA(std::int64_t place) {
        const std::int32_t v = queue[place], parent = parent_places[v];
        if (parent >= 0)
          raise_to(new_widths + component[v], new_places[place] - new_places[parent]);
      },
      vertex_grain);
  Backend<Space>::for_each(
      op, space, n,
      WEFT_LAMBDA(std::int64_t place) {
        const std::int32_t c = component[queue[place]];
        if (new_widths[c] < widths[c]) order[n - 1 - new_places[place]] = queue[place];
      },
      vertex_grain);
  assign(op, widths, WEFT_LAMBDA(std::int64_t c) { return min(widths[c], new_widths[c]); });
}

template <class Space>
auto GraphOps<Space>::rcm(const char* op, const AnyPattern<Space>& A) -> Vertices {
  constexpr int most_searches = 5;  // two or three are usual
  Vertices order(A.space, A.rows, uninitialized);
  if (A.rows == 0) return order;
  const Undirected<Space> undirected(op, A);
  const auto [labels, count] = components(op, A);
  const auto by_degree = sort_by_degree(op, undirected.pattern());
  const Graph graph{A.rows, undirected.pattern().offsets, by_degree.columns.data()};

  Vertices starts(A.space, count), depths(A.space, count), widths(A.space, count);
  fill(widths, highest<std::int32_t>);
  find_far_vertices(op, by_degree, labels.data(), nullptr, starts.view(), depths.view());
  for (int searches = 0; searches < most_searches; ++searches) {
    const auto search = breadth_first<Space>(op, graph, starts);
    keep_narrower(op, search, labels.data(), widths.view(), order.view());
    if (!find_far_vertices(op, by_degree, labels.data(), search.levels.data(), starts.view(),
                           depths.view()))
      break;
  }
  return order;
}

}  // namespace weft::detail
