// Brings each value of an assembly to the rank that owns its row.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include <weft/dense/array.hpp>
#include <weft/dense/array_ops.hpp>
#include <weft/distributed/detail/delivery.hpp>
#include <weft/distributed/detail/numbering.hpp>
#include <weft/mpi/halo.hpp>

namespace weft::detail::mpi {

/// Where the values of an `Inbox` go: a local row, or -1 for none, and a global column.
struct Places {
  std::vector<std::int64_t> rows;
  std::vector<std::int64_t> columns;
};

/// Holds the values for a rank's rows from the ranks before it, then all its own, and then those
/// from the ranks after it. That is their order on one rank, so their sums have the same bits.
template <class T, class Space>
class Inbox {
 public:
  /// Collective. `places` comes with the global indices of this rank's values, and leaves with the
  /// places of the values that `collect` returns.
  Inbox(const char* op, Space space, const Partition& range, std::int64_t cols, Places& places)
      : count_(std::ssize(places.rows)), values_(space) {
    struct Item {
      std::int64_t row, column, number;
    };
    const Partition numbers = partition_by_counts(range, count_);
    std::vector<Item> foreign;
    for (std::size_t k = 0; k < places.rows.size(); ++k) {
      std::int64_t& row = places.rows[k];
      const std::int64_t column = places.columns[k];
      if (row < 0 || column < 0) {
        row = -1;
        continue;
      }
      if (row >= range.size() || column >= cols) {
        fail<StructureError>(op, ": the indices (", row, ", ", column, ") are outside a matrix of ",
                             range.size(), " x ", cols, " (indices start at 0)");
      }
      if (!range.owns(row))
        foreign.push_back({row, column, numbers.first() + static_cast<std::int64_t>(k)});
      row = range.owns(row) ? row - range.first() : -1;
    }

    Places theirs;
    std::vector<std::int64_t> wanted;
    const auto delivered = deliver_to_owners(range, foreign, &Item::row);
    for (const auto& [row, column, number] : delivered.records) {
      theirs.rows.push_back(row - range.first());
      theirs.columns.push_back(column);
      wanted.push_back(number);
    }
    below_ = std::ranges::lower_bound(wanted, numbers.first()) - wanted.begin();
    const auto surround = [&](std::vector<std::int64_t>& own, const auto& others) {
      own.insert(own.begin(), others.begin(), others.begin() + below_);
      own.insert(own.end(), others.begin() + below_, others.end());
    };
    surround(places.rows, theirs.rows);
    surround(places.columns, theirs.columns);
    values_ = Vector<T, Space>(space, std::ssize(places.rows), uninitialized);
    halo_.emplace(space, numbers, view_of(wanted));
  }

  /// Collective. `own` is a vector, or an array whose elements count with the last axis fastest.
  /// The result is for work on `space`.
  template <class Own>
  VectorView<const T, Space> collect(Space space, const Own& own) {
    const auto whole = values_.view().on(space);
    const auto mine = whole.slice(below_, count_);
    if constexpr (VectorLike<Own>) {
      copy(own, mine);
    } else {
      copy(own, ArrayView<T, ViewOf<Own>::rank, Space>(whole.space(), mine.data(), own.shape()));
    }
    // NOLINTNEXTLINE(bugprone-unchecked-optional-access): the constructor fills it
    HaloExchange<T, Space>& halo = *halo_;
    halo.start(mine);
    place_around(halo.finish(), {below_, count_}, whole);
    return whole;
  }

 private:
  std::int64_t count_;
  std::int64_t below_ = 0;
  Vector<T, Space> values_;
  std::optional<HaloExchange<T, Space>> halo_;
};

}  // namespace weft::detail::mpi
