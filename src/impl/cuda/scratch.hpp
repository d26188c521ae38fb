#pragma once

#include <cstddef>
#include <cstdint>

#include <weft/impl/cuda/runtime.hpp>

namespace weft::detail::gpu {

struct Arena;

/// Device memory for the kernels that one operation queues while this lives. It belongs to the
/// stream, so in steady state nothing is allocated; during capture it belongs to the graph. Other
/// host threads that want the same stream's scratch wait their turn, so leases must not nest.
class Scratch {
 public:
  Scratch(const Operation& op, std::size_t bytes, std::int64_t tickets);
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  /// Uninitialised, and aligned for any element.
  [[nodiscard]] std::byte* data() const;
  /// Counters that are zero. Kernels must leave them so.
  [[nodiscard]] unsigned* tickets() const;

 private:
  void release() noexcept;

  Arena* arena_;
  cudaStream_t stream_;
};

}  // namespace weft::detail::gpu
