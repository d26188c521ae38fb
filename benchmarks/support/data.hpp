// Seeded data that any thread can make for any index.
#pragma once

#include <cstdint>
#include <set>

#include <weft/weft.hpp>

namespace bench {

#if WEFT_HAS_OPENMP
using Host = weft::OpenMP;
inline Host host_with(int threads) { return Host{threads}; }
/// One thread, two, and all.
inline std::set<int> host_thread_counts() { return {1, 2, Host{}.threads()}; }
#else
using Host = weft::Serial;
inline Host host_with(int /*threads*/) { return {}; }
inline std::set<int> host_thread_counts() { return {1}; }
#endif

/// 64 random bits for a pair of numbers, by the finaliser of MurmurHash3.
constexpr std::uint64_t random_bits(std::int64_t stream, std::int64_t index) {
  auto bits = static_cast<std::uint64_t>(stream + 1) * 0x2545f4914f6cdd1dULL +
              static_cast<std::uint64_t>(index);
  for (const std::uint64_t factor : {0xff51afd7ed558ccdULL, 0xc4ceb9fe1a85ec53ULL}) {
    bits = (bits ^ (bits >> 33)) * factor;
  }
  return bits ^ (bits >> 33);
}

/// In [0, 1).
constexpr double random_fraction(std::int64_t stream, std::int64_t index) {
  return static_cast<double>(random_bits(stream, index) >> 11) * 0x1p-53;
}

/// In [0, bound).
constexpr int random_below(int bound, std::int64_t stream, std::int64_t index) {
  return static_cast<int>(random_bits(stream, index) % static_cast<std::uint64_t>(bound));
}

/// Values in [-0.5, 0.5).
template <class T>
weft::Vector<T, Host> random_vector(std::int64_t size, int seed) {
  weft::Vector<T, Host> x(Host{}, size, weft::uninitialized);
  weft::for_each(Host{}, size, [&](std::int64_t i) {
    x[i] = static_cast<T>(random_fraction(-2 - seed, i) - 0.5);
  });
  return x;
}

}  // namespace bench
