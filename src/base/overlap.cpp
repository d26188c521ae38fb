// Whether two strided arrays share a byte. That is a bounded linear Diophantine problem: can the
// two sums of index times stride come within an element of each other?
#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <numeric>

#include <weft/detail/region.hpp>

namespace weft::detail {
namespace {

class Equation {
 public:
  /// Adds a region's axes as unknowns. Returns the distance from its first element to its last.
  std::int64_t add(const Region& region) {
    std::int64_t reach = 0;
    for (std::size_t i = 0; i < static_cast<std::size_t>(region.rank); ++i) {
      const auto [extent, stride] = region.axes[i];
      if (extent == 1) continue;
      reach += (extent - 1) * stride;
      // Largest stride first. Two unknowns of one stride act as one.
      Unknown* end = unknowns_.data() + count_;
      Unknown* place =
          std::find_if(unknowns_.data(), end, [s = stride](Unknown u) { return u.stride <= s; });
      if (place == end || place->stride != stride) {
        std::copy_backward(place, end, end + 1);
        *place = {stride, 0};
        ++count_;
      }
      place->most += extent - 1;
    }
    return reach;
  }

  /// Whether the unknowns from `first` on can sum to between `low` and `high`.
  bool reaches(std::size_t first, std::int64_t low, std::int64_t high) {
    std::int64_t reach = 0;
    std::int64_t divisor = 0;
    for (std::size_t i = first; i < count_; ++i) reach += unknowns_[i].stride * unknowns_[i].most;
    if (high < 0 || low > reach) return false;
    if (low <= 0) return true;
    for (std::size_t i = first; i < count_; ++i) divisor = std::gcd(divisor, unknowns_[i].stride);
    if (high / divisor * divisor < low) return false;

    const auto [stride, most] = unknowns_[first];
    const std::int64_t others = reach - stride * most;
    const std::int64_t least = low <= others ? 0 : (low - others + stride - 1) / stride;
    for (std::int64_t x = least; x <= std::min(most, high / stride); ++x) {
      // The search runs out of steps only for strides that no two slices of one array can have.
      // Those are taken to overlap.
      if (--steps_left_ < 0 || reaches(first + 1, low - x * stride, high - x * stride)) return true;
    }
    return false;
  }

 private:
  struct Unknown {
    std::int64_t stride;
    std::int64_t most;
  };

  std::array<Unknown, 2 * std::size_t{max_rank}> unknowns_;
  std::size_t count_ = 0;
  std::int64_t steps_left_ = std::int64_t{1} << 22;
};

}  // namespace

bool overlap(const Region& a, const Region& b) {
  if (a.bytes() == 0 || b.bytes() == 0) return false;
  Equation equation;
  equation.add(a);
  // Counting b's indices back from its last element puts all the unknowns on one side.
  const std::int64_t distance = reinterpret_cast<std::intptr_t>(b.data) + equation.add(b) -
                                reinterpret_cast<std::intptr_t>(a.data);
  return equation.reaches(0, distance - a.element_bytes + 1, distance + b.element_bytes - 1);
}

bool overlap(const Footprint& a, const Footprint& b) {
  const auto ends_before = [](const Footprint& run, const Footprint& other) {
    return reinterpret_cast<std::intptr_t>(other.data) -
               reinterpret_cast<std::intptr_t>(run.data) >=
           run.size * run.stride_bytes;
  };
  return !ends_before(a, b) && !ends_before(b, a) && overlap(region(a), region(b));
}

}  // namespace weft::detail
