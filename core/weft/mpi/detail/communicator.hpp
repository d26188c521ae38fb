// weft's own duplicate of an MPI communicator, which carries the messages of the distributed
// module.
#pragma once

#include <mpi.h>

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <list>
#include <memory>
#include <mutex>
#include <span>
#include <string_view>
#include <vector>

#include <weft/detail/checks.hpp>
#include <weft/detail/message.hpp>
#include <weft/distributed/detail/communicator.hpp>
#include <weft/mpi/error.hpp>
#include <weft/space/detail/host_scratch.hpp>

#if defined(OPEN_MPI) && __has_include(<mpi-ext.h>)
#include <mpi-ext.h>
#endif

namespace weft::detail::mpi {

using namespace distributed;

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

class MpiRequests final : public Requests {
 public:
  MpiRequests(MPI_Comm comm, std::size_t most) : comm_(comm) { requests_.reserve(most); }
  MpiRequests(const MpiRequests&) = delete;
  MpiRequests& operator=(const MpiRequests&) = delete;
  ~MpiRequests() override {
    if (!requests_.empty() && is_running()) wait_for_all();
  }

  void post(int tag, std::int64_t element_bytes, std::span<const Message> sends, const void* sent,
            std::span<const Message> receives, void* received) override {
    for (const Message& m : receives) {
      check(MPI_Irecv(static_cast<std::byte*>(received) + m.first * element_bytes,
                      static_cast<int>(m.count * element_bytes), MPI_BYTE, m.rank, tag, comm_,
                      &requests_.emplace_back(MPI_REQUEST_NULL)),
            "MPI_Irecv");
    }
    for (const Message& m : sends) {
      check(MPI_Isend(static_cast<const std::byte*>(sent) + m.first * element_bytes,
                      static_cast<int>(m.count * element_bytes), MPI_BYTE, m.rank, tag, comm_,
                      &requests_.emplace_back(MPI_REQUEST_NULL)),
            "MPI_Isend");
    }
  }

  void wait() override { check(wait_for_all(), "MPI_Waitall"); }

 private:
  int wait_for_all() noexcept {
    const int code =
        MPI_Waitall(static_cast<int>(requests_.size()), requests_.data(), MPI_STATUSES_IGNORE);
    requests_.clear();
    return code;
  }

  MPI_Comm comm_;
  std::vector<MPI_Request> requests_;
};

class MpiCommunicator final : public Communicator {
  struct Key {};

 public:
  /// Collective. Freeing a duplicate would be collective too, which no destructor can be. So there
  /// is one for each group of processes, and it lasts until `MPI_Finalize`.
  static const MpiCommunicator& of(const char* op, MPI_Comm theirs) {
    if (!is_running())
      fail<ArgumentError>(op, ": MPI isn't running. Call this between MPI_Init and MPI_Finalize");
    if (theirs == MPI_COMM_NULL) fail<ArgumentError>(op, ": the communicator is MPI_COMM_NULL");
    int joins_groups = 0;
    check(MPI_Comm_test_inter(theirs, &joins_groups), "MPI_Comm_test_inter");
    if (joins_groups != 0) fail<ArgumentError>(op, ": the communicator is an intercommunicator");

    static std::mutex mutex;
    static std::list<MpiCommunicator> known;
    std::unique_lock lock(mutex);
    for (const MpiCommunicator& comm : known) {
      int likeness = MPI_UNEQUAL;
      check(MPI_Comm_compare(comm.own_, theirs, &likeness), "MPI_Comm_compare");
      if (likeness == MPI_CONGRUENT || likeness == MPI_IDENT) return comm;
    }
    lock.unlock();
    int rank = 0, size = 0;
    check(MPI_Comm_rank(theirs, &rank), "MPI_Comm_rank");
    check(MPI_Comm_size(theirs, &size), "MPI_Comm_size");
    std::list<MpiCommunicator> made;
    made.emplace_back(Key{}, theirs, rank, size);
    lock.lock();
    known.splice(known.end(), made);
    return known.back();
  }

  MpiCommunicator(Key /*of*/, MPI_Comm theirs, int rank, int size) : Communicator(rank, size) {
    check(MPI_Comm_dup(theirs, &own_), "MPI_Comm_dup");
    MPI_Comm_set_errhandler(own_, MPI_ERRORS_RETURN);
  }

  [[nodiscard]] MPI_Comm get() const noexcept { return own_; }

  void all_gather(std::int64_t own, std::int64_t* of_each) const override {
    check(MPI_Allgather(&own, 1, MPI_INT64_T, of_each, 1, MPI_INT64_T, own_), "MPI_Allgather");
  }
  void all_to_all(const std::int64_t* to, std::int64_t* from) const override {
    check(MPI_Alltoall(to, 1, MPI_INT64_T, from, 1, MPI_INT64_T, own_), "MPI_Alltoall");
  }
  [[nodiscard]] std::unique_ptr<Requests> requests(std::size_t most) const override {
    return std::make_unique<MpiRequests>(own_, most);
  }

  /// Open MPI and MPICH can be asked.
  [[nodiscard]] bool takes_device_buffers([[maybe_unused]] bool of_cuda) const override {
    if (const char* told = std::getenv("WEFT_MPI_DEVICE_BUFFERS"))
      return std::string_view(told) == "1";
#if defined(MPIX_CUDA_AWARE_SUPPORT)
    return of_cuda && MPIX_Query_cuda_support() == 1;
#elif defined(MPIX_GPU_SUPPORT_CUDA)
    int supported = 0;
    if (of_cuda)
      check(MPIX_GPU_query_support(MPIX_GPU_SUPPORT_CUDA, &supported), "MPIX_GPU_query_support");
    return supported != 0;
#else
    return false;
#endif
  }

 private:
  static int rank_or_null(int rank) { return rank == nobody ? MPI_PROC_NULL : rank; }

  static int bytes_in(const MPI_Status& status) {
    int bytes = 0;
    check(MPI_Get_count(&status, MPI_BYTE, &bytes), "MPI_Get_count");
    return bytes;
  }

  // NOLINTNEXTLINE(bugprone-exception-escape): it swaps messages, and not objects
  std::int64_t swap(std::span<const std::byte> sent, int to, std::span<std::byte> received,
                    int from) const override {
    MPI_Status status;
    check(MPI_Sendrecv(sent.data(), static_cast<int>(sent.size()), MPI_BYTE, rank_or_null(to), 0,
                       received.data(), static_cast<int>(received.size()), MPI_BYTE,
                       rank_or_null(from), 0, own_, &status),
          "MPI_Sendrecv");
    return bytes_in(status);
  }

  void swap_nothing(int to, int from) const override {
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Status status;
    check(MPI_Isend(nullptr, 0, MPI_BYTE, rank_or_null(to), 0, own_, &request), "MPI_Isend");
    check(MPI_Probe(rank_or_null(from), 0, own_, &status), "MPI_Probe");
    const HostScratch dropped(static_cast<std::size_t>(bytes_in(status)) + 1);
    check(MPI_Recv(dropped.as<char>(), bytes_in(status), MPI_BYTE, rank_or_null(from), 0, own_,
                   &status),
          "MPI_Recv");
    check(MPI_Wait(&request, MPI_STATUS_IGNORE), "MPI_Wait");
  }

  void find_least(std::span<int> numbers) const override {
    check(MPI_Allreduce(MPI_IN_PLACE, numbers.data(), static_cast<int>(numbers.size()), MPI_INT,
                        MPI_MIN, own_),
          "MPI_Allreduce");
  }
  void broadcast(Fault& fault, int root) const override {
    check(MPI_Bcast(&fault, sizeof(fault), MPI_BYTE, root, own_), "MPI_Bcast");
  }

  MPI_Comm own_ = MPI_COMM_NULL;
};

inline MPI_Comm handle_of(const Communicator& comm) {
  return static_cast<const MpiCommunicator&>(comm).get();
}

}  // namespace weft::detail::mpi
