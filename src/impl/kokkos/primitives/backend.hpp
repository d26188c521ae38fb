// What impl/portable needs of a Kokkos execution space: its memory, and its parallel loop.
#pragma once

#include <Kokkos_Core.hpp>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <weft/impl/kokkos/runtime/heap.hpp>
#include <weft/impl/portable/primitives/backend.hpp>
#include <weft/space/detail/kokkos_errors.hpp>
#include <weft/space/kokkos.hpp>

namespace weft::detail {

template <class Exec>
struct Memory<KokkosSpace<Exec>> {
  using Space = KokkosSpace<Exec>;
  using Heap = kokkos::Heap<typename Exec::memory_space>;

  static void* allocate(Space /*space*/, std::size_t bytes) {
    check_kokkos_runs("KokkosSpace");
    return Heap::get().allocate(bytes);
  }

  /// Kokkos has no free in stream order, so this waits. After `finalize` it can do nothing.
  static void deallocate(Space space, void* data) noexcept {
    try {
      space.instance().fence();  // which leaves a deferred error for a call that can throw
      Heap::get().free(data);
    } catch (...) {  // NOLINT(bugprone-empty-catch): a destructor has nobody to tell
    }
  }

  /// Queues a copy. Each of `From` and `To` is this space, or a host space.
  template <class From, class To>
  static void copy(Space space, const void* from, void* to, std::size_t bytes) {
    Kokkos::deep_copy(space.instance(), Bytes<char, To>(static_cast<char*>(to), bytes),
                      Bytes<const char, From>(static_cast<const char*>(from), bytes));
  }

  /// Memory for the work that is queued while it lives.
  class Scratch {
   public:
    Scratch(Space space, std::size_t bytes) {
      if (bytes > 0)
        block_ =
            Heap::get().borrow(Kokkos::Tools::Experimental::device_id(space.instance()), bytes);
    }
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;
    ~Scratch() {
      if (block_.data != nullptr) Heap::get().give_back(block_);
    }

    [[nodiscard]] void* data() const noexcept { return block_.data; }

   private:
    typename Heap::Block block_{};
  };

  struct PinnedResult : Scratch {
    static constexpr std::size_t bytes = 4096;

    explicit PinnedResult(Space space) : Scratch(space, bytes) {}
    void collect(Space space, void* to, std::size_t count) const {
      copy<Space, Serial>(space, this->data(), to, count);
      space.fence();
    }
  };

 private:
  template <class Byte, class Side>
  using Bytes = Kokkos::View<
      Byte*, std::conditional_t<HostSpace<Side>, Kokkos::HostSpace, typename Exec::memory_space>,
      Kokkos::MemoryTraits<Kokkos::Unmanaged>>;
};

template <class Exec>
class ErrorWatch<KokkosSpace<Exec>> {
 public:
  ErrorWatch(const char* op, KokkosSpace<Exec> space)
      : record_(&kokkos::ErrorRecord<Exec>::of(space.instance())),
        sink_{op, record_->on_device(space.instance())} {}
  ErrorWatch(const ErrorWatch&) = delete;
  ErrorWatch& operator=(const ErrorWatch&) = delete;
  ~ErrorWatch() { record_->expect_report(); }

  [[nodiscard]] ErrorSink sink() const { return sink_; }

 private:
  kokkos::ErrorRecord<Exec>* record_;
  ErrorSink sink_;
};

template <class Exec>
struct ParallelFor<KokkosSpace<Exec>> {
  template <class Body>
  static void run(const char* name, KokkosSpace<Exec> space, std::int64_t n, const Body& body) {
    using Policy = Kokkos::RangePolicy<Exec, Kokkos::IndexType<std::int64_t>>;
    Kokkos::parallel_for(name, Policy(space.instance(), 0, n), body);
  }
};

}  // namespace weft::detail
