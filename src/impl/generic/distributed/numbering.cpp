#include <weft/distributed/detail/numbering.hpp>

#include <bit>
#include <utility>

namespace weft::detail::distributed {

Numbering::Numbering(const Ranges& range, std::vector<std::int64_t> indices)
    : range_(range), ghosts_(std::move(indices)) {
  // Most are repeats of a recent one, which are cheaper to drop than to sort.
  std::vector<std::int64_t> recent(std::bit_ceil(std::min<std::size_t>(ghosts_.size(), 1 << 15)),
                                   -1);
  std::erase_if(ghosts_, [&](std::int64_t index) {
    return range.owns(index) ||
           std::exchange(recent[static_cast<std::size_t>(index) & (recent.size() - 1)], index) ==
               index;
  });
  std::ranges::sort(ghosts_);
  ghosts_.erase(std::unique(ghosts_.begin(), ghosts_.end()), ghosts_.end());
  ghosts_.shrink_to_fit();
  below_ = ghosts_before(range.first());
  if (size() > highest<std::int32_t>) {
    fail<LimitError>("this rank needs ", size(),
                     " rows or columns, but local indices have 32 bits; use more ranks");
  }
}

Numbering Numbering::with(std::vector<std::int64_t> indices) const {
  indices.insert(indices.end(), ghosts_.begin(), ghosts_.end());
  return {range_, std::move(indices)};
}

Numbering Numbering::nodes(std::int64_t block) const {
  std::vector<std::int64_t> indices = ghosts_;
  for (std::int64_t& index : indices) index /= block;
  return {with_firsts(range_, [&](int rank) { return range_.first_of(rank) / block; }),
          std::move(indices)};
}

Numbering Numbering::unknowns(std::int64_t block) const {
  std::vector<std::int64_t> indices;
  for (const std::int64_t node : ghosts_) {
    for (std::int64_t k = 0; k < block; ++k) indices.push_back(node * block + k);
  }
  return {with_firsts(range_, [&](int rank) { return range_.first_of(rank) * block; }),
          std::move(indices)};
}

Numbering Numbering::under(const Ranges& other) const {
  std::vector<std::int64_t> indices;
  for (std::int64_t number = 0; number < size(); ++number) {
    if (!other.owns(global(number))) indices.push_back(global(number));
  }
  return {other, std::move(indices)};
}

}  // namespace weft::detail::distributed
