// Which elements a halo exchange sends to whom, and the messages that carry them.
#pragma once

#include <mpi.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <limits>
#include <numeric>
#include <string_view>
#include <vector>

#include <weft/dense/detail/index_checks.hpp>
#include <weft/dense/gather.hpp>
#include <weft/mpi/partition.hpp>

#if defined(OPEN_MPI) && __has_include(<mpi-ext.h>)
#include <mpi-ext.h>
#endif

namespace weft::detail::mpi {

/// Whether MPI takes a device's pointers. Open MPI and MPICH can be asked.
inline bool takes_device_buffers([[maybe_unused]] bool of_cuda) {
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

/// A run of a buffer's elements, for one other rank.
struct Message {
  int rank;
  std::int64_t first;
  std::int64_t count;
};

/// The plan of a halo exchange. The wanted elements arrive grouped by owner, this rank's own last.
struct Routes {
  std::vector<Message> sends;
  std::vector<Message> receives;
  std::vector<std::int32_t> sent;     // the local indices of the elements to send
  std::vector<std::int32_t> own;      // those of the wanted elements that this rank owns
  std::vector<std::int32_t> arrival;  // where each wanted element arrives; empty if in order
};

/// Nonblocking sends and receives. The destructor waits for them, so that their buffers
/// can be freed.
class PendingRequests {
 public:
  explicit PendingRequests(std::size_t most) { requests_.reserve(most); }
  PendingRequests(PendingRequests&&) noexcept = default;
  PendingRequests& operator=(PendingRequests&&) = delete;
  ~PendingRequests() {
    if (!requests_.empty() && is_running()) wait_for_all();
  }

  template <class T>
  void post(const Communicator& comm, int tag, const std::vector<Message>& sends, const T* sent,
            const std::vector<Message>& receives, T* received) {
    const auto bytes = [](const Message& m) {
      return static_cast<int>(m.count * std::int64_t{sizeof(T)});
    };
    for (const Message& m : receives) {
      check(MPI_Irecv(received + m.first, bytes(m), MPI_BYTE, m.rank, tag, comm.get(),
                      &requests_.emplace_back(MPI_REQUEST_NULL)),
            "MPI_Irecv");
    }
    for (const Message& m : sends) {
      check(MPI_Isend(sent + m.first, bytes(m), MPI_BYTE, m.rank, tag, comm.get(),
                      &requests_.emplace_back(MPI_REQUEST_NULL)),
            "MPI_Isend");
    }
  }

  void wait() { check(wait_for_all(), "MPI_Waitall"); }

 private:
  int wait_for_all() noexcept {
    const int code =
        MPI_Waitall(static_cast<int>(requests_.size()), requests_.data(), MPI_STATUSES_IGNORE);
    requests_.clear();
    return code;
  }

  std::vector<MPI_Request> requests_;
};

inline std::vector<Message> messages_for(const char* op, const std::vector<std::int64_t>& counts,
                                         std::size_t element_bytes) {
  constexpr std::int64_t most = std::numeric_limits<int>::max();
  std::vector<Message> messages;
  std::int64_t first = 0;
  for (int rank = 0; const std::int64_t count : counts) {
    if (count > most / static_cast<std::int64_t>(element_bytes))
      fail<LimitError>(op, ": ", count, " elements would cross to or from rank ", rank,
                       ", but a message holds 2 GB");
    if (count > 0) messages.push_back({rank, first, count});
    first += count;
    ++rank;
  }
  return messages;
}

/// Collective. `wanted()` gives the global indices, and may throw.
template <class Wanted>
Routes plan_routes(const char* op, const Partition& partition, std::size_t element_bytes,
                   const Wanted& wanted) {
  const Communicator& comm = communicator_of(partition);
  element_bytes = std::max(element_bytes, sizeof(std::int32_t));
  Routes routes;
  std::vector<std::int64_t> asked_of, asked_by;
  std::vector<std::int32_t> asked;
  together(comm, [&] {
    const auto indices = wanted();
    if (indices.size() > std::numeric_limits<std::int32_t>::max())
      fail<LimitError>(op, ": there are ", indices.size(), " indices, but local ones have 32 bits");
    IndexChecks<Serial>::below(op, {}, footprint(indices.view()), partition.size());
    asked_of.resize(static_cast<std::size_t>(comm.size()) + 1);
    asked_by.resize(static_cast<std::size_t>(comm.size()));
    const auto turn_of = [&](std::int64_t index) {
      return static_cast<std::size_t>(partition.owns(index) ? comm.size() : partition.owner(index));
    };
    for (const std::int64_t index : indices) ++asked_of[turn_of(index)];
    std::vector<std::int64_t> next(asked_of.size());
    std::exclusive_scan(asked_of.begin(), asked_of.end(), next.begin(), std::int64_t{0});
    asked.resize(static_cast<std::size_t>(indices.size()));
    for (const std::int64_t index : indices) {
      const std::int64_t place = next[turn_of(index)]++;
      asked[static_cast<std::size_t>(place)] =
          static_cast<std::int32_t>(index - partition.first_of(partition.owner(index)));
      routes.arrival.push_back(static_cast<std::int32_t>(place));
    }
    if (std::ranges::is_sorted(routes.arrival)) routes.arrival.clear();
    routes.own.assign(asked.end() - asked_of.back(), asked.end());
    asked_of.pop_back();
    routes.receives = messages_for(op, asked_of, element_bytes);
  });

  check(MPI_Alltoall(asked_of.data(), 1, MPI_INT64_T, asked_by.data(), 1, MPI_INT64_T, comm.get()),
        "MPI_Alltoall");
  PendingRequests requests = together(comm, [&] {
    routes.sends = messages_for(op, asked_by, element_bytes);
    routes.sent.resize(static_cast<std::size_t>(std::reduce(asked_by.begin(), asked_by.end())));
    return PendingRequests(routes.sends.size() + routes.receives.size());
  });
  requests.post(comm, comm.next_tag(), routes.receives, asked.data(), routes.sends,
                routes.sent.data());
  requests.wait();
  return routes;
}

}  // namespace weft::detail::mpi
