#pragma once

#include <mpi.h>

#include <cstdint>

#include <weft/detail/checks.hpp>
#include <weft/distributed/detail/ranges.hpp>
#include <weft/mpi/detail/communicator.hpp>

namespace weft {

/// Cuts the global indices from 0 up to `size()` into a range for each rank, in the ranks' order.
/// A range may be empty, and holds fewer than 2^31. Copies are cheap, and may go at any time. All
/// partitions over the same processes share one duplicate of the caller's communicator, so weft's
/// messages never meet the caller's.
class Partition : public detail::distributed::Ranges {
 public:
  /// Collective. Throws DimensionError or LimitError on all ranks for a size that one can't have.
  Partition(MPI_Comm comm, std::int64_t local_size)
      : Ranges(detail::mpi::MpiCommunicator::of(op, comm), local_size) {}
  explicit Partition(const Ranges& ranges) : Ranges(ranges) {}

  // A move copies, as that of the base does.
  Partition(const Partition&) = default;
  Partition& operator=(const Partition&) = default;
  ~Partition() = default;

  /// Collective. Ranges of whole blocks, such as the unknowns of a node, whose sizes differ by one
  /// `block` at most. All ranks give the same arguments.
  [[nodiscard]] static Partition even(MPI_Comm comm, std::int64_t size, std::int64_t block = 1) {
    const auto& own = detail::mpi::MpiCommunicator::of(op, comm);
    detail::mpi::require_same(
        own, op,
        {{"the size", static_cast<double>(size)}, {"the block", static_cast<double>(block)}});
    detail::check_at_least(op, "the block", block, 1);
    if (size < 0 || size % block != 0)
      detail::fail<DimensionError>(op, ": the size is ", size, ", which is no count of blocks of ",
                                   block);
    const std::int64_t blocks = size / block;
    return {comm, block * (blocks / own.size() + (own.rank() < blocks % own.size() ? 1 : 0))};
  }

 private:
  static constexpr const char* op = "Partition";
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

/// Collective. Numbers things of which each rank has `count`, over the ranks of `like`.
inline Partition partition_by_counts(const Ranges& like, std::int64_t count) {
  return Partition(Ranges(communicator_of(like), count));
}

}  // namespace detail::mpi
}  // namespace weft
