// The Krylov methods and their solver objects are collective if A, b or x is distributed.
// The other operands may then be this rank's parts, and a callable A or M gets those. The ranks
// give the same options, but any may keep a history or have a monitor, and one monitor cancels for
// all. Bad input on one rank, or an exception from its monitor or a callable, is an error on all.
#pragma once

#include <type_traits>

#include <weft/krylov/detail/solver.hpp>
#include <weft/mpi/matrix.hpp>
#include <weft/mpi/vector.hpp>

namespace weft {

namespace detail {

namespace mpi {

template <class First, class... Rest>
const Partition& partition_among(const First& first, const Rest&... rest) {
  if constexpr (Distributed<First>) {
    return first.partition();
  } else {
    return partition_among(rest...);
  }
}

}  // namespace mpi

/// Returns `solve(A, b, x, options, ranks)` with this rank's part of each.
template <class Matrix, class B, class X, class Solve>
SolveResult solve_together(Method method, Matrix& A, const B& b, X& x, const SolveOptions& options,
                           const Solve& solve) {
  static_assert(Distributed<Matrix> || !MatrixLike<std::remove_cv_t<Matrix>>,
                "weft: with distributed vectors, A is a DistributedMatrix or a callable");
  const char* op = method.name;
  const Partition& partition = mpi::partition_among(A, x, b);
  const auto halo = [&]() -> mpi::NeighbourMessages* {
    if constexpr (DistributedMatrixLike<Matrix>) {
      assert_same_type<ValueOf<Matrix>, ValueOf<X>>();
      rank_matrix(A).check_square(op);
      return &rank_matrix(A).product().halo();
    } else {
      return nullptr;
    }
  };
  return solve_on_ranks(
      method, sizeof(ValueOf<X>), partition, options, halo, [&](const SolveOptions& agreed) {
        const char* rows = Distributed<Matrix> ? "rows of A" : "elements of x";
        const auto own_b = input(mpi::local_of(op, rows, partition, "elements of b", b));
        auto own_x = mpi::local_of(op, rows, partition, "elements of x", x);
        check_same_size(op, "x", own_x.size(), "this rank's range", partition.local_size());
        if constexpr (DistributedMatrixLike<Matrix>) {
          return solve(rank_matrix(A).product(), own_b, output(own_x), agreed, &partition);
        } else {
          return solve(A, own_b, output(own_x), agreed, &partition);
        }
      });
}

}  // namespace detail
}  // namespace weft
