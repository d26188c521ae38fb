// Maximal independent sets in synchronous rounds (Luby, 1986; at distance 2, Bell, Dalton and
// Olson, 2012). The priorities are fixed, so the set is the one that a greedy pass in their order
// finds.
#pragma once

#include <cstdint>

#include <weft/detail/hash.hpp>
#include <weft/graph/detail/graph_ops.hpp>
#include <weft/impl/generic/distributed/overlap.hpp>
#include <weft/impl/generic/graph/graph.hpp>

namespace weft::detail {

/// A vertex's state: its priority while it is undecided, which lies between these two.
using Candidacy = std::uint64_t;
inline constexpr Candidacy excluded = 0;
inline constexpr Candidacy included = ~Candidacy{0};

/// A hash of the vertex, with the vertex to break ties.
WEFT_HOST_DEVICE inline Candidacy priority_of(std::int64_t v) {
  return (hash(v) >> 32 << 32) + static_cast<Candidacy>(v) + 1;
}

/// The highest state of a vertex and its neighbours.
WEFT_HOST_DEVICE inline Candidacy highest_around(const Graph& graph, const Candidacy* states,
                                                 std::int32_t v) {
  Candidacy top = states[v];
  if (top == included) return top;
  for (const std::int32_t u : graph.neighbours(v)) top = max(top, states[u]);
  return top;
}

/// Returns this rank's vertices of the set. A ghost lists no neighbours.
template <class Space>
Vector<std::int32_t, Space> independent_set(const char* op, Space space, Graph graph,
                                            const distributed::Overlap<Space>& vertices,
                                            int distance) {
  const Slice own = vertices.own();
  const distributed::GlobalIndex global = vertices.global();
  Vector<Candidacy, Space> state_storage(space, graph.vertices, uninitialized);
  Vector<Candidacy, Space> near_storage(space, graph.vertices, uninitialized);
  Candidacy *states = state_storage.data(), *near = near_storage.data();
  assign(op, state_storage.view(), WEFT_LAMBDA(std::int64_t v) { return priority_of(global(v)); });
  // The undecided vertices, and at distance 2 those through which they may still see each other.
  Vector<std::int32_t, Space> active(space, own.count, uninitialized);
  iota(active, static_cast<std::int32_t>(own.first));

  while (joined(vertices.ranks(), active.size(), Max<std::int64_t>{}) > 0) {
    const std::int32_t* list = active.data();
    Backend<Space>::for_each(
        op, space, active.size(),
        WEFT_LAMBDA(std::int64_t i) { near[list[i]] = highest_around(graph, states, list[i]); },
        vertex_grain);
    if (distance == 2) vertices.refresh(near_storage);
    active = list_vertices(
        op, space, active.size(), WEFT_LAMBDA(std::int64_t i) {
          const std::int32_t v = list[i];
          const auto is_open = [](Candidacy state) {
            return state != excluded && state != included;
          };
          if (is_open(states[v])) {
            const Candidacy top = distance == 1 ? near[v] : highest_around(graph, near, v);
            states[v] = top == included ? excluded : top == states[v] ? included : states[v];
          }
          return is_open(distance == 1 ? states[v] : near[v]) ? v : -1;
        });
    vertices.refresh(state_storage);
  }
  return list_vertices(
      op, space, own.count, WEFT_LAMBDA(std::int64_t i) {
        return static_cast<std::int32_t>(states[own.first + i] == included ? own.first + i : -1);
      });
}

template <class Space>
auto GraphOps<Space>::independent_set(const char* op, const AnyPattern<Space>& A, int distance)
    -> Vertices {
  return detail::independent_set(op, A.space, Undirected<Space>(op, A).view(),
                                 distributed::Overlap<Space>(A.rows), distance);
}

}  // namespace weft::detail
