// The execution space as a choice made at run time.
#pragma once

#include <chrono>
#include <string>
#include <variant>
#include <vector>

#include <weft/weft.hpp>

namespace command {

using AnySpace = std::variant<
#if WEFT_HAS_CUDA
    weft::Cuda,
#endif
#if WEFT_HAS_OPENMP
    weft::OpenMP,
#endif
    weft::Serial>;

#if WEFT_HAS_OPENMP
using FastestHost = weft::OpenMP;
#else
using FastestHost = weft::Serial;
#endif

/// The space of that name, or for "" the fastest. Throws, and says why, if it isn't present.
[[nodiscard]] AnySpace choose_space(const std::string& name);

/// From the slowest to the fastest.
[[nodiscard]] std::vector<AnySpace> present_spaces();

/// A host matrix or vector where `space` can reach it: a view on the host, and elsewhere a copy.
template <class Space, class Owner>
[[nodiscard]] auto place(Space space, const Owner& host) {
  if constexpr (weft::HostSpace<Space>) {
    return host.view().on(space);
  } else {
    return weft::copy_to(space, host);
  }
}

/// How long `work` takes, with all that it queues on `space`.
template <class Space, class Work>
[[nodiscard]] double seconds_for(Space space, const Work& work) {
  space.fence();
  const auto start = std::chrono::steady_clock::now();
  work();
  space.fence();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace command
