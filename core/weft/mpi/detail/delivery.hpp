// A sparse all-to-all of records in host memory, for set-ups. It is planned anew by each call.
#pragma once

#include <mpi.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <numeric>
#include <span>
#include <vector>

#include <weft/mpi/detail/routes.hpp>
#include <weft/mpi/partition.hpp>

namespace weft::detail::mpi {

template <class Record>
struct Delivered {
  std::vector<Record> records;  ///< by the sender's rank, and then in the sender's order
  std::vector<Message> senders;

  [[nodiscard]] std::span<const Record> from(const Message& sender) const {
    return {records.data() + sender.first, static_cast<std::size_t>(sender.count)};
  }
};

/// Collective. Sends `records[k]` to the rank `destination(k)`.
template <class Record, class Destination>
Delivered<Record> deliver(const char* op, const Communicator& comm,
                          const std::vector<Record>& records, const Destination& destination) {
  std::vector<Record> grouped;
  std::vector<Message> sends;
  std::vector<std::int64_t> to, from;
  together(comm, [&] {
    to.resize(static_cast<std::size_t>(comm.size()));
    from.resize(to.size());
    std::vector<std::size_t> ranks(records.size());
    for (std::size_t k = 0; k < records.size(); ++k)
      ++to[ranks[k] = static_cast<std::size_t>(destination(k))];
    sends = messages_for(op, to, sizeof(Record));
    std::vector<std::int64_t> next(to.size());
    std::exclusive_scan(to.begin(), to.end(), next.begin(), std::int64_t{0});
    grouped.resize(records.size());
    for (std::size_t k = 0; k < records.size(); ++k)
      grouped[static_cast<std::size_t>(next[ranks[k]]++)] = records[k];
  });

  check(MPI_Alltoall(to.data(), 1, MPI_INT64_T, from.data(), 1, MPI_INT64_T, comm.get()),
        "MPI_Alltoall");
  Delivered<Record> delivered;
  PendingRequests requests = together(comm, [&] {
    delivered.senders = messages_for(op, from, sizeof(Record));
    delivered.records.resize(static_cast<std::size_t>(std::reduce(from.begin(), from.end())));
    return PendingRequests(sends.size() + delivered.senders.size());
  });
  requests.post(comm, comm.next_tag(), sends, grouped.data(), delivered.senders,
                delivered.records.data());
  requests.wait();
  return delivered;
}

/// Collective. Sends each record to the owner of `index(record)`.
template <class Record, class Index>
Delivered<Record> deliver_to_owners(const char* op, const Partition& partition,
                                    const std::vector<Record>& records, const Index& index) {
  return deliver(op, communicator_of(partition), records,
                 [&](std::size_t k) { return partition.owner(std::invoke(index, records[k])); });
}

/// Collective. Numbers things of which each rank has `count`, over the ranks of `like`.
inline Partition partition_by_counts(const Partition& like, std::int64_t count) {
  return {communicator_of(like).get(), count};
}

}  // namespace weft::detail::mpi
