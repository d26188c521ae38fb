// A group of ranks, with a deterministic all-reduce that also spreads errors. weft/mpi.hpp supplies
// its messages, so the library itself needs no MPI.
#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <memory>
#include <span>
#include <vector>

#include <weft/detail/function_ref.hpp>
#include <weft/distributed/detail/fault.hpp>

namespace weft::detail::distributed {

/// A run of a buffer's elements, for one other rank.
struct Message {
  int rank;
  std::int64_t first;
  std::int64_t count;
};

/// Nonblocking sends and receives. The destructor waits for them, so that their buffers can be
/// freed.
class Requests {
 public:
  virtual ~Requests() = default;
  virtual void post(int tag, std::int64_t element_bytes, std::span<const Message> sends,
                    const void* sent, std::span<const Message> receives, void* received) = 0;
  virtual void wait() = 0;
};

/// The messages of a halo exchange.
class NeighbourMessages {
 public:
  /// Posts them, with whatever their buffers hold.
  virtual void send() = 0;
  virtual void drain() = 0;

 protected:
  ~NeighbourMessages() = default;

 private:
  friend class Communicator;
  std::int64_t posted_after_ = -1;  // that many rounds
};

/// The halo exchanges of some work that always makes the same ones, such as a multigrid cycle.
class ExchangeSequence {
  friend class Communicator;
  std::vector<NeighbourMessages*> steps_;
  std::size_t posted_ = 0;
  bool is_recorded_ = false;
};

/// A value of varying size, in a buffer that has room for any.
struct Joinable {
  std::int64_t room;
  FunctionRef<std::int64_t(const std::byte*)> bytes_of;
  /// Joins to `lower` the value of the ranks that follow its own.
  FunctionRef<void(std::byte* lower, const std::byte* upper)> append;
};

/// Every collective step begins with a round, which is one butterfly exchange over all ranks,
/// whether it reduces values or only checks for errors. A rank that has failed can thus answer
/// whichever round the others have reached: it sends empty messages, and by the end of that round
/// all ranks know. It answers again until the others have unwound to its depth of `Nested` scopes.
///
/// A halo exchange needs no round if a rank that has failed can tell that its neighbours wait for
/// it. That holds for one that is watched, and for those of a sequence.
class Communicator {
 public:
  Communicator(const Communicator&) = delete;
  Communicator& operator=(const Communicator&) = delete;
  virtual ~Communicator() = default;

  [[nodiscard]] int rank() const noexcept { return rank_; }
  [[nodiscard]] int size() const noexcept { return size_; }

  /// A tag for one plan's messages. All ranks ask in the same order, just after a round.
  int next_tag() const noexcept { return tag_ = tag_ % most_tags + 1; }

  /// The count of rounds so far, which is the same on all ranks.
  [[nodiscard]] std::int64_t rounds() const noexcept { return rounds_; }

  /// A scope for work that may make rounds of its own, and whose errors `agree` shares afterwards.
  class Nested {
   public:
    explicit Nested(const Communicator& comm) : depth_(++comm.depth_) {}
    Nested(const Nested&) = delete;
    Nested& operator=(const Nested&) = delete;
    ~Nested() { --depth_; }

   private:
    int& depth_;
  };

  /// A scope in which a round that fails also completes some messages on all ranks.
  class Watch {
   public:
    explicit Watch(const Communicator& comm) : watched_(comm.watched_), before_(watched_) {}
    Watch(const Watch&) = delete;
    Watch& operator=(const Watch&) = delete;
    ~Watch() { watched_ = before_; }

    /// All ranks call it just after a round.
    void start(NeighbourMessages* messages) const noexcept { watched_ = messages; }

   private:
    NeighbourMessages*& watched_;
    NeighbourMessages* before_;
  };

  /// A round. Replaces `value` by the join of all the ranks', or throws the error of one that has
  /// failed.
  void all_reduce(std::byte* value, const Joinable& kind) const;

  /// The same for each of `count` values.
  template <class T, class Join>
  void all_reduce(T* values, std::int64_t count, const Join& join) const {
    const std::int64_t bytes = count * std::int64_t{sizeof(T)};
    const auto bytes_of = [=](const std::byte* /*value*/) { return bytes; };
    const auto append = [&](std::byte* lower, const std::byte* upper) {
      T* left = reinterpret_cast<T*>(lower);
      for (std::int64_t i = 0; i < count; ++i)
        left[i] = join(left[i], reinterpret_cast<const T*>(upper)[i]);
    };
    if (count > 0) all_reduce(reinterpret_cast<std::byte*>(values), {bytes, bytes_of, append});
  }

  /// A round. Throws the error of the lowest rank that has one, with one type on all of them.
  void agree(const std::exception_ptr& thrown) const;

  /// Posts the messages, after a round if they need one.
  void post(NeighbourMessages& messages) const;
  /// Posts them where nothing can have failed since the last round.
  void post_at_once(NeighbourMessages& messages) const;

  /// Runs `work`, which makes no round, just after one. The first run records its exchanges, with a
  /// round for each. A rank on which a later run throws still makes the rest.
  void run(ExchangeSequence& sequence, FunctionRef<void()> work) const;

  // All ranks make these two just after a round.

  /// `all` gets a number from each rank.
  virtual void all_gather(std::int64_t own, std::int64_t* all) const = 0;
  virtual void all_to_all(const std::int64_t* to, std::int64_t* from) const = 0;

  [[nodiscard]] virtual std::unique_ptr<Requests> requests(std::size_t most) const = 0;
  [[nodiscard]] virtual bool takes_device_buffers(bool of_cuda) const = 0;

 protected:
  static constexpr int nobody = -1;

  Communicator(int rank, int size) : rank_(rank), size_(size) {}

  /// Returns how many bytes came.
  virtual std::int64_t swap(std::span<const std::byte> sent, int to, std::span<std::byte> received,
                            int from) const = 0;
  /// Sends an empty message, and drops one of any size.
  virtual void swap_nothing(int to, int from) const = 0;
  virtual void find_least(std::span<int> numbers) const = 0;
  virtual void broadcast(Fault& fault, int root) const = 0;

 private:
  static constexpr int most_tags = 32767;  // the greatest tag that every MPI must allow

  struct Shared {
    Fault fault;
    int depth;  // the greatest of any rank
  };

  bool butterfly(std::byte* value, const Joinable& kind, bool is_healthy) const;
  void post_watched_after(std::int64_t rounds) const;
  Shared share_error(const std::exception_ptr& thrown) const;
  [[noreturn]] void raise(const Fault& fault, const std::exception_ptr& thrown) const;

  int rank_;
  int size_;
  mutable int tag_ = 0;
  mutable std::int64_t rounds_ = 0;
  mutable int depth_ = 0;
  mutable NeighbourMessages* watched_ = nullptr;
  mutable ExchangeSequence* sequence_ = nullptr;
  mutable std::exception_ptr latest_error_;
};

}  // namespace weft::detail::distributed
