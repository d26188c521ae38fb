#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include <weft/distributed/detail/agree.hpp>
#include <weft/distributed/detail/communicator.hpp>

namespace weft::detail::distributed {

/// The part of a `Partition` that needs no MPI.
class Ranges {
 public:
  /// Collective. Throws DimensionError or LimitError on all ranks for a size that one can't have.
  Ranges(const Communicator& comm, std::int64_t local_size);

  // A move copies, so that ranges that were moved from stay usable.
  Ranges(const Ranges&) = default;
  Ranges& operator=(const Ranges&) = default;
  ~Ranges() = default;

  [[nodiscard]] int rank() const noexcept { return comm_->rank(); }
  [[nodiscard]] int ranks() const noexcept { return comm_->size(); }
  [[nodiscard]] std::int64_t size() const noexcept { return firsts_->back(); }
  /// This rank's range.
  [[nodiscard]] std::int64_t first() const noexcept { return first_of(rank()); }
  [[nodiscard]] std::int64_t local_size() const noexcept { return first_of(rank() + 1) - first(); }
  [[nodiscard]] bool owns(std::int64_t index) const noexcept {
    return index >= first() && index < first_of(rank() + 1);
  }

  /// Where a rank's range begins, for 0 to `ranks()`. Unchecked.
  [[nodiscard]] std::int64_t first_of(int rank) const noexcept {
    return (*firsts_)[static_cast<std::size_t>(rank)];
  }
  /// Throws ArgumentError for an index out of range.
  [[nodiscard]] int owner(std::int64_t index) const;

  /// The same ranges, over the same processes in the same order.
  friend bool operator==(const Ranges& a, const Ranges& b) {
    return a.comm_ == b.comm_ && (a.firsts_ == b.firsts_ || *a.firsts_ == *b.firsts_);
  }

 private:
  friend bool shares_ranks(const Ranges& a, const Ranges& b) { return a.comm_ == b.comm_; }
  friend const Communicator& communicator_of(const Ranges& ranges) { return *ranges.comm_; }
  friend Ranges with_firsts(const Ranges& like, FunctionRef<std::int64_t(int)> first_of);

  const Communicator* comm_;
  std::shared_ptr<const std::vector<std::int64_t>> firsts_;
};

/// Ranges over the same ranks, which begin at `first_of(rank)`. It doesn't communicate.
[[nodiscard]] Ranges with_firsts(const Ranges& like, FunctionRef<std::int64_t(int)> first_of);

void check_same_partition(const char* op, const char* a_name, const Ranges& a, const char* b_name,
                          const Ranges& b);

// In the rest, `ranks` is null for one process.

/// The global index of this rank's first element.
[[nodiscard]] inline std::int64_t first_index(const Ranges* ranks) {
  return ranks != nullptr ? ranks->first() : 0;
}
/// The elements of all ranks, of which this one has `own`.
[[nodiscard]] inline std::int64_t global_size(const Ranges* ranks, std::int64_t own) {
  return ranks != nullptr ? ranks->size() : own;
}

/// Collective. The join of the ranks' values.
template <class V, class Join>
[[nodiscard]] V joined(const Ranges* ranks, V own, const Join& join) {
  if (ranks != nullptr) communicator_of(*ranks).all_reduce(&own, 1, join);
  return own;
}

/// Collective. Returns `work()`, unless it threw on any rank.
template <class Work>
auto together(const Ranges* ranks, const Work& work) {
  return ranks != nullptr ? together(communicator_of(*ranks), work) : work();
}

}  // namespace weft::detail::distributed
