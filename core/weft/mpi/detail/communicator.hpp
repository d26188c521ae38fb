// weft's own duplicate of a communicator, with a deterministic all-reduce that also spreads errors.
#pragma once

#include <mpi.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <list>
#include <mutex>
#include <string_view>
#include <utility>

#include <weft/detail/message.hpp>
#include <weft/mpi/detail/fault.hpp>
#include <weft/mpi/error.hpp>
#include <weft/space/detail/host_scratch.hpp>

namespace weft::detail::mpi {

inline void check(int code, const char* call) {
  if (code == MPI_SUCCESS) return;
  char text[MPI_MAX_ERROR_STRING];
  int length = 0;
  MPI_Error_string(code, text, &length);
  throw MpiError(message(call, ": ", std::string_view(text, static_cast<std::size_t>(length))),
                 code);
}

inline bool is_running() noexcept {
  int begun = 0, ended = 0;
  MPI_Initialized(&begun);
  MPI_Finalized(&ended);
  return begun != 0 && ended == 0;
}

/// The halo messages of a solve. No round of the communicator guards them, so a rank that has
/// failed must still match them. They are posted at most once between two rounds.
class NeighbourMessages {
 public:
  /// Posts the messages with whatever their buffers hold, unless they have been posted since the
  /// communicator's count of rounds reached `rounds`.
  virtual void post_after(std::int64_t rounds) = 0;
  virtual void drain() = 0;

 protected:
  ~NeighbourMessages() = default;
};

/// Every collective step begins with a round, which is one butterfly exchange over all ranks,
/// whether it reduces values or only checks for errors. A rank that has failed can thus answer
/// whichever round the others have reached: it sends empty messages, and by the end of that round
/// all ranks know. It answers again until the others have unwound to its depth of `Nested` scopes.
class Communicator {
  struct Key {};

 public:
  /// Collective. Freeing a duplicate would be collective too, which no destructor can be. So there
  /// is one for each group of processes, and it lasts until `MPI_Finalize`.
  static const Communicator& of(const char* op, MPI_Comm theirs) {
    if (!is_running())
      fail<ArgumentError>(op, ": MPI isn't running. Call this between MPI_Init and MPI_Finalize");
    if (theirs == MPI_COMM_NULL) fail<ArgumentError>(op, ": the communicator is MPI_COMM_NULL");
    int joins_groups = 0;
    check(MPI_Comm_test_inter(theirs, &joins_groups), "MPI_Comm_test_inter");
    if (joins_groups != 0) fail<ArgumentError>(op, ": the communicator is an intercommunicator");

    static std::mutex mutex;
    static std::list<Communicator> known;
    std::unique_lock lock(mutex);
    for (const Communicator& comm : known) {
      int likeness = MPI_UNEQUAL;
      check(MPI_Comm_compare(comm.own_, theirs, &likeness), "MPI_Comm_compare");
      if (likeness == MPI_CONGRUENT || likeness == MPI_IDENT) return comm;
    }
    lock.unlock();
    std::list<Communicator> made;
    made.emplace_back(Key{}, theirs);
    lock.lock();
    known.splice(known.end(), made);
    return known.back();
  }

  Communicator(Key /*of*/, MPI_Comm theirs) {
    check(MPI_Comm_rank(theirs, &rank_), "MPI_Comm_rank");
    check(MPI_Comm_size(theirs, &size_), "MPI_Comm_size");
    check(MPI_Comm_dup(theirs, &own_), "MPI_Comm_dup");
    MPI_Comm_set_errhandler(own_, MPI_ERRORS_RETURN);
  }
  Communicator(const Communicator&) = delete;
  Communicator& operator=(const Communicator&) = delete;
  ~Communicator() = default;

  [[nodiscard]] MPI_Comm get() const noexcept { return own_; }
  [[nodiscard]] int rank() const noexcept { return rank_; }
  [[nodiscard]] int size() const noexcept { return size_; }

  /// A tag for one plan's messages. All ranks ask in the same order.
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

  /// From now on, a round that fails also completes these messages on all ranks. Returns the ones
  /// that were watched before.
  NeighbourMessages* watch(NeighbourMessages* messages) const noexcept {
    return std::exchange(watched_, messages);
  }

  /// Replaces each value by the join of all the ranks', or throws the error of one that has failed.
  template <class T, class Join>
  void all_reduce(T* values, std::int64_t count, const Join& join) const {
    if (!butterfly(values, count, join, true)) raise(share_error(nullptr).fault, nullptr);
  }

  /// Throws the error of the lowest rank that has one, with one type on all of them.
  void agree(const std::exception_ptr& thrown) const {
    const auto keep = [](char own, char /*other*/) { return own; };
    for (char nothing = 0;;) {
      // The neighbours may be waiting for this rank's halo messages, and can't reach the round yet.
      if (thrown && watched_ != nullptr) watched_->post_after(rounds_);
      if (butterfly(&nothing, 1, keep, !thrown)) return;
      const Shared shared = share_error(thrown);
      if (shared.depth == depth_) raise(shared.fault, thrown);
    }
  }

 private:
  static constexpr int most_tags = 32767;  // the greatest tag that every MPI must allow

  /// An all-reduce by recursive doubling, with the lower rank's value always on the left, since the
  /// order of `MPI_Allreduce` may depend on the machine. With P the greatest power of two that
  /// fits, rank P + i first sends its values to rank i. Returns whether no rank has failed.
  template <class T, class Join>
  bool butterfly(T* values, std::int64_t count, const Join& join, bool is_healthy) const {
    const int bytes = static_cast<int>(count * std::int64_t{sizeof(T)});
    const int core = static_cast<int>(std::bit_floor(static_cast<unsigned>(size_)));
    const HostScratch scratch(static_cast<std::size_t>(bytes));
    T* theirs = scratch.as<T>();
    const auto swap = [&](int to, int from) {
      if (is_healthy) return is_healthy = swap_values(values, to, theirs, from, bytes);
      swap_nothing(to, from);
      return false;
    };
    const auto take = [&](int to, int from) {
      if (!swap(to, from)) return;
      for (std::int64_t i = 0; i < count; ++i)
        values[i] = from < rank_ ? join(theirs[i], values[i]) : join(values[i], theirs[i]);
    };

    if (rank_ >= core) {
      if (swap(rank_ - core, rank_ - core)) std::copy_n(theirs, count, values);
    } else {
      const int guest = rank_ + core < size_ ? rank_ + core : MPI_PROC_NULL;
      if (guest != MPI_PROC_NULL) take(MPI_PROC_NULL, guest);
      for (int bit = 1; bit < core; bit *= 2) take(rank_ ^ bit, rank_ ^ bit);
      if (guest != MPI_PROC_NULL) swap(guest, MPI_PROC_NULL);
    }
    ++rounds_;
    return is_healthy;
  }

  /// Returns false if an empty message came, which is the sign of a failure.
  bool swap_values(const void* sent, int to, void* received, int from, int bytes) const {
    MPI_Status status;
    check(MPI_Sendrecv(sent, bytes, MPI_BYTE, to, 0, received, bytes, MPI_BYTE, from, 0, own_,
                       &status),
          "MPI_Sendrecv");
    return from == MPI_PROC_NULL || bytes_in(status) > 0;
  }

  /// Sends an empty message, and drops one of any size.
  void swap_nothing(int to, int from) const {
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Status status;
    check(MPI_Isend(nullptr, 0, MPI_BYTE, to, 0, own_, &request), "MPI_Isend");
    check(MPI_Probe(from, 0, own_, &status), "MPI_Probe");
    const HostScratch dropped(static_cast<std::size_t>(bytes_in(status)) + 1);
    check(MPI_Recv(dropped.as<char>(), bytes_in(status), MPI_BYTE, from, 0, own_, &status),
          "MPI_Recv");
    check(MPI_Wait(&request, MPI_STATUS_IGNORE), "MPI_Wait");
  }

  static int bytes_in(const MPI_Status& status) {
    int bytes = 0;
    check(MPI_Get_count(&status, MPI_BYTE, &bytes), "MPI_Get_count");
    return bytes;
  }

  struct Shared {
    Fault fault;
    int depth;  // the greatest of any rank
  };

  /// Broadcasts the lowest rank's error after a round that failed. A new error takes precedence
  /// over one that has been shared before.
  Shared share_error(const std::exception_ptr& thrown) const {
    if (watched_ != nullptr) {
      watched_->post_after(rounds_ - 1);
      watched_->drain();
    }
    const bool is_old = thrown && thrown == latest_error_;
    const int turn = !thrown ? 2 * size_ : is_old ? size_ + rank_ : rank_;
    std::array least{turn, -depth_};
    check(MPI_Allreduce(MPI_IN_PLACE, least.data(), 2, MPI_INT, MPI_MIN, own_), "MPI_Allreduce");
    Fault fault = least[0] == turn ? Fault::of(thrown) : Fault{};
    fault.rank = is_old ? Fault::named : rank_;
    check(MPI_Bcast(&fault, sizeof(fault), MPI_BYTE, least[0] % size_, own_), "MPI_Bcast");
    return {fault, -least[1]};
  }

  /// Throws the fault, in which this rank's own exception is nested.
  [[noreturn]] void raise(const Fault& fault, const std::exception_ptr& thrown) const {
    try {
      if (!thrown) fault.raise();
      try {
        std::rethrow_exception(thrown);
      } catch (...) {
        if (fault.rank == Fault::named && thrown == latest_error_) throw;
        fault.raise();
      }
    } catch (...) {
      latest_error_ = std::current_exception();
      throw;
    }
  }

  MPI_Comm own_ = MPI_COMM_NULL;
  int rank_ = 0;
  int size_ = 1;
  mutable int tag_ = 0;
  mutable std::int64_t rounds_ = 0;
  mutable int depth_ = 0;
  mutable NeighbourMessages* watched_ = nullptr;
  mutable std::exception_ptr latest_error_;
};

}  // namespace weft::detail::mpi
