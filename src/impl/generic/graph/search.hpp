// Breadth-first search, which visits the vertices in the order of a sequential queue on any space.
#pragma once

#include <cstdint>

#include <weft/impl/generic/graph/graph.hpp>
#include <weft/impl/generic/graph/kernels.hpp>
#include <weft/space/detail/await.hpp>

namespace weft::detail {

/// The places in the queue of one level.
struct Frontier {
  std::int64_t begin;
  std::int64_t end;
};

/// The arrays of a search, as its kernels see them.
struct SearchView {
  static constexpr std::int32_t unseen = highest<std::int32_t>;

  Graph graph;
  std::int32_t* queue;
  std::int32_t* parent_places;  // in the queue, for each vertex; -1 for a start
  std::int32_t* levels;

  WEFT_HOST_DEVICE void enqueue(std::int32_t v, std::int64_t parent_place,
                                std::int64_t place) const {
    parent_places[v] = static_cast<std::int32_t>(parent_place);
    levels[v] = parent_place < 0 ? 0 : levels[queue[parent_place]] + 1;
    queue[place] = v;
  }
};

template <class Space>
struct Search {
  Vector<std::int32_t, Space> queue;
  Vector<std::int32_t, Space> parent_places;
  Vector<std::int32_t, Space> levels;
};

/// One thread takes level after level, until one is empty or has `wide` vertices.
struct NarrowLevels {
  SearchView search;
  Frontier first;
  std::int64_t wide;
  Frontier* last;

  WEFT_HOST_DEVICE void operator()(std::int64_t /*thread*/) const {
    auto [begin, end] = first;
    while (begin < end && end - begin < wide) {
      for (const std::int64_t level_end = end; begin < level_end; ++begin) {
        for (const std::int32_t u : search.graph.neighbours(search.queue[begin])) {
          if (search.parent_places[u] == SearchView::unseen) search.enqueue(u, begin, end++);
        }
      }
    }
    *last = {begin, end};
  }
};

/// A thread for each vertex of the level. A child belongs to the first of its parents.
template <class Space>
Frontier take_wide_level(const char* op, Space space, SearchView search, Frontier level) {
  const std::int64_t width = level.end - level.begin;
  Backend<Space>::for_each(
      op, space, width, WEFT_LAMBDA(std::int64_t i) {
        const auto place = static_cast<std::int32_t>(level.begin + i);
        for (const std::int32_t u : search.graph.neighbours(search.queue[place]))
          atomic_min(search.parent_places + u, place);
      });
  const auto children = offsets_from(
      op, space, width, WEFT_LAMBDA(std::int64_t i) {
        std::int64_t count = 0;
        for (const std::int32_t u : search.graph.neighbours(search.queue[level.begin + i]))
          count += search.parent_places[u] == level.begin + i;
        return count;
      });
  const std::int64_t* before = children.starts.data();
  Backend<Space>::for_each(
      op, space, width, WEFT_LAMBDA(std::int64_t i) {
        const std::int32_t v = search.queue[level.begin + i];
        std::int64_t place = level.end + before[i];
        for (const std::int32_t u : search.graph.neighbours(v)) {
          if (search.parent_places[u] != level.begin + i) continue;
          search.levels[u] = search.levels[v] + 1;
          search.queue[place++] = u;
        }
      });
  return {level.end, level.end + children.total};
}

/// Searches from all `starts` at once, which must reach every vertex. A vertex's children join the
/// queue in the order of its row, which needn't be sorted.
template <class Space>
Search<Space> breadth_first(const char* op, Graph graph,
                            VectorView<const std::int32_t, Space> starts) {
  const Space space = starts.space();
  const std::int64_t n = graph.vertices;
  Search<Space> found{
      {space, n, uninitialized}, {space, n, uninitialized}, {space, n, uninitialized}};
  const SearchView search{graph, found.queue.data(), found.parent_places.data(),
                          found.levels.data()};
  fill(found.parent_places, SearchView::unseen);
  Backend<Space>::for_each(
      op, space, starts.size(), WEFT_LAMBDA(std::int64_t i) { search.enqueue(starts[i], -1, i); },
      vertex_grain);
  constexpr std::int64_t wide = GraphKernels<Space>::wide_level;
  for (Frontier level{0, starts.size()}; level.begin < level.end;) {
    if (level.end - level.begin >= wide) {
      level = take_wide_level(op, space, search, level);
    } else {
      level = await<Frontier>(space, [&](Frontier* last) {
        Backend<Space>::for_each(op, space, 1, NarrowLevels{search, level, wide, last});
      });
    }
  }
  return found;
}

}  // namespace weft::detail
