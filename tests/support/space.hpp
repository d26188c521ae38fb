// The space that this build of the suite runs on.
#pragma once

#include <type_traits>

#include <weft/space/cuda.hpp>
#include <weft/space/openmp.hpp>
#include <weft/space/serial.hpp>

namespace test {

using Space = WEFT_TEST_SPACE;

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
