// Which elements a halo exchange sends to whom.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include <weft/dense/vector_view.hpp>
#include <weft/distributed/detail/ranges.hpp>
#include <weft/space/serial.hpp>

namespace weft::detail::distributed {

/// The messages of an exchange, in the ranks' order.
struct Neighbours {
  const Communicator* comm = nullptr;
  int tag = 0;
  std::vector<Message> sends = {};
  std::vector<Message> receives = {};

  [[nodiscard]] std::int64_t sent() const { return count_of(sends); }
  [[nodiscard]] std::int64_t received() const { return count_of(receives); }
  [[nodiscard]] Neighbours reversed() const { return {comm, tag, receives, sends}; }

  /// Throws LimitError for a message of 2 GB.
  [[nodiscard]] std::unique_ptr<Requests> requests(std::int64_t element_bytes) const;
  /// Collective. An exchange in host memory, after a round.
  void exchange(const void* out, void* in, std::int64_t element_bytes) const;

 private:
  static std::int64_t count_of(const std::vector<Message>& messages) {
    return messages.empty() ? 0 : messages.back().first + messages.back().count;
  }
};

/// Collective. The messages that carry `counts[rank]` elements to each rank.
[[nodiscard]] Neighbours plan_sends(const Communicator& comm,
                                    const std::vector<std::int64_t>& counts);

/// The plan of a halo exchange. The wanted elements arrive grouped by owner, this rank's own last.
struct Routes {
  Neighbours neighbours;
  std::vector<std::int32_t> sent;     // the local indices of the elements to send
  std::vector<std::int32_t> own;      // those of the wanted elements that this rank owns
  std::vector<std::int32_t> arrival;  // where each wanted element arrives; empty if in order
};

/// Collective. `wanted` has global indices.
[[nodiscard]] Routes plan_routes(const char* op, const Ranges& ranges,
                                 VectorView<const std::int64_t, Serial> wanted);

}  // namespace weft::detail::distributed
