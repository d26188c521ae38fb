// Deferred errors on CUDA. Each stream's record is in pinned memory, so a fence reads it without a
// copy, and good input costs the device nothing.
#include <weft/impl/cuda/runtime/deferred_error.hpp>

#include <cuda_runtime_api.h>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <list>
#include <map>
#include <mutex>
#include <new>
#include <utility>

#include <weft/impl/cuda/runtime/operation.hpp>
#include <weft/impl/cuda/runtime/per_device.hpp>
#include <weft/impl/cuda/runtime/scratch.hpp>
#include <weft/space/check.hpp>
#include <weft/space/detail/deferred_error.hpp>

namespace weft::detail {
namespace {

unsigned long long id_of(Cuda space) {
  unsigned long long id = 0;
  check_cuda(cudaStreamGetId(gpu::stream_of(space), &id), "cudaStreamGetId");
  return id;
}

bool is_complete(DeferredError* error) {
  return error != nullptr && std::atomic_ref(error->complete).load(std::memory_order_acquire) != 0;
}

[[noreturn]] void throw_and_clear(DeferredError& error) {
  const DeferredError found = error;
  error.complete = 0;
  std::atomic_ref(error.claimed).store(0, std::memory_order_release);
  fail_input(found.op, found.input);
}

class Records {
 public:
  explicit Records(Device /*device*/) {}

  DeferredError* for_work_on(Cuda space) {
    const std::lock_guard lock(mutex_);
    if (gpu::is_capturing(space))
      return of_graphs_ = of_graphs_ != nullptr ? of_graphs_ : make(space);
    Record& record = of_streams_[key_of(space)];
    if (record.error == nullptr) record.error = make(space);
    if (const auto id = id_of(space); std::exchange(record.stream_id, id) != id) *record.error = {};
    return record.error;
  }

  void check(Cuda space) {
    const std::lock_guard lock(mutex_);
    if (const auto found = of_streams_.find(key_of(space)); found != of_streams_.end()) {
      const Record& record = found->second;
      if (is_complete(record.error) && record.stream_id == id_of(space))
        throw_and_clear(*record.error);
    }
    if (is_complete(of_graphs_)) throw_and_clear(*of_graphs_);
  }

 private:
  using Page = Memory<Cuda>::PinnedResult;
  /// CUDA reuses a stream's handle once its work has ended. The new stream inherits the record.
  using Key = std::pair<cudaStream_t, std::uint64_t>;
  struct Record {
    DeferredError* error = nullptr;
    unsigned long long stream_id = 0;
  };

  static Key key_of(Cuda space) { return {gpu::stream_of(space), gpu::thread_of(space)}; }

  DeferredError* make(Cuda space) {
    constexpr std::size_t per_page = Page::bytes / sizeof(DeferredError);
    if (made_ % per_page == 0) pages_.emplace_back(space);
    return new (static_cast<DeferredError*>(pages_.back().data()) + made_++ % per_page)
        DeferredError{};
  }

  std::mutex mutex_;
  std::map<Key, Record> of_streams_;
  DeferredError* of_graphs_ = nullptr;  // a graph may run on any stream, so every fence looks here
  std::list<Page> pages_;
  std::size_t made_ = 0;
};

}  // namespace

ErrorWatch<Cuda>::ErrorWatch(const char* op, Cuda space) {
  const gpu::DeviceScope scope(space.device());
  const Cuda runs_on = gpu::ScratchLoan::owner_for(space);  // for a solver's graph
  sink_ = {op, gpu::per_context<Records>(space.device()).for_work_on(runs_on)};
}

void gpu::throw_deferred_error(Cuda space) { per_context<Records>(space.device()).check(space); }

}  // namespace weft::detail
