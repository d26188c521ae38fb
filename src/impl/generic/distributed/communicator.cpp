#include <weft/distributed/detail/communicator.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <string_view>
#include <utility>

#include <weft/space/detail/host_scratch.hpp>

namespace weft::detail::distributed {

/// An all-reduce by recursive doubling, since the order of `MPI_Allreduce` may depend on the
/// machine. It joins only neighbouring runs of ranks, with the lower on the left. Where the ranks
/// are no power of two, the first few pair up beforehand. Returns whether no rank has failed.
bool Communicator::butterfly(std::byte* value, const Joinable& kind, bool is_healthy) const {
  const auto room = static_cast<std::size_t>(kind.room);
  const HostScratch scratch(room);
  std::byte *own = value, *other = scratch.as<std::byte>();
  const auto bytes = [&] { return static_cast<std::size_t>(kind.bytes_of(own)); };
  // An empty message is the sign of a failure.
  const auto exchange = [&](int to, int from) {
    if (is_healthy) {
      is_healthy = swap({own, bytes()}, to, {other, room}, from) > 0 || from == nobody;
    } else {
      swap_nothing(to, from);
    }
    return is_healthy;
  };
  const auto take = [&](int to, int from) {
    if (!exchange(to, from)) return;
    if (from < rank_) std::swap(own, other);
    kind.append(own, other);
  };

  const int core = static_cast<int>(std::bit_floor(static_cast<unsigned>(size_)));
  const int pairs = size_ - core;
  const bool is_paired = rank_ < 2 * pairs;
  if (is_paired && rank_ % 2 == 1) {
    if (exchange(rank_ - 1, rank_ - 1)) std::swap(own, other);
  } else {
    const int place = is_paired ? rank_ / 2 : rank_ - pairs;
    if (is_paired) take(nobody, rank_ + 1);
    for (int bit = 1; bit < core; bit *= 2) {
      const int partner = (place ^ bit) + std::min(place ^ bit, pairs);
      take(partner, partner);
    }
    if (is_paired) exchange(rank_ + 1, nobody);
  }
  if (own != value) std::copy_n(own, bytes(), value);
  ++rounds_;
  return is_healthy;
}

void Communicator::all_reduce(std::byte* value, const Joinable& kind) const {
  if (!butterfly(value, kind, true)) raise(share_error(nullptr).fault, nullptr);
}

void Communicator::agree(const std::exception_ptr& thrown) const {
  const auto one = [](const std::byte* /*value*/) { return std::int64_t{1}; };
  const auto keep = [](std::byte* /*lower*/, const std::byte* /*upper*/) {};
  for (std::byte nothing{};;) {
    // The neighbours may be waiting for this rank's halo messages, and can't reach the round yet.
    if (thrown) post_watched_after(rounds_);
    if (butterfly(&nothing, {1, one, keep}, !thrown)) return;
    const Shared shared = share_error(thrown);
    if (shared.depth == depth_) raise(shared.fault, thrown);
  }
}

void Communicator::post_at_once(NeighbourMessages& messages) const {
  // Watched messages are posted at most once between two rounds.
  if (messages.posted_after_ == rounds_) agree(nullptr);
  messages.posted_after_ = rounds_;
  messages.send();
}

void Communicator::post(NeighbourMessages& messages) const {
  if (sequence_ != nullptr && sequence_->is_recorded_) {
    ++sequence_->posted_;
    return messages.send();
  }
  if (sequence_ != nullptr) sequence_->steps_.push_back(&messages);
  if (&messages != watched_) agree(nullptr);
  post_at_once(messages);
}

void Communicator::run(ExchangeSequence& sequence, FunctionRef<void()> work) const {
  auto& steps = sequence.steps_;
  if (!sequence.is_recorded_) steps.clear();
  sequence.posted_ = 0;
  sequence_ = &sequence;
  try {
    work();
  } catch (...) {
    sequence_ = nullptr;
    if (sequence.is_recorded_ && sequence.posted_ > 0) steps[sequence.posted_ - 1]->drain();
    for (std::size_t k = sequence.posted_; sequence.is_recorded_ && k < steps.size(); ++k) {
      steps[k]->send();
      steps[k]->drain();
    }
    if (!sequence.is_recorded_) agree(std::current_exception());
    throw;
  }
  sequence_ = nullptr;
  if (!sequence.is_recorded_) agree(nullptr);
  sequence.is_recorded_ = true;
}

void Communicator::post_watched_after(std::int64_t rounds) const {
  if (watched_ != nullptr && std::exchange(watched_->posted_after_, rounds) != rounds)
    watched_->send();
}

/// Whether a message starts with "rank N:", as when a shared error is rethrown with advice added.
static bool names_a_rank(std::string_view text) {
  constexpr std::string_view word = "rank ";
  if (!text.starts_with(word)) return false;
  const std::size_t end = text.find_first_not_of("0123456789", word.size());
  return end > word.size() && end < text.size() && text[end] == ':';
}

/// Broadcasts the lowest rank's error after a round that failed. A new error takes precedence over
/// one that has been shared before.
auto Communicator::share_error(const std::exception_ptr& thrown) const -> Shared {
  post_watched_after(rounds_ - 1);
  if (watched_ != nullptr) watched_->drain();
  const bool is_old = thrown && thrown == latest_error_;
  const int turn = !thrown ? 2 * size_ : is_old ? size_ + rank_ : rank_;
  std::array least{turn, -depth_};
  find_least(least);
  Fault fault = least[0] == turn ? Fault::of(thrown) : Fault{};
  fault.rank = is_old || names_a_rank(fault.text.data()) ? Fault::named : rank_;
  broadcast(fault, least[0] % size_);
  return {fault, -least[1]};
}

/// Throws the fault, in which this rank's own exception is nested.
void Communicator::raise(const Fault& fault, const std::exception_ptr& thrown) const {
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

}  // namespace weft::detail::distributed
