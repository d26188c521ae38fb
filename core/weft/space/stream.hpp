#pragma once

#include <weft/config.hpp>

#if WEFT_HAS_CUDA

#include <utility>

#include <weft/space/cuda.hpp>

namespace weft {

/// Owns a CUDA stream that doesn't synchronise with the default stream. It is move-only, and must
/// outlive the owners made on it, except those given to `release_after`. Destroying it doesn't
/// wait: work that is queued still runs.
class Stream {
 public:
  /// On the current device, or on `device`. Throws NoDeviceError if there is no such GPU.
  Stream() : Stream(Device::current()) {}
  explicit Stream(Device device);

  Stream(Stream&& other) noexcept
      : space_(other.space_), owns_(std::exchange(other.owns_, false)) {}
  Stream& operator=(Stream&& other) noexcept {
    Stream taken(std::move(other));
    std::swap(space_, taken.space_);
    std::swap(owns_, taken.owns_);
    return *this;
  }
  ~Stream();

  /// The space that queues work here. A temporary has none, as it would dangle.
  /// Throws ArgumentError if the stream was moved away.
  [[nodiscard]] Cuda space() const&;
  void space() const&& = delete;

 private:
  Cuda space_;
  bool owns_ = true;
};

}  // namespace weft

#endif
