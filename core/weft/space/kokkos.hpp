// Execution spaces that run on a Kokkos instance. Include <weft/kokkos.hpp>.
#pragma once

#include <Kokkos_Core.hpp>
#include <concepts>

#include <weft/config.hpp>
#include <weft/detail/message.hpp>
#include <weft/error.hpp>
#include <weft/space/cuda.hpp>
#include <weft/space/detail/kokkos_errors.hpp>
#include <weft/space/openmp.hpp>
#include <weft/space/serial.hpp>
#include <weft/space/space.hpp>

namespace weft {

namespace detail {

template <class Exec>
concept KokkosExecution = Kokkos::is_execution_space<Exec>::value;

template <class MemorySpace>
struct KokkosMemory;

template <>
struct NativeMemory<KokkosMemory<Kokkos::HostSpace>> {
  using type = HostMemory;
};
#ifdef KOKKOS_ENABLE_CUDA
template <>
struct NativeMemory<KokkosMemory<Kokkos::CudaSpace>> {
  using type = CudaMemory;
};
#endif

inline void check_kokkos_runs(const char* op) {
  if (!Kokkos::is_initialized())
    fail<ArgumentError>(op,
                        ": Kokkos isn't running. Call this between its initialize and finalize");
}

}  // namespace detail

/// Runs everything through `Kokkos::parallel_for` on an instance of `Exec`, in that one's memory
/// space, and with the bits of every other space. Whatever `Exec` is, treat it as a device: a call
/// may return before its work is done, elements are read through `copy_to`, and a functor must not
/// throw. Freeing an owner waits for the instance, and must come before `Kokkos::finalize`.
template <detail::KokkosExecution Exec = Kokkos::DefaultExecutionSpace>
class KokkosSpace {
 public:
  using execution_space = Exec;
  using memory_space = typename Exec::memory_space;
  using memory_type = detail::KokkosMemory<memory_space>;
  static constexpr const char* name = "kokkos";

  /// The default instance.
  KokkosSpace() = default;
  /// Any other instance is borrowed, and must outlive this space and all that is made on it.
  explicit KokkosSpace(const Exec& exec) : borrowed_(is_default(exec) ? nullptr : &exec) {}
  /// Throws ArgumentError unless the temporary is the default instance.
  explicit KokkosSpace(const Exec&& exec) {
    if (!is_default(exec))
      detail::fail<ArgumentError>("KokkosSpace: a temporary instance would dangle; give it a name");
  }

  [[nodiscard]] static bool available() noexcept { return Kokkos::is_initialized(); }
  /// Throws ArgumentError unless Kokkos is running.
  [[nodiscard]] Exec instance() const {
    detail::check_kokkos_runs("KokkosSpace");
    return borrowed_ != nullptr ? *borrowed_ : Exec{};
  }
  /// Waits for the instance. If its work found a bad index, or a sparsity pattern that differs from
  /// its plan's, throws ArgumentError or StructureError, once.
  void fence() const {
    const Exec exec = instance();
    detail::kokkos::ErrorRecord<Exec>::of(exec).fence(exec);
  }
  /// Makes later work here follow the work queued so far on `first`. Waits for `first`, unless it
  /// is this same space.
  void order_after(KokkosSpace first) const {
    if (first != *this) first.fence();
  }
  friend bool operator==(KokkosSpace, KokkosSpace) = default;

 private:
  static bool is_default([[maybe_unused]] const Exec& exec) {
    if constexpr (std::equality_comparable<Exec>) {
      return exec == Exec{};
    } else {
      return std::is_empty_v<Exec>;
    }
  }

  const Exec* borrowed_ = nullptr;
};

template <detail::KokkosExecution Exec>
KokkosSpace(const Exec&) -> KokkosSpace<Exec>;

/// The fastest weft space for a Kokkos instance. `Kokkos::Cuda` gives `Cuda` on that instance's
/// stream, so neither library need wait for the other. `Kokkos::Serial` gives `Serial`, and
/// `Kokkos::OpenMP` gives `OpenMP` with as many threads. Any other, or one that this build of weft
/// lacks, gives `KokkosSpace`.
template <class Instance, detail::KokkosExecution Exec = std::remove_cvref_t<Instance>>
[[nodiscard]] auto space_of([[maybe_unused]] Instance&& exec) {
  // NOLINTBEGIN(readability-misleading-indentation): the branches come and go with the builds
#ifdef KOKKOS_ENABLE_SERIAL
  if constexpr (std::same_as<Exec, Kokkos::Serial>) {
    return Serial{};
  } else
#endif
#if defined(KOKKOS_ENABLE_OPENMP) && WEFT_HAS_OPENMP
      if constexpr (std::same_as<Exec, Kokkos::OpenMP>) {
    return OpenMP{exec.concurrency()};
  } else
#endif
#if defined(KOKKOS_ENABLE_CUDA) && WEFT_HAS_CUDA
      if constexpr (std::same_as<Exec, Kokkos::Cuda>) {
    return Cuda{Device{exec.cuda_device()}, exec.cuda_stream()};
  } else
#endif
    return KokkosSpace<Exec>(static_cast<Instance&&>(exec));
  // NOLINTEND(readability-misleading-indentation)
}

}  // namespace weft
