// weft's own duplicate of a communicator, and the sums that cross it.
#pragma once

#include <mpi.h>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include <weft/detail/message.hpp>
#include <weft/impl/serial/scratch.hpp>
#include <weft/mpi/error.hpp>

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

class Communicator {
 public:
  Communicator(const char* op, MPI_Comm theirs) {
    if (!is_running())
      fail<ArgumentError>(op, ": MPI isn't running. Call this between MPI_Init and MPI_Finalize");
    if (theirs == MPI_COMM_NULL) fail<ArgumentError>(op, ": the communicator is MPI_COMM_NULL");
    int joins_groups = 0;
    check(MPI_Comm_test_inter(theirs, &joins_groups), "MPI_Comm_test_inter");
    if (joins_groups != 0) fail<ArgumentError>(op, ": the communicator is an intercommunicator");
    check(MPI_Comm_rank(theirs, &rank_), "MPI_Comm_rank");
    check(MPI_Comm_size(theirs, &size_), "MPI_Comm_size");
    check(MPI_Comm_dup(theirs, &own_), "MPI_Comm_dup");
    MPI_Comm_set_errhandler(own_, MPI_ERRORS_RETURN);
  }
  Communicator(const Communicator&) = delete;
  Communicator& operator=(const Communicator&) = delete;
  ~Communicator() {
    if (is_running()) MPI_Comm_free(&own_);
  }

  [[nodiscard]] MPI_Comm get() const noexcept { return own_; }
  [[nodiscard]] int rank() const noexcept { return rank_; }
  [[nodiscard]] int size() const noexcept { return size_; }

  /// A tag for one plan's messages. All ranks ask in the same order.
  int next_tag() const noexcept { return tag_ = tag_ % most_tags + 1; }

  /// Replaces each value by the join of all the ranks'. `MPI_Allreduce` may choose its order by the
  /// machine, so this is a butterfly of its own, with the lower rank's value always on the left.
  /// The ranks past a power of two first join those that are that far below them.
  template <class T, class Join>
  void all_reduce(T* values, std::int64_t count, const Join& join) const {
    const int bytes = static_cast<int>(count * std::int64_t{sizeof(T)});
    const int core = static_cast<int>(std::bit_floor(static_cast<unsigned>(size_)));
    const auto swap = [&](const T* sent, int to, T* received, int from) {
      check(MPI_Sendrecv(sent, bytes, MPI_BYTE, to, 0, received, bytes, MPI_BYTE, from, 0, own_,
                         MPI_STATUS_IGNORE),
            "MPI_Sendrecv");
    };
    const HostScratch scratch(static_cast<std::size_t>(bytes));
    T* theirs = scratch.as<T>();
    const auto take = [&](int to, int from) {
      swap(values, to, theirs, from);
      for (std::int64_t i = 0; i < count; ++i)
        values[i] = from < rank_ ? join(theirs[i], values[i]) : join(values[i], theirs[i]);
    };

    if (rank_ >= core) {
      swap(values, rank_ - core, theirs, rank_ - core);
      std::copy_n(theirs, count, values);
      return;
    }
    const int guest = rank_ + core < size_ ? rank_ + core : MPI_PROC_NULL;
    if (guest != MPI_PROC_NULL) take(MPI_PROC_NULL, guest);
    for (int bit = 1; bit < core; bit *= 2) take(rank_ ^ bit, rank_ ^ bit);
    if (guest != MPI_PROC_NULL) swap(values, guest, theirs, MPI_PROC_NULL);
  }

 private:
  static constexpr int most_tags = 32767;  // that every MPI has

  MPI_Comm own_ = MPI_COMM_NULL;
  int rank_ = 0;
  int size_ = 1;
  mutable int tag_ = 0;
};

}  // namespace weft::detail::mpi
