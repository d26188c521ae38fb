#pragma once

#include <array>

namespace bench {

inline constexpr std::array batch_sizes{3, 4, 6, 8, 12, 16, 24, 32};
inline constexpr std::array large_batch_sizes{48, 64, 128};
inline constexpr std::array tall_widths{4, 8, 16, 32};

}  // namespace bench
