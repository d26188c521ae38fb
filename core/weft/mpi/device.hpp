#pragma once

#include <mpi.h>

#include <weft/config.hpp>
#include <weft/mpi/partition.hpp>
#include <weft/space/cuda.hpp>

namespace weft {

/// Collective. The caller's place among the ranks of `comm` that share its node.
[[nodiscard]] inline int rank_on_node(MPI_Comm comm) {
  using detail::mpi::check;
  const auto& own = detail::mpi::MpiCommunicator::of("rank_on_node", comm);
  own.agree(nullptr);
  MPI_Comm node = MPI_COMM_NULL;
  int rank = 0;
  check(MPI_Comm_split_type(own.get(), MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node),
        "MPI_Comm_split_type");
  check(MPI_Comm_rank(node, &rank), "MPI_Comm_rank");
  check(MPI_Comm_free(&node), "MPI_Comm_free");
  return rank;
}

#if WEFT_HAS_CUDA
/// Collective. Deals a node's GPUs out to its ranks in turn, makes this rank's current, and returns
/// its default stream. A rank that sees one GPU, as a scheduler may arrange, takes that. If any
/// rank sees none, all throw NoDeviceError.
[[nodiscard]] inline Cuda cuda_for_rank(MPI_Comm comm) {
  const int rank = rank_on_node(comm);
  return detail::mpi::together(detail::mpi::MpiCommunicator::of("cuda_for_rank", comm), [&] {
    const int count = Device::count();
    Device(count > 0 ? rank % count : 0).make_current();
    return Cuda{};
  });
}
#endif

}  // namespace weft
