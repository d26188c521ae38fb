#include <weft/distributed/detail/numbering.hpp>

#include <bit>
#include <utility>

namespace weft::detail::distributed {

namespace {

/// Some of 64 consecutive indices. The indices of a mesh's entries come in clusters and repeat, so
/// a small cache of such groups spares nearly all of them a sort or a search.
struct IndexGroup {
  std::int64_t first = -1;
  std::uint64_t members = 0;
  std::int64_t ghosts_before = 0;

  static std::int64_t first_of(std::int64_t index) { return index & ~std::int64_t{63}; }
  static std::uint64_t bit_of(std::int64_t index) { return std::uint64_t{1} << (index & 63); }
};

class GroupCache {
 public:
  explicit GroupCache(std::size_t indices)
      : groups_(std::bit_ceil(std::min<std::size_t>(indices, 4096))) {}

  /// The slot for the group of that index, which may hold another.
  IndexGroup& operator[](std::int64_t index) {
    return groups_[static_cast<std::size_t>(index >> 6) & (groups_.size() - 1)];
  }
  [[nodiscard]] const std::vector<IndexGroup>& groups() const { return groups_; }

 private:
  std::vector<IndexGroup> groups_;
};

}  // namespace

Numbering::Numbering(const Ranges& range, const std::vector<std::int64_t>& indices)
    : range_(range) {
  add_ghosts(indices);
}

void Numbering::add_ghosts(const std::vector<std::int64_t>& indices) {
  const std::int64_t first = range_.first(), last = first + range_.local_size();
  GroupCache cache(indices.size() + ghosts_.size());
  std::vector<IndexGroup> groups;
  for (const auto* list : {&indices, &std::as_const(ghosts_)}) {
    for (const std::int64_t index : *list) {
      if (index >= first && index < last) continue;
      IndexGroup& group = cache[index];
      if (group.first != IndexGroup::first_of(index))
        groups.push_back(std::exchange(group, {IndexGroup::first_of(index)}));
      group.members |= IndexGroup::bit_of(index);
    }
  }
  groups.insert(groups.end(), cache.groups().begin(), cache.groups().end());
  std::erase_if(groups, [](const IndexGroup& group) { return group.members == 0; });
  std::ranges::sort(groups, {}, &IndexGroup::first);

  ghosts_.clear();
  for (auto group = groups.begin(); group != groups.end();) {
    const std::int64_t start = group->first;
    std::uint64_t members = 0;
    for (; group != groups.end() && group->first == start; ++group) members |= group->members;
    for (; members != 0; members &= members - 1)
      ghosts_.push_back(start + std::countr_zero(members));
  }
  ghosts_.shrink_to_fit();
  below_ = ghosts_before(first);
  if (size() > highest<std::int32_t>) {
    fail<LimitError>("this rank needs ", size(),
                     " rows or columns, but local indices have 32 bits; use more ranks");
  }
}

std::vector<std::int32_t> Numbering::locals(const std::vector<std::int64_t>& indices) const {
  const std::int64_t first = range_.first(), count = range_.local_size();
  GroupCache cache(indices.size());
  std::vector<std::int32_t> numbers(indices.size());
  std::ranges::transform(indices, numbers.begin(), [&](std::int64_t index) {
    if (index >= first && index < first + count)
      return static_cast<std::int32_t>(below_ + index - first);
    IndexGroup& group = cache[index];
    if (const std::int64_t start = IndexGroup::first_of(index); group.first != start) {
      group = {start, 0, ghosts_before(start)};
      for (auto ghost = ghosts_.begin() + group.ghosts_before;
           ghost != ghosts_.end() && *ghost < start + 64; ++ghost)
        group.members |= IndexGroup::bit_of(*ghost);
    }
    const int within = std::popcount(group.members & (IndexGroup::bit_of(index) - 1));
    return static_cast<std::int32_t>(group.ghosts_before + within + (index < first ? 0 : count));
  });
  return numbers;
}

Numbering Numbering::with(const std::vector<std::int64_t>& indices) const {
  Numbering wider = *this;
  wider.add_ghosts(indices);
  return wider;
}

Numbering Numbering::nodes(std::int64_t block) const {
  std::vector<std::int64_t> indices = ghosts_;
  for (std::int64_t& index : indices) index /= block;
  return {with_firsts(range_, [&](int rank) { return range_.first_of(rank) / block; }), indices};
}

Numbering Numbering::unknowns(std::int64_t block) const {
  std::vector<std::int64_t> indices;
  for (const std::int64_t node : ghosts_) {
    for (std::int64_t k = 0; k < block; ++k) indices.push_back(node * block + k);
  }
  return {with_firsts(range_, [&](int rank) { return range_.first_of(rank) * block; }), indices};
}

Numbering Numbering::under(const Ranges& other) const {
  std::vector<std::int64_t> indices;
  for (std::int64_t number = 0; number < size(); ++number) {
    if (!other.owns(global(number))) indices.push_back(global(number));
  }
  return {other, indices};
}

}  // namespace weft::detail::distributed
