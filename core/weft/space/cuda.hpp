// The CUDA space. It needs no CUDA header, so any C++ compiler can reach the GPU through it.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstring>

#include <weft/config.hpp>
#include <weft/space/space.hpp>

struct CUstream_st;  // what a cudaStream_t points to

namespace weft {

#if WEFT_HAS_CUDA

/// A GPU, by its CUDA ordinal: `Device{1}`.
class Device {
 public:
  constexpr explicit Device(int ordinal) : ordinal_(ordinal) {}

  /// The number of GPUs that can be used; 0 without a driver.
  [[nodiscard]] static int count() noexcept;
  /// The calling thread's current device. Throws NoDeviceError if there is none.
  [[nodiscard]] static Device current();
  /// Makes this the calling thread's current device, which `Cuda{}`, `Stream` and `pinned_vector`
  /// then use. Throws NoDeviceError if there is no such GPU.
  void make_current() const;

  [[nodiscard]] constexpr int ordinal() const noexcept { return ordinal_; }
  friend bool operator==(Device, Device) = default;

 private:
  int ordinal_;
};

/// Queues work on one stream of one GPU. The constructors throw NoDeviceError if the GPU or its
/// driver is missing. A stream is borrowed, and must outlive the owners made on it.
class Cuda {
 public:
  using memory_type = detail::CudaMemory;
  static constexpr const char* name = "cuda";

  /// The current device's default stream.
  Cuda();
  /// `stream`, on the device that it belongs to.
  explicit Cuda(CUstream_st* stream);
  /// `device`'s default stream, or `stream`. Throws ArgumentError if that is another device's.
  explicit Cuda(Device device, CUstream_st* stream = nullptr);
  /// Write `Cuda{Device{1}}`: a bare 0 would pass for a null stream.
  template <std::integral Integer>
  explicit Cuda(Integer) = delete;

  [[nodiscard]] static bool available() noexcept { return Device::count() > 0; }
  [[nodiscard]] Device device() const noexcept { return device_; }
  [[nodiscard]] CUstream_st* stream() const noexcept { return stream_; }
  /// Waits for this stream alone. Throws CudaError if work on it failed. If that work found a bad
  /// index, or a sparsity pattern that differs from its plan's, throws ArgumentError or
  /// StructureError, once.
  void fence() const;
  /// Makes later work here follow the work queued so far on `first`, by an event. Doesn't wait.
  void order_after(Cuda first) const;
  friend bool operator==(Cuda, Cuda) = default;

 private:
  Device device_;
  CUstream_st* stream_;
};

namespace detail {

template <>
struct Memory<Cuda> {
  /// In stream order, from weft's pool. Neither waits.
  static void* allocate(Cuda space, std::size_t bytes);
  static void deallocate(Cuda space, void* data) noexcept;
  /// Queues a copy between any two of the host and the devices.
  static void copy(Cuda space, const void* from, void* to, std::size_t bytes);
  template <class From, class To>
  static void copy(Cuda space, const void* from, void* to, std::size_t bytes) {
    copy(space, from, to, bytes);
  }

  /// Pinned host memory that a kernel writes directly, which saves copying a reduction's result.
  class PinnedResult {
   public:
    static constexpr std::size_t bytes = 4096;

    explicit PinnedResult(Cuda space);
    PinnedResult(const PinnedResult&) = delete;
    PinnedResult& operator=(const PinnedResult&) = delete;
    ~PinnedResult();

    [[nodiscard]] void* data() const noexcept { return data_; }
    /// Waits for `space`, and reads what its work wrote.
    void collect(Cuda space, void* to, std::size_t count) const {
      space.fence();
      std::memcpy(to, data_, count);
    }

   private:
    struct FreeList;
    FreeList* free_list_;
    void* data_;
  };
};

}  // namespace detail

#else
class [[deprecated("this weft was built without CUDA: test WEFT_HAS_CUDA")]] Cuda;
#endif

}  // namespace weft
