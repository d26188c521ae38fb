// The space that this build of the suite runs on.
#pragma once

#include <type_traits>

#include <weft/space/cuda.hpp>
#include <weft/space/openmp.hpp>
#include <weft/space/serial.hpp>
#ifdef WEFT_TEST_KOKKOS
#include <weft/kokkos.hpp>
#endif

namespace test {

using Space = WEFT_TEST_SPACE;

#ifdef WEFT_TEST_KOKKOS
inline constexpr bool on_cpu = std::is_same_v<Space::memory_space, Kokkos::HostSpace>;
#else
inline constexpr bool on_cpu = weft::HostSpace<Space>;
#endif

/// OpenMP gets an odd number of threads whatever the machine, so that work never splits evenly.
template <class S = Space>
S space([[maybe_unused]] int threads = 3) {
  if constexpr (weft::HostSpace<S> && std::is_constructible_v<S, int>) {
    return S{threads};
  } else {
    return S{};
  }
}

}  // namespace test
