#include <weft/impl/generic/precond/fill.hpp>

#include <algorithm>
#include <cstddef>
#include <functional>
#include <numeric>
#include <queue>

#include <weft/primitives/reducers.hpp>

namespace weft::detail {
namespace {

struct Link {
  std::int32_t column;
  std::int32_t tag;  // an origin, or a level
};

/// Rows of links.
struct Links {
  std::vector<std::size_t> starts;
  std::vector<Link> all = {};

  [[nodiscard]] std::span<const Link> operator[](std::int32_t row) const {
    const auto i = static_cast<std::size_t>(row);
    return {all.data() + starts[i], all.data() + starts[i + 1]};
  }
};

void check_entries(const char* op, std::size_t entries) {
  if (entries >= static_cast<std::size_t>(highest<std::int32_t>))
    fail<LimitError>(op, ": the factors would have 2^31 entries or more; lower the fill");
}

/// The reordered A, with a triangle mirrored. The tags are origins, and the rows aren't sorted.
Links reordered(const HostPattern& A, Stored stored, std::span<const std::int32_t> order) {
  Vector<std::int32_t, Serial> place(Serial{}, A.rows(), uninitialized);
  for (std::size_t i = 0; i < order.size(); ++i) place[order[i]] = static_cast<std::int32_t>(i);
  const auto each_link = [&](const auto& take) {
    for (std::int64_t i = 0; i < A.rows(); ++i) {
      for (std::int64_t k = A.offsets[i]; k < A.offsets[i + 1]; ++k) {
        const std::int64_t j = A.columns[k];
        const auto origin = static_cast<std::int32_t>(k + 1);
        if (stored == Stored::lower ? j > i : stored == Stored::upper && j < i) continue;
        take(static_cast<std::size_t>(place[i]), Link{place[j], origin});
        if (stored != Stored::whole && i != j)
          take(static_cast<std::size_t>(place[j]), Link{place[i], -origin});
      }
    }
  };
  Links links{std::vector<std::size_t>(order.size() + 1)};
  each_link([&](std::size_t row, Link /*link*/) { ++links.starts[row]; });
  std::partial_sum(links.starts.begin(), links.starts.end(), links.starts.begin());
  links.all.resize(links.starts.back());
  each_link([&](std::size_t row, Link link) { links.all[--links.starts[row]] = link; });
  return links;
}

}  // namespace

FilledPattern with_fill(const char* op, const HostPattern& A, Stored stored,
                        std::span<const std::int32_t> order, std::int64_t max_level) {
  check_entries(op, static_cast<std::size_t>(A.columns.size()));
  const Links given = reordered(A, stored, order);
  FilledPattern filled;
  Links upper{{0}};  // of the finished rows, with levels

  // The current row: its columns, what is known of each, and those left to eliminate.
  struct Slot {
    std::int32_t row, level, origin;
  };
  Vector<Slot, Serial> slots(Serial{}, A.rows(), uninitialized);
  std::fill_n(slots.data(), slots.size(), Slot{-1, 0, 0});
  std::vector<std::int32_t> columns;
  std::priority_queue<std::int32_t, std::vector<std::int32_t>, std::greater<>> pivots;

  for (std::int32_t i = 0; i < A.rows(); ++i) {
    const auto reach = [&](std::int32_t j, std::int32_t level, std::int32_t origin) {
      if (slots[j].row == i) return void(slots[j].level = std::min(slots[j].level, level));
      slots[j] = {i, level, origin};
      columns.push_back(j);
      if (j < i) pivots.push(j);
    };
    for (const auto [j, origin] : given[i]) reach(j, 0, origin);
    reach(i, 0, 0);
    while (!pivots.empty()) {
      const std::int32_t pivot = pivots.top(), through = slots[pivot].level + 1;
      pivots.pop();
      if (through > max_level) continue;
      for (const auto [j, level] : upper[pivot]) {
        if (level <= max_level - through) reach(j, through + level, 0);
      }
    }
    std::ranges::sort(columns);
    for (const std::int32_t j : columns) {
      if (j > i) upper.all.push_back({j, slots[j].level});
      if (j > i && stored != Stored::whole) continue;
      filled.columns.push_back(j);
      filled.origins.push_back(slots[j].origin);
    }
    columns.clear();
    check_entries(op, filled.columns.size());
    upper.starts.push_back(upper.all.size());
    filled.offsets.push_back(static_cast<std::int32_t>(filled.columns.size()));
  }
  return filled;
}

}  // namespace weft::detail
