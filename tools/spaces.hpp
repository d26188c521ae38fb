// The execution space as a choice made at run time.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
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

template <class Matrix>
auto stored_as(const std::string& format, const Matrix& A, std::optional<std::int64_t> max_slots) {
  try {
    return weft::DynamicMatrix(A, format, {.max_slots = max_slots});
  } catch (const weft::LimitError& error) {
    std::string text = error.what();
    if (const auto at = text.find("max_slots"); at != std::string::npos)
      text.replace(at, 9, "--max-slots");
    throw weft::LimitError(text);
  }
}

/// Calls `use` with the matrix `A` in the format of that name.
template <class Matrix, class Use>
auto in_format(const std::string& format, std::optional<std::int64_t> max_slots, const Matrix& A,
               const Use& use) {
  return format == "csr" ? use(A) : use(stored_as(format, A, max_slots));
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
