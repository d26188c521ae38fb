// Transposes and products of distributed matrices. Each is collective, allocates and waits, and has
// the pattern and the bits of the undistributed call, whatever the partitions. Partitions that must
// agree and don't are a DimensionError on all ranks.
#pragma once

#include <weft/mpi/matrix.hpp>

namespace weft {

namespace detail::mpi {

/// The matrix whose block on each rank is `make()`.
template <class T, class Space, class Make>
DistributedMatrix<T, Space> from_blocks(const Partition& rows, const Make& make) {
  return collectively(rows, [&] { return DistributedMatrix<T, Space>(Unchecked{}, rows, make()); });
}

template <class T, class Space>
DistributedMatrix<T, Space> distributed_transpose(const DistributedMatrix<T, Space>& A,
                                                  bool conjugate) {
  return from_blocks<T, Space>(A.column_partition(), [&] {
    return rank_matrix(A).block.transposed(A.partition(), conjugate);
  });
}

template <class T, class Space>
Block<T, Space> times_prolongator(const char* op, const DistributedMatrix<T, Space>& A,
                                  const DistributedMatrix<T, Space>& P) {
  check_same_partition(op, "columns of A", A.column_partition(), "rows of P", P.partition());
  return rank_matrix(A).block.times(rank_matrix(P).block);
}

}  // namespace detail::mpi

/// Its rows are spread as A's columns are, and its columns as A's rows.
template <class T, class Space>
[[nodiscard]] DistributedMatrix<T, Space> transpose(const DistributedMatrix<T, Space>& A) {
  return detail::mpi::distributed_transpose(A, false);
}
template <class T, class Space>
[[nodiscard]] DistributedMatrix<T, Space> adjoint(const DistributedMatrix<T, Space>& A) {
  return detail::mpi::distributed_transpose(A, true);
}

/// A B, with A's partition of the rows and B's of the columns.
template <class T, class Space>
[[nodiscard]] DistributedMatrix<T, Space> spgemm(const DistributedMatrix<T, Space>& A,
                                                 const DistributedMatrix<T, Space>& B) {
  using namespace detail::mpi;
  const char* op = "spgemm";
  return from_blocks<T, Space>(A.partition(), [&] {
    check_same_partition(op, "columns of A", A.column_partition(), "rows of B", B.partition());
    return rank_matrix(A).block.times(rank_matrix(B).block);
  });
}

/// R A P, with the bits of `spgemm(R, spgemm(A, P))`.
template <class T, class Space>
[[nodiscard]] DistributedMatrix<T, Space> triple_product(const DistributedMatrix<T, Space>& R,
                                                         const DistributedMatrix<T, Space>& A,
                                                         const DistributedMatrix<T, Space>& P) {
  using namespace detail::mpi;
  const char* op = "triple_product";
  return from_blocks<T, Space>(R.partition(), [&] {
    check_same_partition(op, "columns of R", R.column_partition(), "rows of A", A.partition());
    return rank_matrix(R).block.times(times_prolongator(op, A, P));
  });
}

/// The same for R = `adjoint(P)`.
template <class T, class Space>
[[nodiscard]] DistributedMatrix<T, Space> galerkin_product(const DistributedMatrix<T, Space>& A,
                                                           const DistributedMatrix<T, Space>& P) {
  using namespace detail::mpi;
  const char* op = "galerkin_product";
  return from_blocks<T, Space>(P.column_partition(), [&] {
    check_same_partition(op, "rows of A", A.partition(), "rows of P", P.partition());
    const auto R = rank_matrix(P).block.transposed(P.partition(), true);
    return R.times(times_prolongator(op, A, P));
  });
}

}  // namespace weft
