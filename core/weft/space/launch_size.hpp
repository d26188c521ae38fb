// The arithmetic of launch sizes. It needs no GPU, and works in constant expressions.
#pragma once

#include <concepts>
#include <cstdint>
#include <limits>
#include <type_traits>

#include <weft/detail/message.hpp>
#include <weft/detail/minmax.hpp>
#include <weft/error.hpp>
#include <weft/macros.hpp>

namespace weft {

/// `n / d` rounded up, for `n >= 0` and `d > 0`. It doesn't overflow.
template <std::integral N, std::integral D>
[[nodiscard]] WEFT_HOST_DEVICE constexpr std::common_type_t<N, D> div_up(N n, D d) {
  using Common = std::common_type_t<N, D>;
  const auto count = static_cast<Common>(n);
  const auto divisor = static_cast<Common>(d);
  return static_cast<Common>(count / divisor + (count % divisor != 0 ? 1 : 0));
}

namespace detail {

inline constexpr std::int64_t max_grid_blocks = std::numeric_limits<std::int32_t>::max();

/// The least power of two that is at least `n`.
WEFT_HOST_DEVICE constexpr std::int64_t ceil_power_of_two(std::int64_t n) {
  std::int64_t power = 1;
  while (power < n) power *= 2;
  return power;
}

}  // namespace detail

/// Sizes a reduction of `n` elements in which each thread starts with two. `threads` is
/// `max_threads`, or for a smaller `n` the next power of two from `(n + 1) / 2`. `blocks` covers
/// `n`, up to `max_blocks` and CUDA's grid limit. Both are 0 for `n == 0`.
/// Throws ArgumentError if `n` is negative or a limit is less than 1.
template <std::integral Blocks, std::integral Threads>
  requires(sizeof(Blocks) >= sizeof(int) && sizeof(Threads) >= sizeof(int))
constexpr void getNumBlocksAndThreads(std::int64_t n, std::int64_t max_blocks, int max_threads,
                                      Blocks& blocks, Threads& threads) {
  if (n < 0 || max_blocks < 1 || max_threads < 1) {
    detail::fail<ArgumentError>("getNumBlocksAndThreads: n is ", n, ", max_blocks ", max_blocks,
                                " and max_threads ", max_threads, "; the least are 0, 1 and 1");
  }
  const std::int64_t pairs = div_up(n, 2);
  const std::int64_t width =
      detail::min(detail::ceil_power_of_two(detail::min(pairs, max_threads)), max_threads);
  const std::int64_t limit = detail::min(max_blocks, detail::max_grid_blocks);
  threads = static_cast<Threads>(n == 0 ? 0 : width);
  blocks = static_cast<Blocks>(detail::min(div_up(pairs, width), limit));
}

}  // namespace weft
