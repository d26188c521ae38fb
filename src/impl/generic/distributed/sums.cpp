#include <weft/distributed/detail/sums.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <new>

#include <weft/detail/rounded.hpp>
#include <weft/primitives/order.hpp>
#include <weft/space/detail/host_scratch.hpp>

namespace weft::detail::distributed {
namespace {

/// Where the first leaf begins that a run from `begin` on can add up by itself.
std::int64_t end_of_head(std::int64_t begin, std::int64_t total) {
  return total <= short_length ? total : min(div_up(begin, leaf_size) * leaf_size, total);
}

/// The sum of the terms from `begin` up to `end`, as far as they can be added without the others.
/// Its numbers follow it in memory: the lanes of its last leaf, the terms of its first, and a stack
/// of the subtrees between.
template <Real R>
class PartialSum {
 public:
  PartialSum(std::int64_t total, std::int64_t begin, std::int64_t width)
      : total_(total), begin_(begin), end_(begin), width_(width) {
    std::fill_n(lane(0), lanes * width_, R{0});
  }

  static std::int64_t bytes_for(std::int64_t width, std::int64_t values) {
    return std::int64_t{sizeof(PartialSum)} + (lanes + values) * width * std::int64_t{sizeof(R)};
  }
  static std::int64_t room_for(std::int64_t width) {
    return bytes_for(width, leaf_size + most_subtrees);
  }
  [[nodiscard]] std::int64_t bytes() const { return bytes_for(width_, heads() + depth_); }

  void add_term(const R* term) {
    if (end_ < end_of_head(begin_, total_)) {
      std::copy_n(term, width_, head(end_++ - begin_));
      return;
    }
    R* sum = lane(end_ % lanes);
    join(sum, term, sum);
    if (++end_ % leaf_size != 0) return;
    push(0, join_lanes());
    std::fill_n(lane(0), lanes * width_, R{0});
  }

  void add_subtree(int level, const R* sum) {
    end_ += std::int64_t{leaf_size} << level;
    push(level, sum);
  }

  /// Takes in the terms that follow its own.
  void append(const PartialSum& next) {
    for (std::int64_t k = 0; k < next.heads(); ++k) add_term(next.head(k));
    for (int d = 0; d < next.depth_; ++d) add_subtree(next.level(d), next.subtree(d));
    if (end_ < next.end_) std::copy_n(next.lane(0), lanes * width_, lane(0));
    end_ = next.end_;
  }

  /// It must have all the terms.
  void finish(R* totals) {
    std::copy_n(join_lanes(), width_, totals);
    for (std::int64_t k = 0; k < heads(); ++k) join(totals, head(k), totals);
    for (int d = depth_ - 1; d >= 0; --d) join(subtree(d), totals, totals);
  }

 private:
  static constexpr int most_subtrees = 112;  // twice the levels of 2^63 terms

  [[nodiscard]] std::int64_t heads() const {
    return min(end_, end_of_head(begin_, total_)) - begin_;
  }
  [[nodiscard]] int level(int d) const { return levels_[static_cast<std::size_t>(d)]; }
  [[nodiscard]] R* lane(std::int64_t l) const {
    return reinterpret_cast<R*>(const_cast<PartialSum*>(this) + 1) + l * width_;
  }
  [[nodiscard]] R* head(std::int64_t k) const { return lane(lanes + k); }
  [[nodiscard]] R* subtree(int d) const { return head(heads() + d); }

  void join(const R* left, const R* right, R* sum) const {
    for (std::int64_t j = 0; j < width_; ++j) sum[j] = add(left[j], right[j]);
  }

  /// No sum is ever -0, so the +0 of a lane that has no term changes no bit.
  const R* join_lanes() {
    for (int gap = 1; gap < lanes; gap *= 2) {
      for (int l = 0; l < lanes; l += 2 * gap) join(lane(l), lane(l + gap), lane(l));
    }
    return lane(0);
  }

  /// Stacks the subtree that ends at `end_`, and joins it to its left siblings.
  void push(int height, const R* sum) {
    std::copy_n(sum, width_, subtree(depth_));
    for (; depth_ > 0 && level(depth_ - 1) == height && (end_ / leaf_size >> height) % 2 == 0;
         --depth_, ++height)
      join(subtree(depth_ - 1), subtree(depth_), subtree(depth_ - 1));
    levels_[static_cast<std::size_t>(depth_++)] = static_cast<std::uint8_t>(height);
  }

  std::int64_t total_;
  std::int64_t begin_;
  std::int64_t end_;
  std::int64_t width_;
  int depth_ = 0;
  std::array<std::uint8_t, most_subtrees> levels_{};
};

}  // namespace

SumPieces::SumPieces(const Ranges& ranges) {
  const std::int64_t begin = ranges.first(), end = begin + ranges.local_size();
  std::int64_t next = min(end_of_head(begin, ranges.size()), end);
  head = {0, next - begin};
  while (end - next >= leaf_size) {
    auto size = static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(end - next)));
    if (next > 0) size = min(size, next & -next);
    subtrees.push_back({next - begin, size});
    next += size;
  }
  tail = {next - begin, end - next};
}

template <Real R>
void add_pieces(const Ranges& ranges, const SumPieces& pieces, std::int64_t width, const R* values,
                R* totals) {
  using Partial = PartialSum<R>;
  const std::int64_t room = Partial::room_for(width);
  const HostScratch memory(static_cast<std::size_t>(room));
  Partial& sum = *new (memory.as<void>()) Partial(ranges.size(), ranges.first(), width);
  const auto next = [&] { return (values += width) - width; };
  for (std::int64_t k = 0; k < pieces.head.count; ++k) sum.add_term(next());
  for (const Slice& subtree : pieces.subtrees)
    sum.add_subtree(std::countr_zero(static_cast<std::uint64_t>(subtree.count / leaf_size)),
                    next());
  for (std::int64_t k = 0; k < pieces.tail.count; ++k) sum.add_term(next());

  const auto bytes_of = [](const std::byte* own) {
    return reinterpret_cast<const Partial*>(own)->bytes();
  };
  const auto append = [](std::byte* lower, const std::byte* upper) {
    reinterpret_cast<Partial*>(lower)->append(*reinterpret_cast<const Partial*>(upper));
  };
  communicator_of(ranges).all_reduce(memory.as<std::byte>(), {room, bytes_of, append});
  sum.finish(totals);
}

template void add_pieces(const Ranges&, const SumPieces&, std::int64_t, const float*, float*);
template void add_pieces(const Ranges&, const SumPieces&, std::int64_t, const double*, double*);

}  // namespace weft::detail::distributed
