#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <utility>
#include <vector>

#include <weft/dense/copy.hpp>
#include <weft/dense/elementwise.hpp>
#include <weft/dense/gather.hpp>
#include <weft/dense/vector.hpp>
#include <weft/mpi/partition.hpp>
#include <weft/view_of.hpp>

namespace weft::detail::mpi {

/// Local numbers for a rank's own indices and for some others, its ghosts. They keep the order of
/// the global indices, so a local operation adds and sorts as the undistributed one does.
class Numbering {
 public:
  /// `indices` may repeat, and be the rank's own.
  Numbering(const Partition& range, std::vector<std::int64_t> indices)
      : range_(range), ghosts_(std::move(indices)) {
    std::erase_if(ghosts_, [&](std::int64_t index) { return range.owns(index); });
    std::ranges::sort(ghosts_);
    ghosts_.erase(std::unique(ghosts_.begin(), ghosts_.end()), ghosts_.end());
    below_ = ghosts_before(range.first());
    if (size() > std::numeric_limits<std::int32_t>::max()) {
      fail<LimitError>("this rank needs ", size(),
                       " rows or columns, but local indices have 32 bits; use more ranks");
    }
  }

  [[nodiscard]] const Partition& range() const noexcept { return range_; }
  [[nodiscard]] const std::vector<std::int64_t>& ghosts() const noexcept { return ghosts_; }
  [[nodiscard]] std::int64_t size() const noexcept {
    return range_.local_size() + std::ssize(ghosts_);
  }
  /// The local numbers of the rank's own indices.
  [[nodiscard]] Slice own() const noexcept { return {below_, range_.local_size()}; }

  [[nodiscard]] bool has(std::int64_t index) const {
    return range_.owns(index) || std::ranges::binary_search(ghosts_, index);
  }
  [[nodiscard]] std::int32_t local(std::int64_t index) const {
    if (range_.owns(index)) return static_cast<std::int32_t>(below_ + index - range_.first());
    const std::int64_t skipped = index < range_.first() ? 0 : range_.local_size();
    return static_cast<std::int32_t>(ghosts_before(index) + skipped);
  }
  [[nodiscard]] std::int64_t global(std::int64_t number) const {
    if (number < below_) return ghosts_[static_cast<std::size_t>(number)];
    if (number < below_ + range_.local_size()) return range_.first() + number - below_;
    return ghosts_[static_cast<std::size_t>(number - range_.local_size())];
  }

  /// With these indices too.
  [[nodiscard]] Numbering with(std::vector<std::int64_t> indices) const {
    indices.insert(indices.end(), ghosts_.begin(), ghosts_.end());
    return {range_, std::move(indices)};
  }

  /// `translate(global(number))` for each local number, on a space. The own indices must stay
  /// consecutive.
  template <class Space, class Translate>
  [[nodiscard]] auto table(Space space, const Translate& translate) const {
    using Index = decltype(translate(std::int64_t{}));
    std::vector<Index> of_ghosts;
    of_ghosts.reserve(ghosts_.size());
    for (const std::int64_t ghost : ghosts_) of_ghosts.push_back(translate(ghost));
    const std::int64_t count = range_.local_size(), above = std::ssize(ghosts_) - below_;
    Vector<Index, Space> table(space, size(), uninitialized);
    copy(view_of(of_ghosts).slice(0, below_), table.view().slice(0, below_));
    if (count > 0) iota(table.view().slice(below_, count), translate(range_.first()));
    copy(view_of(of_ghosts).slice(below_, above), table.view().slice(below_ + count, above));
    return table;
  }

 private:
  [[nodiscard]] std::int64_t ghosts_before(std::int64_t index) const {
    return std::ranges::lower_bound(ghosts_, index) - ghosts_.begin();
  }

  Partition range_;
  std::vector<std::int64_t> ghosts_;
  std::int64_t below_ = 0;
};

/// `table[indices[k]]` for each k.
template <class T, class Space, class Indices>
Vector<T, Space> looked_up(const Vector<T, Space>& table, const Indices& indices) {
  Vector<T, Space> found(table.space(), indices.size(), uninitialized);
  gather_unchecked("gather", table.view(), indices, found.view());
  return found;
}

}  // namespace weft::detail::mpi
