#pragma once

#include <mpi.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <numeric>
#include <vector>

#include <weft/detail/checks.hpp>
#include <weft/mpi/detail/agree.hpp>
#include <weft/mpi/detail/communicator.hpp>

namespace weft {

/// Cuts the global indices from 0 up to `size()` into a range for each rank, in the ranks' order.
/// A range may be empty, and holds fewer than 2^31. Copies are cheap, and may go at any time. All
/// partitions over the same processes share one duplicate of the caller's communicator, so weft's
/// messages never meet the caller's.
class Partition {
 public:
  /// Collective. Throws DimensionError or LimitError on all ranks for a size that one can't have.
  Partition(MPI_Comm comm, std::int64_t local_size) : state_(std::make_shared<State>(comm)) {
    gather(local_size);
  }

  /// Collective. Ranges of whole blocks, such as the unknowns of a node, whose sizes differ by one
  /// `block` at most. All ranks give the same arguments.
  [[nodiscard]] static Partition even(MPI_Comm comm, std::int64_t size, std::int64_t block = 1) {
    Partition even(std::make_shared<State>(comm));
    detail::mpi::require_same(
        even.state_->comm, op,
        {{"the size", static_cast<double>(size)}, {"the block", static_cast<double>(block)}});
    detail::check_at_least(op, "the block", block, 1);
    if (size < 0 || size % block != 0)
      detail::fail<DimensionError>(op, ": the size is ", size, ", which is no count of blocks of ",
                                   block);
    const std::int64_t blocks = size / block;
    even.gather(block * (blocks / even.ranks() + (even.rank() < blocks % even.ranks() ? 1 : 0)));
    return even;
  }

  // A move copies, so that a partition that was moved from stays usable.
  Partition(const Partition&) = default;
  Partition& operator=(const Partition&) = default;
  ~Partition() = default;

  [[nodiscard]] int rank() const noexcept { return state_->comm.rank(); }
  [[nodiscard]] int ranks() const noexcept { return state_->comm.size(); }
  [[nodiscard]] std::int64_t size() const noexcept { return state_->firsts.back(); }
  /// This rank's range.
  [[nodiscard]] std::int64_t first() const noexcept { return first_of(rank()); }
  [[nodiscard]] std::int64_t local_size() const noexcept { return first_of(rank() + 1) - first(); }
  [[nodiscard]] bool owns(std::int64_t index) const noexcept {
    return index >= first() && index < first_of(rank() + 1);
  }

  /// Where a rank's range begins, for 0 to `ranks()`. Unchecked.
  [[nodiscard]] std::int64_t first_of(int rank) const noexcept {
    return state_->firsts[static_cast<std::size_t>(rank)];
  }
  /// Throws ArgumentError for an index out of range.
  [[nodiscard]] int owner(std::int64_t index) const {
    if (index < 0 || index >= size())
      detail::fail<ArgumentError>(op, ": index ", index, " is outside 0..", size() - 1);
    return static_cast<int>(std::ranges::upper_bound(state_->firsts, index) -
                            state_->firsts.begin() - 1);
  }

  /// The same ranges, over the same processes in the same order.
  friend bool operator==(const Partition& a, const Partition& b) {
    return a.state_ == b.state_ || (a.state_->firsts == b.state_->firsts && shares_ranks(a, b));
  }

 private:
  static constexpr const char* op = "Partition";

  struct State {
    explicit State(MPI_Comm theirs) : comm(detail::mpi::Communicator::of(op, theirs)) {}

    const detail::mpi::Communicator& comm;
    std::vector<std::int64_t> firsts;
  };

  explicit Partition(std::shared_ptr<State> state) : state_(std::move(state)) {}

  void gather(std::int64_t local_size) {
    auto& firsts = state_->firsts;
    detail::mpi::together(state_->comm, [&] {
      if (local_size < 0) detail::fail<DimensionError>(op, ": the local size is ", local_size);
      // One index stays free, for a matrix's columns that belong to other ranks.
      if (local_size >= std::numeric_limits<std::int32_t>::max()) {
        detail::fail<LimitError>(op, ": the local size is ", local_size,
                                 ", but local indices have 32 bits; use more ranks");
      }
      firsts.resize(static_cast<std::size_t>(ranks()) + 1);
    });
    detail::mpi::check(MPI_Allgather(&local_size, 1, MPI_INT64_T, firsts.data() + 1, 1, MPI_INT64_T,
                                     state_->comm.get()),
                       "MPI_Allgather");
    std::partial_sum(firsts.begin(), firsts.end(), firsts.begin());
  }

  friend bool shares_ranks(const Partition& a, const Partition& b) {
    return &a.state_->comm == &b.state_->comm;
  }
  friend const detail::mpi::Communicator& communicator_of(const Partition& partition) {
    return partition.state_->comm;
  }

  std::shared_ptr<State> state_;
};

/// Collective. Returns `work()`, which may communicate only by weft's calls, over the same ranks.
/// If that throws on any rank, this throws on all: the lowest such rank's error, with "rank N: "
/// before its message. An exception that isn't weft's becomes an `Error`, and is nested in that
/// where it arose.
template <class Work>
auto collectively(const Partition& partition, Work&& work) {
  return detail::mpi::together(communicator_of(partition), work);
}

namespace detail::mpi {

inline void check_same_partition(const char* op, const char* a_name, const Partition& a,
                                 const char* b_name, const Partition& b) {
  if (a == b) return;
  if (a.size() != b.size())
    fail<DimensionError>(op, ": ", "there are ", a.size(), " ", a_name, ", but ", b.size(), " ",
                         b_name);
  fail<DimensionError>(op, ": the ", a_name, " and the ", b_name,
                       " are spread differently over the ranks; make them from one Partition");
}

}  // namespace detail::mpi
}  // namespace weft
