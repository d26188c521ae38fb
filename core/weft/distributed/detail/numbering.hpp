#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include <weft/dense/array_view.hpp>
#include <weft/dense/copy.hpp>
#include <weft/dense/elementwise.hpp>
#include <weft/dense/vector.hpp>
#include <weft/distributed/detail/ranges.hpp>
#include <weft/view_of.hpp>

namespace weft::detail::distributed {

/// Copies `outer` into the elements of `whole` that lie before and after `inner`.
template <class Outer, class Whole>
void place_around(const Outer& outer, Slice inner, const Whole& whole) {
  const std::int64_t above = outer.size() - inner.first;
  copy(outer.slice(0, inner.first), whole.slice(0, inner.first));
  copy(outer.slice(inner.first, above), whole.slice(inner.first + inner.count, above));
}

/// Local numbers for a rank's own indices and for some others, its ghosts. They keep the order of
/// the global indices, so a local operation adds and sorts as the undistributed one does.
class Numbering {
 public:
  /// `indices` may repeat, and be the rank's own.
  Numbering(const Ranges& range, const std::vector<std::int64_t>& indices);

  [[nodiscard]] const Ranges& range() const noexcept { return range_; }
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
  /// The same for many, which is far quicker.
  [[nodiscard]] std::vector<std::int32_t> locals(const std::vector<std::int64_t>& indices) const;
  [[nodiscard]] std::int64_t global(std::int64_t number) const {
    if (number < below_) return ghosts_[static_cast<std::size_t>(number)];
    if (number < below_ + range_.local_size()) return range_.first() + number - below_;
    return ghosts_[static_cast<std::size_t>(number - range_.local_size())];
  }

  bool operator==(const Numbering&) const = default;

  /// With these indices too.
  [[nodiscard]] Numbering with(const std::vector<std::int64_t>& indices) const;
  /// The nodes that its indices lie in, where each has `block` of them. The ranges have whole
  /// nodes.
  [[nodiscard]] Numbering nodes(std::int64_t block) const;
  /// The reverse.
  [[nodiscard]] Numbering unknowns(std::int64_t block) const;
  /// All its indices, as they are numbered for other ranges.
  [[nodiscard]] Numbering under(const Ranges& other) const;

  /// The global index of each local number, on a space.
  template <class Space>
  [[nodiscard]] Vector<std::int64_t, Space> globals(Space space) const {
    return table(space, true, std::identity{});
  }
  /// The same for its number in `other`, which must have it.
  template <class Space>
  [[nodiscard]] Vector<std::int32_t, Space> table_into(Space space, const Numbering& other) const {
    return table(space, range_ == other.range_,
                 [&](const auto& indices) { return other.locals(indices); });
  }

 private:
  /// `translate` takes a list of global indices. With `keeps_own`, the own ones stay consecutive.
  template <class Space, class Translate>
  [[nodiscard]] auto table(Space space, bool keeps_own, const Translate& translate) const {
    const Slice counted = keeps_own ? own() : Slice{0, 0};
    std::vector<std::int64_t> listed(static_cast<std::size_t>(size() - counted.count));
    for (std::int64_t k = 0; std::int64_t& index : listed) {
      index = global(k < counted.first ? k : k + counted.count);
      ++k;
    }
    const auto& translated = translate(listed);
    Vector<std::ranges::range_value_t<decltype(translated)>, Space> whole(space, size(),
                                                                          uninitialized);
    place_around(view_of(translated), counted, whole.view());
    if (counted.count > 0)
      iota(whole.view().slice(counted.first, counted.count),
           translate(std::vector{range_.first()}).front());
    return whole;
  }

  void add_ghosts(const std::vector<std::int64_t>& indices);

  [[nodiscard]] std::int64_t ghosts_before(std::int64_t index) const {
    return std::ranges::lower_bound(ghosts_, index) - ghosts_.begin();
  }

  Ranges range_;
  std::vector<std::int64_t> ghosts_;
  std::int64_t below_ = 0;
};

}  // namespace weft::detail::distributed
