#pragma once

#include <weft/config.hpp>
#include <weft/space/detail/host_memory.hpp>
#include <weft/space/space.hpp>

namespace weft {

#if WEFT_HAS_OPENMP

/// Runs on a team of OpenMP threads. On a busy machine, a loop doesn't wait for threads that have
/// no core to run on. It works in a forked child, and the calling file needs no OpenMP flag.
class OpenMP {
 public:
  using memory_type = detail::HostMemory;
  static constexpr const char* name = "openmp";

  /// Uses as many threads as OpenMP offers at the time of each call. If that is one for each core,
  /// a cgroup's CPU quota may lower it.
  OpenMP() = default;
  /// Uses at most `threads`. Throws ArgumentError if that is less than 1.
  explicit OpenMP(int threads);

  [[nodiscard]] static bool available() noexcept { return true; }
  /// The most threads that a call made now would use.
  [[nodiscard]] int threads() const noexcept;
  void fence() const noexcept {}
  friend bool operator==(OpenMP, OpenMP) = default;

 private:
  int threads_ = 0;
};

#else
class [[deprecated("this weft was built without OpenMP: test WEFT_HAS_OPENMP")]] OpenMP;
#endif

}  // namespace weft
