// Deferred errors on Kokkos. An instance's record is in its own memory space, so the first fence
// after a call that may report copies the record to the host.
#pragma once

#include <Kokkos_Core.hpp>
#include <atomic>
#include <cstdint>
#include <map>
#include <mutex>

#include <weft/space/detail/deferred_error.hpp>

namespace weft::detail::kokkos {

template <class Exec>
class ErrorRecord {
 public:
  /// Never destroyed, since a static owner may outlive it.
  static ErrorRecord& of(const Exec& exec) {
    static std::mutex mutex;
    static auto* records = new std::map<std::uint32_t, ErrorRecord>;
    const std::lock_guard lock(mutex);
    return (*records)[Kokkos::Tools::Experimental::device_id(exec)];
  }

  DeferredError* on_device(const Exec& exec) {
    const std::lock_guard lock(mutex_);
    if (bytes_.data() == nullptr) {
      Kokkos::push_finalize_hook([this] { bytes_ = {}; });
      bytes_ = Bytes(Kokkos::view_alloc(exec, "weft"), sizeof(DeferredError));
    }
    return reinterpret_cast<DeferredError*>(bytes_.data());
  }

  /// Call this after queueing work that may report an error.
  void expect_report() noexcept { is_due_ = true; }

  /// Waits for `exec`, and throws what its work has reported.
  void fence(const Exec& exec) {
    if (!is_due_.exchange(false)) return exec.fence();
    DeferredError found{};
    using OnHost = Kokkos::View<char*, Kokkos::HostSpace, Kokkos::MemoryTraits<Kokkos::Unmanaged>>;
    Kokkos::deep_copy(exec, OnHost(reinterpret_cast<char*>(&found), sizeof(found)), bytes_);
    exec.fence();
    if (found.complete == 0) return;
    Kokkos::deep_copy(exec, bytes_, char{0});
    fail_input(found.op, found.input);
  }

 private:
  using Bytes = Kokkos::View<char*, typename Exec::memory_space>;

  std::mutex mutex_;
  Bytes bytes_;
  std::atomic<bool> is_due_ = false;
};

}  // namespace weft::detail::kokkos
