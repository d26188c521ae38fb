#include "entries.hpp"

#include <atomic>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <optional>

#include "line_parser.hpp"
#include "parallel.hpp"
#include "sequence.hpp"

namespace weft::detail::io {
namespace {

// Long enough to be worth two locks, and short enough that the text and its entries stay in cache.
constexpr std::size_t block_bytes = std::size_t{1} << 18;

/// Each thread reads a block, parses it, and delivers its entries when those before are delivered.
/// So reading and delivering, which go one at a time, hide behind the other threads' parsing.
class Pipeline {
 public:
  Pipeline(Input& input, Precision precision, FunctionRef<void(std::span<const Entry>)> take)
      : input_(input), parser_(input.layout, precision), sequence_(input), take_(take) {}

  void run() {
    // The first block is what came with the header. A file of two isn't worth waking the threads.
    Hand own{.reports = true};
    if (step(own) && step(own) && step(own)) {
      for_ranges(thread_count(), 1, [&](std::int64_t thread, std::int64_t /*end*/) {
        Hand other;
        while (step(thread == 0 ? own : other)) {
        }
      });
    }
    if (error_) std::rethrow_exception(error_);
    if (reported_ != sequence_.count()) report_progress();
    sequence_.finish();
  }

 private:
  /// What one thread holds.
  struct Hand {
    bool reports = false;  // since it is the caller's thread
    Block block = {};
    Parsed parsed = {};
  };

  /// False when there is no more to do.
  bool step(Hand& hand) noexcept {
    const std::optional<std::int64_t> place = read(hand.block);
    if (!place) return false;
    try {
      if (!hand.block.fault) parser_.parse(hand.block.lines, hand.parsed);
    } catch (...) {
      hand.block.fault = std::current_exception();
    }
    in_turn(*place, [&] { deliver(hand); });
    return true;
  }

  /// Returns the block's place in the file.
  std::optional<std::int64_t> read(Block& block) {
    const std::scoped_lock lock(reading_);
    if (has_failed_ || !input_.lines.take(block, block_bytes)) return {};
    return blocks_read_++;
  }

  /// Waits for the blocks before, and then runs `work`, unless one of them failed.
  template <class Work>
  void in_turn(std::int64_t place, const Work& work) {
    std::unique_lock lock(delivering_);
    turn_.wait(lock, [&] { return blocks_delivered_ == place; });
    try {
      if (!error_) work();
    } catch (...) {
      error_ = std::current_exception();
      has_failed_ = true;
    }
    ++blocks_delivered_;
    lock.unlock();
    turn_.notify_all();
  }

  void deliver(Hand& hand) {
    Lines& lines = input_.lines;
    Parsed& parsed = hand.parsed;
    lines.check(hand.block);
    sequence_.follow(parsed.entries);
    if (!parsed.fault.empty()) lines.fail(lines.line() + parsed.lines, parsed.fault);
    take_(parsed.entries);
    lines.count(hand.block.lines.size(), parsed.lines, std::ssize(parsed.entries));
    if (hand.reports) report_progress();
  }

  void report_progress() {
    reported_ = sequence_.count();
    if (const auto& progress = input_.lines.options().progress) {
      progress(reported_, input_.layout.entries);
    }
  }

  Input& input_;
  const LineParser parser_;
  std::atomic<bool> has_failed_ = false;

  std::mutex reading_;
  std::int64_t blocks_read_ = 0;

  std::mutex delivering_;  // guards the rest
  std::condition_variable turn_;
  std::int64_t blocks_delivered_ = 0;
  std::exception_ptr error_;
  Sequence sequence_;
  FunctionRef<void(std::span<const Entry>)> take_;
  std::int64_t reported_ = 0;
};

}  // namespace

void read_entries(Input& input, Precision precision,
                  FunctionRef<void(std::span<const Entry>)> take) {
  Pipeline(input, precision, take).run();
}

}  // namespace weft::detail::io
