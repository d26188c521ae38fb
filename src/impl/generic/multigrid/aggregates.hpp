// Aggregates around the roots of a distance-2 independent set (Bell, Dalton and Olson, 2012).
#pragma once

#include <cstdint>
#include <optional>
#include <utility>

#include <weft/detail/hash.hpp>
#include <weft/impl/generic/graph/independent_set.hpp>
#include <weft/impl/generic/multigrid/strength.hpp>

namespace weft::detail::multigrid {

inline constexpr std::int32_t none = -1;

/// They are numbered in the order of their roots, over all ranks.
template <class Space>
struct Aggregates {
  Vector<std::int32_t, Space> of_node;  // or `none`
  std::int64_t count;
  std::optional<Ranges> ranges = {};  // by the owners of their roots
};

/// The graph of the mutual links. Where A's pattern isn't symmetric, or by rounding, a link may run
/// one way only. That at worst puts two roots closer together.
template <class Space>
OwnedPattern<Space> mutual_links(const AnyPattern<Space>& couplings, const Strength* strengths) {
  const RowPattern C(couplings);
  auto graph = pattern_with_lengths(
      couplings.space, couplings.rows, couplings.rows, WEFT_LAMBDA(std::int64_t i) {
        int count = 0;
        for (const std::int64_t k : C.row(i)) count += strengths[k].is_mutual() ? 1 : 0;
        return count;
      });
  const AnyIndices offsets = graph.offsets.view();
  std::int32_t* neighbours = writable_columns(graph);
  each_row(
      couplings.space, couplings.rows, WEFT_LAMBDA(std::int64_t i) {
        std::int32_t* next = neighbours + offsets[i];
        for (const std::int64_t k : C.row(i)) {
          if (strengths[k].is_mutual()) *next++ = C.columns[k];
        }
      });
  return graph;
}

/// Numbers the roots, and gives each one's number to its neighbours too.
template <class Space>
Aggregates<Space> cores_of(const AnyPattern<Space>& links, const Overlap<Space>& nodes) {
  const Space space = links.space;
  const Graph graph{links.rows, links.offsets, RowPattern(links).columns};
  const auto independent = independent_set(op, space, graph, nodes, 2);
  const std::int32_t* candidates = independent.data();
  const auto roots = list_vertices(
      op, space, independent.size(), WEFT_LAMBDA(std::int64_t i) {
        return links.length(candidates[i]) > 0 ? candidates[i] : none;
      });
  Aggregates<Space> cores{{space, links.rows, uninitialized}, roots.size()};
  if (nodes.ranks() != nullptr)
    cores.count = cores.ranges.emplace(communicator_of(*nodes.ranks()), roots.size()).size();
  if (cores.count > highest<std::int32_t>)
    fail<LimitError>(op, ": A has ", cores.count, " aggregates, but the most is ",
                     highest<std::int32_t>);
  const std::int64_t first = cores.ranges ? cores.ranges->first() : 0;
  fill(cores.of_node, none);
  const std::int32_t* root_of = roots.data();
  std::int32_t* core_of = cores.of_node.data();
  each_row(
      space, roots.size(), WEFT_LAMBDA(std::int64_t i) {
        for (const std::int32_t v : graph.neighbours(root_of[i]))
          weft::atomic_max(core_of + v, static_cast<std::int32_t>(first + i));
      });
  nodes.raise_owners(cores.of_node);
  each_row(
      space, roots.size(),
      WEFT_LAMBDA(std::int64_t i) { core_of[root_of[i]] = static_cast<std::int32_t>(first + i); });
  nodes.refresh(cores.of_node);
  return cores;
}

/// Gives each node the aggregate at the end of its chain of leaders, unless that is too long. A
/// chain that leaves a rank ends at a ghost, whose aggregate comes with a later pass.
template <class Space>
void follow_leaders(const Overlap<Space>& nodes, const std::int32_t* leader_of,
                    Vector<std::int32_t, Space>& aggregates) {
  constexpr int longest_chain = 32;
  const Space space = aggregates.space();
  Vector<std::uint8_t, Space> lengths(space, nodes.size());
  std::uint8_t* length = lengths.data();
  std::int32_t* of_node = aggregates.data();
  const auto follow = WEFT_LAMBDA(std::int64_t i) {
    int steps = 0;
    std::int64_t end = i;
    for (; steps < longest_chain && leader_of[end] != none; ++steps) end = leader_of[end];
    if (end == i || leader_of[end] != none || steps + length[end] > longest_chain) return;
    of_node[i] = of_node[end];
    length[i] = of_node[end] != none ? static_cast<std::uint8_t>(steps + length[end]) : 0;
  };
  const auto is_placed = WEFT_LAMBDA(std::int64_t i) { return std::int64_t{of_node[i] != none}; };
  for (std::int64_t before = -1, placed = 0; placed > before;) {
    each_row(space, nodes.size(), follow);
    if (nodes.ranks() == nullptr) return;
    nodes.refresh(aggregates);
    nodes.refresh(lengths);
    const auto here = await<std::int64_t>(space, [&](std::int64_t* sum) {
      Backend<Space>::reduce(op, space, nodes.size(), Sum<std::int64_t>{}, is_placed,
                             StoreTo<std::int64_t>{sum});
    });
    before = std::exchange(placed, joined(nodes.ranks(), here, Sum<std::int64_t>{}));
  }
}

/// Each node outside the cores follows its strongest mutual link to a core. One with no such link,
/// such as a conductor that has shrunk to one node, follows its strongest link of all.
template <class Space>
Aggregates<Space> aggregate(const AnyPattern<Space>& couplings, const Overlap<Space>& nodes,
                            const Strength* strengths) {
  auto aggregates = cores_of(mutual_links(couplings, strengths).view(), nodes);
  const GlobalIndex global = nodes.global();
  const RowPattern C(couplings);
  const std::int32_t* core_of = aggregates.of_node.data();
  const auto leaders = tabulate<std::int32_t>(
      couplings.space, couplings.rows, WEFT_LAMBDA(std::int64_t i) {
        std::int32_t leader = none;
        if (core_of[i] != none) return leader;
        std::uint64_t best = 0;
        for (const std::int64_t k : C.row(i)) {
          const std::int32_t j = C.columns[k];
          const std::uint64_t rank = strengths[k].rank(core_of[j] != none);
          const std::uint64_t key = rank << 32 | hash(global(i), global(j)) >> 32;
          if (rank == 0 || key <= best) continue;
          best = key;
          leader = j;
        }
        return leader;
      });
  follow_leaders(nodes, leaders.data(), aggregates.of_node);
  return aggregates;
}

/// Each row's aggregate. One unknown of a node may be left out, as on a plane of symmetry.
template <class Space>
Vector<std::int32_t, Space> aggregates_of_rows(const Aggregates<Space>& aggregates,
                                               std::int32_t block,
                                               const std::uint8_t* is_left_out) {
  const std::int32_t* of_node = aggregates.of_node.data();
  return tabulate<std::int32_t>(
      aggregates.of_node.space(), aggregates.of_node.size() * block, WEFT_LAMBDA(std::int64_t i) {
        return is_left_out[i] != 0 ? none : of_node[static_cast<std::int32_t>(i) / block];
      });
}

}  // namespace weft::detail::multigrid
