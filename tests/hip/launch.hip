// Makes each loop of KokkosSpace a HIP kernel, as a Kokkos for AMD's GPUs would. .ci/hip includes
// this ahead of the suite. Nothing runs it.

// The Kokkos at hand is for the host, and mustn't see that this is a device's pass.
#pragma push_macro("__HIP_DEVICE_COMPILE__")
#undef __HIP_DEVICE_COMPILE__
#include <Kokkos_Core.hpp>
#pragma pop_macro("__HIP_DEVICE_COMPILE__")

#include <cstdint>

#include <weft/kokkos.hpp>

template <class Body>
__global__ void each_index(Body body) {
  body(std::int64_t{blockIdx.x});
}

template <>
struct weft::detail::ParallelFor<weft::KokkosSpace<>> {
  template <class Body>
  static void run(const char* /*name*/, KokkosSpace<> /*space*/, std::int64_t n, const Body& body) {
    each_index<<<static_cast<unsigned>(n), 1>>>(body);
  }
};
