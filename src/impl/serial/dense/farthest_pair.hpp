// One CPU thread's part of the search for the farthest pair.
#pragma once

#include <cstdint>

#include <weft/dense/farthest_pair.hpp>
#include <weft/space/serial.hpp>

namespace weft::detail::serial {

/// The instruction sets that have kernels. Each needs those before it, and all give the same bits.
enum class Simd : std::uint8_t { portable, avx2, avx512_vnni };

/// The widest instruction set that this processor runs and `WEFT_SIMD` allows.
[[nodiscard]] Simd widest_simd();

/// How many tiles cover the pairs of `rows` points. That is the most shares that all have work.
[[nodiscard]] std::int64_t pair_tile_count(std::int64_t rows);

/// The farthest pair in one of `shares` parts that together hold every pair.
template <class T>
[[nodiscard]] FarthestPair<DistanceOf<T>> farthest_in_share(DenseMatrixView<const T, Serial> points,
                                                            std::int64_t share, std::int64_t shares,
                                                            Simd simd);

}  // namespace weft::detail::serial
