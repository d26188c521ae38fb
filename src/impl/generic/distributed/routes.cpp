#include <weft/distributed/detail/routes.hpp>

#include <algorithm>
#include <cstddef>
#include <numeric>

#include <weft/dense/detail/index_checks.hpp>

namespace weft::detail::distributed {
namespace {

std::vector<Message> messages_for(const std::vector<std::int64_t>& counts) {
  std::vector<Message> messages;
  std::int64_t first = 0;
  for (int rank = 0; const std::int64_t count : counts) {
    if (count > 0) messages.push_back({rank, first, count});
    first += count;
    ++rank;
  }
  return messages;
}

}  // namespace

std::unique_ptr<Requests> Neighbours::requests(std::int64_t element_bytes) const {
  for (const Message& message : sends) {
    if (message.count > highest<int> / element_bytes) {
      fail<LimitError>(message.count, " elements would cross to rank ", message.rank,
                       ", but a message holds 2 GB; use more ranks");
    }
  }
  return comm->requests(sends.size() + receives.size());
}

void Neighbours::exchange(const void* out, void* in, std::int64_t element_bytes) const {
  const auto pending = together(*comm, [&] { return requests(element_bytes); });
  pending->post(tag, element_bytes, sends, out, receives, in);
  pending->wait();
}

Neighbours plan_sends(const Communicator& comm, const std::vector<std::int64_t>& counts) {
  auto from = together(comm, [&] { return counts; });
  const int tag = comm.next_tag();
  comm.all_to_all(counts.data(), from.data());
  return {&comm, tag, messages_for(counts), messages_for(from)};
}

Routes plan_routes(const char* op, const Ranges& ranges,
                   VectorView<const std::int64_t, Serial> wanted) {
  if (wanted.size() > highest<std::int32_t>)
    fail<LimitError>(op, ": there are ", wanted.size(), " indices, but local ones have 32 bits");
  IndexChecks<Serial>::below(op, {}, footprint(wanted), ranges.size());
  const auto turn_of = [&](std::int64_t index) {
    return static_cast<std::size_t>(ranges.owns(index) ? ranges.ranks() : ranges.owner(index));
  };
  std::vector<std::int64_t> asked_of(static_cast<std::size_t>(ranges.ranks()) + 1);
  for (std::int64_t k = 0; k < wanted.size(); ++k) ++asked_of[turn_of(wanted[k])];
  std::vector<std::int64_t> next(asked_of.size());
  std::exclusive_scan(asked_of.begin(), asked_of.end(), next.begin(), std::int64_t{0});

  Routes routes;
  std::vector<std::int32_t> asked(static_cast<std::size_t>(wanted.size()));
  for (std::int64_t k = 0; k < wanted.size(); ++k) {
    const std::int64_t index = wanted[k], place = next[turn_of(index)]++;
    asked[static_cast<std::size_t>(place)] =
        static_cast<std::int32_t>(index - ranges.first_of(ranges.owner(index)));
    routes.arrival.push_back(static_cast<std::int32_t>(place));
  }
  if (std::ranges::is_sorted(routes.arrival)) routes.arrival.clear();
  routes.own.assign(asked.end() - asked_of.back(), asked.end());
  asked_of.pop_back();

  const Neighbours asking = plan_sends(communicator_of(ranges), asked_of);
  routes.sent.resize(static_cast<std::size_t>(asking.received()));
  asking.exchange(asked.data(), routes.sent.data(), sizeof(std::int32_t));
  routes.neighbours = asking.reversed();
  return routes;
}

}  // namespace weft::detail::distributed
