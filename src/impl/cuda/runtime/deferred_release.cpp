// Deferred release: a thread polls events, and destroys the objects that were waiting for them. A
// stream callback would stall its stream and forbid CUDA calls, and blocking on one event would
// delay the releases of every other stream.
#include <weft/impl/cuda/runtime/deferred_release.hpp>

#include <cuda_runtime_api.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <cstdlib>
#include <iterator>
#include <list>
#include <memory>
#include <mutex>
#include <thread>
#include <tuple>
#include <utility>
#include <vector>

#include <weft/detail/message.hpp>
#include <weft/error.hpp>
#include <weft/impl/cuda/runtime/driver.hpp>
#include <weft/impl/cuda/runtime/handles.hpp>
#include <weft/impl/cuda/runtime/operation.hpp>
#include <weft/space/check.hpp>
#include <weft/space/release.hpp>

namespace weft::detail {
namespace gpu {
namespace {

// The longest that a release is delayed. Polling faster would compete with launches for the
// driver's locks.
constexpr std::chrono::microseconds poll_interval{500};

struct Entry {
  Cuda space;
  OwnedEvent done;  // if null, it waits for the entries before it instead
  std::shared_ptr<void> objects;
  Context context = Context::current();
};
using Entries = std::list<Entry>;

thread_local const Entry* being_released = nullptr;

class ReleaseThread {
 public:
  static ReleaseThread& instance() {
    static auto& thread = never_destroyed<ReleaseThread>();
    return thread;
  }

  /// CUDA must have started, so that our exit handler runs before its own.
  void start() {
    std::call_once(started_, [&] {
      process_ = getpid();
      thread_ = std::thread([this] { run(); });
      std::atexit([] { instance().stop(); });
    });
  }

  void add(Entries& entries) noexcept {
    const std::lock_guard lock(mutex_);
    if (pending_.empty()) wake_.notify_one();
    pending_.splice(pending_.end(), entries);
  }

  [[nodiscard]] bool is_idle() {
    if (!has_thread()) return true;
    const std::lock_guard lock(mutex_);
    return pending_.empty();
  }

 private:
  /// False in a forked child, which lacks the thread and may find the mutex locked for ever.
  [[nodiscard]] bool has_thread() const { return getpid() == process_; }

  void run() {
    std::unique_lock lock(mutex_);
    for (bool last = false; !last;) {
      wake_.wait(lock, [&] { return stopping_ || !pending_.empty(); });
      last = stopping_;
      release_due(lock);
      if (!pending_.empty()) wake_.wait_for(lock, poll_interval, [&] { return stopping_; });
    }
  }

  /// Destructors run unlocked, since they may release more. Only this thread removes entries.
  void release_due(std::unique_lock<std::mutex>& lock) {
    std::vector<Cuda> busy;
    auto entry = pending_.begin();
    for (std::size_t left = pending_.size(); left > 0; --left) {
      const bool is_oldest = entry == pending_.begin();
      lock.unlock();
      const bool is_lost = !entry->context.is_alive();
      const bool due = is_lost || (entry->done ? is_event_done(*entry, busy) : is_oldest);
      if (due) is_lost ? abandon(*entry) : release(*entry);
      lock.lock();
      entry = due ? pending_.erase(entry) : std::next(entry);
    }
  }

  /// Whether the entry's event has completed, or its work has failed. A stream that is found `busy`
  /// isn't queried again in this pass.
  static bool is_event_done(const Entry& entry, std::vector<Cuda>& busy) {
    if (std::ranges::find(busy, entry.space) != busy.end()) return false;
    enter(entry.space.device());
    if (cudaEventQuery(entry.done.get()) != cudaErrorNotReady) return true;
    busy.push_back(entry.space);
    return false;
  }

  static void release(Entry& entry) {
    enter(entry.space.device());
    being_released = &entry;
    entry.objects.reset();
    being_released = nullptr;
    entry.done.reset();
  }

  /// After `cudaDeviceReset` the event dangles, and so may anything in the objects.
  static void abandon(Entry& entry) {
    std::ignore = entry.done.release();
    never_destroyed<std::shared_ptr<void>>() = std::move(entry.objects);
  }

  /// The relaxed mode keeps our calls from spoiling a capture on another thread.
  static void enter(Device device) {
    cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
    cudaSetDevice(device.ordinal());
    cudaThreadExchangeStreamCaptureMode(&mode);
  }

  /// Ends the thread after one last pass. Exit doesn't wait for the device, so objects that are
  /// still in use are leaked.
  void stop() {
    if (!has_thread() || std::this_thread::get_id() == thread_.get_id()) return;
    {
      const std::lock_guard lock(mutex_);
      stopping_ = true;
    }
    wake_.notify_one();
    thread_.join();
  }

  std::mutex mutex_;
  std::condition_variable wake_;
  Entries pending_;
  bool stopping_ = false;
  std::once_flag started_;
  std::thread thread_;
  std::atomic<pid_t> process_ = 0;
};

}  // namespace

bool is_releasing_after(Cuda space) noexcept {
  return being_released != nullptr && being_released->space == space;
}

void retire_stream(Cuda space) noexcept {
  try {
    OwnedStream owned(space.stream());
    if (ReleaseThread::instance().is_idle()) return;
    const DeviceScope scope(space.device());
    Entries entry;
    entry.push_back({space, nullptr, std::move(owned)});
    ReleaseThread::instance().add(entry);
  } catch (...) {  // NOLINT(bugprone-empty-catch): with no memory left, it is destroyed at once
  }
}

void release_with_graph(Cuda space, cudaGraph_t graph, std::shared_ptr<void> objects) {
  ReleaseThread::instance().start();
  auto entry = std::make_unique<Entries>();
  entry->push_back({space, nullptr, std::move(objects)});
  const cudaHostFn_t hand_over = [](void* tied) {
    ReleaseThread::instance().add(*std::unique_ptr<Entries>(static_cast<Entries*>(tied)));
  };
  const char* op = "tying memory to a graph";
  cudaUserObject_t tie = nullptr;
  check_cuda(cudaUserObjectCreate(&tie, entry.get(), hand_over, 1, cudaUserObjectNoDestructorSync),
             op);
  std::ignore = entry.release();
  check_cuda(cudaGraphRetainUserObject(graph, tie, 1, cudaGraphUserObjectMove), op);
}

}  // namespace gpu

void keep_until_done(Cuda space, TakeObjects take) {
  const gpu::Operation op("release_after", space);
  if (gpu::is_capturing(space)) {
    fail<ArgumentError>(op.name(), ": the stream is capturing a graph, whose work has no last ",
                        "run; keep the objects for as long as the graph");
  }
  gpu::Entries entry;
  entry.push_back({space, gpu::make_event(), nullptr});
  check_cuda(cudaEventRecord(entry.front().done.get(), op.stream()), op.name());
  gpu::ReleaseThread::instance().start();
  entry.front().objects = take();
  gpu::ReleaseThread::instance().add(entry);
}

}  // namespace weft::detail
