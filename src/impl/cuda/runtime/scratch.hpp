// Temporary device memory for kernels, cached for each stream.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <tuple>
#include <utility>

#include <weft/impl/cuda/runtime/operation.hpp>
#include <weft/space/detail/host_memory.hpp>
#include <weft/space/launch_size.hpp>

namespace weft::detail::gpu {

struct Arena;

/// A lease of device memory for the kernels that one operation queues while this lives. The memory
/// belongs to the stream, so in steady state nothing is allocated; during capture it belongs to the
/// graph. The lease locks the stream's scratch against other host threads, so leases must not nest.
class Scratch {
 public:
  Scratch(const Operation& op, std::size_t bytes, std::int64_t tickets);
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  /// Uninitialised, and aligned for any element.
  [[nodiscard]] std::byte* data() const;
  /// Counters for `is_last_to_arrive`. They start at zero, and kernels must leave them at zero.
  [[nodiscard]] unsigned* tickets() const;

 private:
  void release() noexcept;

  Arena* arena_;
  cudaStream_t stream_;
};

/// While a loan lives, this thread's work on `borrower` uses the scratch memory of `lender`. It
/// serves a graph that is captured on `borrower`, and launched on `lender` under a `Scratch` lease.
class ScratchLoan {
 public:
  ScratchLoan(Cuda lender, Cuda borrower);
  ScratchLoan(const ScratchLoan&) = delete;
  ScratchLoan& operator=(const ScratchLoan&) = delete;
  ~ScratchLoan();

  /// The space whose scratch memory `space` takes.
  [[nodiscard]] static Cuda owner_for(Cuda space);

 private:
  Cuda lender_;
  Cuda borrower_;
  const ScratchLoan* outer_;
};

/// A `Scratch` divided into one array of each type, with tickets. If all the arrays are empty, it
/// takes no lease.
template <class... T>
class ScratchArrays {
 public:
  ScratchArrays(const Operation& op, const std::array<std::int64_t, sizeof...(T)>& sizes,
                std::int64_t tickets = 1) {
    constexpr std::array<std::size_t, sizeof...(T)> element_bytes{sizeof(T)...};
    std::size_t bytes = 0;
    for (std::size_t i = 0; i < sizes.size(); ++i) {
      starts_[i] = div_up(bytes, allocation_alignment) * allocation_alignment;
      bytes = starts_[i] + static_cast<std::size_t>(sizes[i]) * element_bytes[i];
    }
    if (bytes > 0) scratch_.emplace(op, bytes, tickets);
  }

  [[nodiscard]] std::tuple<T*...> arrays() const {
    return [&]<std::size_t... I>(std::index_sequence<I...>) {
      return std::tuple<T*...>(
          reinterpret_cast<T*>(scratch_ ? scratch_->data() + starts_[I] : nullptr)...);
    }(std::index_sequence_for<T...>{});
  }
  [[nodiscard]] unsigned* tickets() const { return scratch_ ? scratch_->tickets() : nullptr; }

 private:
  std::array<std::size_t, sizeof...(T)> starts_{};
  std::optional<Scratch> scratch_;
};

}  // namespace weft::detail::gpu
