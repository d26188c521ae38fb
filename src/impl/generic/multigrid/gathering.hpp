// Which ranks hold a level. That changes no bit of it, and saves the messages of ranks that would
// have next to no rows.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>

#include <weft/impl/generic/multigrid/aggregates.hpp>

namespace weft::detail::multigrid {

/// Gives the elements of each `group` consecutive ranks to the first of them.
inline Ranges in_groups(const Ranges& ranges, int group) {
  return with_firsts(ranges, [&](int rank) {
    return ranges.first_of(std::min(div_up(rank, group) * group, ranges.ranks()));
  });
}

/// Chooses the owners of the aggregates, each of which has `count` coarse rows, and replaces their
/// numbers by local ones. Returns that numbering, or nothing for one process.
template <class Space>
std::optional<Numbering> gather(Aggregates<Space>& aggregates, std::int64_t count,
                                std::int64_t coarsest_rows) {
  constexpr std::int64_t least_rows = 512;  // of a rank, on average
  if (!aggregates.ranges) return std::nullopt;
  const int ranks = aggregates.ranges->ranks();
  const std::int64_t rows = aggregates.count * count;
  int group = rows <= coarsest_rows ? ranks : 1;
  while (group < ranks && rows * group < least_rows * ranks) group *= 2;
  auto [numbering, numbers] =
      OverlapOps<Space>::localise(in_groups(*aggregates.ranges, group), aggregates.of_node.space(),
                                  footprint(aggregates.of_node.view()));
  aggregates = {std::move(numbers), numbering.size()};
  return std::move(numbering);
}

}  // namespace weft::detail::multigrid
