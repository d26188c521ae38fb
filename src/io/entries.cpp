// The reader's pipeline, which reads, parses and delivers blocks of lines on several threads.
#include "entries.hpp"

#include <algorithm>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

#include "line_parser.hpp"
#include "parallel.hpp"
#include "sequence.hpp"

namespace weft::detail::io {
namespace {

// Long enough to be worth three locks, and short enough for its text and entries to stay in cache.
constexpr std::size_t block_bytes = std::size_t{1} << 18;

/// No more threads than blocks, which hold some 2^14 entries each. A bare column states no length.
int threads_for(const Layout& layout) {
  if (layout.format == Header::Format::plain) return thread_count();
  return static_cast<int>(std::min<std::int64_t>(thread_count(), (layout.entries >> 14) + 1));
}

/// A block is read, parsed, and delivered. Reading and delivering go one at a time and in the
/// file's order, and hide behind the parsing. A thread takes whichever step is free, and never
/// waits for a turn: in a virtual machine, waking it can take longer than several blocks do.
class Pipeline {
 public:
  Pipeline(Input& input, Precision precision, DiagonalCheck& diagonal,
           FunctionRef<void(std::span<const Entry>)> take, Taker taker)
      : input_(input),
        parser_(input.layout, precision),
        sequence_(input, diagonal),
        take_(take),
        taker_(taker) {}

  void run() {
    // A small file isn't worth starting threads.
    work_until([&] { return delivered_ == 4; });
    if (!is_done()) {
      read_ahead_ = threads_;
      for_ranges(threads_, 1, [&](std::int64_t /*begin*/, std::int64_t /*end*/) {
        work_until([] { return false; });
      });
    }
    if (error_) std::rethrow_exception(error_);
    if (reported_ != entries_) report(entries_);
    sequence_.finish();
  }

 private:
  using Lock = std::unique_lock<std::mutex>;

  struct Slot {
    Block block;
    Parsed parsed;
    bool is_parsed = false;
  };

  template <class Stop>
  void work_until(const Stop& stop) {
    const bool reports = std::this_thread::get_id() == caller_;
    Lock lock(mutex_);
    while (!is_done() && !stop()) {
      if (reports && reported_ != entries_) {
        unlocked(lock, [&, entries = entries_] { report(entries); });
      } else if ((reports || taker_ == Taker::any_thread) && !is_delivering_ &&
                 slot(delivered_).is_parsed) {
        deliver(lock);
      } else if (can_read()) {
        read(lock);
      } else if (claimed_ < read_) {
        parse(lock);
      } else {
        changed_.wait(lock);
      }
    }
  }

  [[nodiscard]] bool is_done() const { return error_ || (has_ended_ && delivered_ == read_); }

  [[nodiscard]] bool can_read() const {
    return !is_reading_ && !has_ended_ && read_ - claimed_ < read_ahead_ &&
           read_ - delivered_ < std::ssize(slots_);
  }

  Slot& slot(std::int64_t place) { return slots_[static_cast<std::size_t>(place) % slots_.size()]; }

  void read(Lock& lock) {
    Block& block = slot(read_).block;
    bool is_there = false;
    is_reading_ = true;
    unlocked(lock, [&] { is_there = input_.lines.take(block, block_bytes); });
    is_reading_ = false;
    has_ended_ = !is_there;
    if (is_there) ++read_;
  }

  void parse(Lock& lock) {
    Slot& own = slot(claimed_++);
    unlocked(lock, [&] { parser_.parse(own.block.lines, own.parsed); });
    own.is_parsed = true;
  }

  /// A fault in the file is thrown here, so the first is the one that is reported.
  void deliver(Lock& lock) {
    Slot& oldest = slot(delivered_);
    is_delivering_ = true;
    unlocked(lock, [&lines = input_.lines, &block = oldest.block, &parsed = oldest.parsed, this] {
      lines.check(block);
      sequence_.follow(parsed);
      if (!parsed.fault.empty()) lines.fail(lines.line() + parsed.lines, parsed.fault);
      take_(parsed.entries);
      lines.count(block.lines.size(), parsed.lines, std::ssize(parsed.entries));
    });
    is_delivering_ = false;
    oldest.is_parsed = false;
    entries_ = sequence_.count();
    ++delivered_;
  }

  void report(std::int64_t entries) {
    reported_ = entries;
    if (const auto& progress = input_.lines.options().progress) {
      progress(entries, input_.layout.entries);
    }
  }

  /// Runs `work` without the lock, and an exception from it ends the pipeline. Threads that sleep
  /// wake once the caller next releases the lock.
  template <class Work>
  void unlocked(Lock& lock, const Work& work) {
    std::exception_ptr thrown;
    lock.unlock();
    try {
      work();
    } catch (...) {
      thrown = std::current_exception();
    }
    lock.lock();
    if (!error_) error_ = thrown;
    changed_.notify_all();
  }

  Input& input_;
  const LineParser parser_;
  Sequence sequence_;
  FunctionRef<void(std::span<const Entry>)> take_;
  const Taker taker_;
  const int threads_ = threads_for(input_.layout);
  const std::thread::id caller_ = std::this_thread::get_id();
  std::int64_t reported_ = 0;
  // The spare slots let parsing go on while a delivery waits for fresh pages.
  std::vector<Slot> slots_ = std::vector<Slot>(static_cast<std::size_t>(2 * threads_ + 8));

  std::mutex mutex_;  // guards the rest, and `is_parsed`
  std::condition_variable changed_;
  std::int64_t read_ahead_ = 1;
  std::int64_t read_ = 0;  // these three count blocks
  std::int64_t claimed_ = 0;
  std::int64_t delivered_ = 0;
  std::int64_t entries_ = 0;
  bool is_reading_ = false;
  bool is_delivering_ = false;
  bool has_ended_ = false;
  std::exception_ptr error_;
};

}  // namespace

void read_entries(Input& input, Precision precision, DiagonalCheck& diagonal,
                  FunctionRef<void(std::span<const Entry>)> take, Taker taker) {
  Pipeline(input, precision, diagonal, take, taker).run();
}

}  // namespace weft::detail::io
