// Raw copies: elements of any type move as aligned words, so that a few kernels serve them all.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace weft::detail {

inline constexpr std::int64_t widest_word = 16;

/// An aligned group of bytes that may alias any object.
template <std::size_t Bytes>
struct alignas(Bytes) [[gnu::may_alias]] Word {
  using Part = std::conditional_t<Bytes % 4 == 0, std::uint32_t, std::uint8_t>;
  Part parts[Bytes / sizeof(Part)];
};

template <class Run>
void with_word(std::int64_t bytes, Run run) {
  switch (bytes) {
    case 16: return run(Word<16>{});
    case 8: return run(Word<8>{});
    case 4: return run(Word<4>{});
    case 2: return run(Word<2>{});
    default: return run(Word<1>{});
  }
}

}  // namespace weft::detail
