// A sparse all-to-all of records in host memory, for set-ups. It is planned anew by each call.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <numeric>
#include <span>
#include <vector>

#include <weft/distributed/detail/ranges.hpp>
#include <weft/distributed/detail/routes.hpp>

namespace weft::detail::distributed {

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
Delivered<Record> deliver(const Communicator& comm, const std::vector<Record>& records,
                          const Destination& destination) {
  std::vector<std::int64_t> counts(static_cast<std::size_t>(comm.size())), next(counts.size());
  std::vector<std::size_t> ranks(records.size());
  for (std::size_t k = 0; k < records.size(); ++k)
    ++counts[ranks[k] = static_cast<std::size_t>(destination(k))];
  std::exclusive_scan(counts.begin(), counts.end(), next.begin(), std::int64_t{0});
  std::vector<Record> grouped(records.size());
  for (std::size_t k = 0; k < records.size(); ++k)
    grouped[static_cast<std::size_t>(next[ranks[k]]++)] = records[k];

  const Neighbours neighbours = plan_sends(comm, counts);
  Delivered<Record> delivered{std::vector<Record>(static_cast<std::size_t>(neighbours.received())),
                              neighbours.receives};
  neighbours.exchange(grouped.data(), delivered.records.data(), sizeof(Record));
  return delivered;
}

/// Collective. Sends each record to the owner of `index(record)`.
template <class Record, class Index>
Delivered<Record> deliver_to_owners(const Ranges& partition, const std::vector<Record>& records,
                                    const Index& index) {
  return deliver(communicator_of(partition), records,
                 [&](std::size_t k) { return partition.owner(std::invoke(index, records[k])); });
}

}  // namespace weft::detail::distributed
