// Transposes and products of distributed matrices. Each is collective, allocates and waits, and has
// the pattern and the bits of the undistributed call, whatever the partitions. Partitions that must
// agree and don't are a DimensionError on all ranks.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include <weft/mpi/detail/block.hpp>
#include <weft/mpi/matrix.hpp>
#include <weft/sparse/spgemm.hpp>
#include <weft/sparse/transpose.hpp>

namespace weft {

namespace detail::mpi {

/// Each rank gathers the entries in its own columns, in the order of their rows, and transposes
/// those.
template <class T, class Space>
Block<T, Space> transposed_block(const char* op, const Partition& rows, const Block<T, Space>& A,
                                 bool conjugate) {
  const Partition& columns = A.columns.range();
  const std::vector<std::int64_t>& ghosts = A.columns.ghosts();
  std::vector<std::int32_t> foreign;
  foreign.reserve(ghosts.size());
  for (const std::int64_t ghost : ghosts) foreign.push_back(A.columns.local(ghost));
  const auto sent = triplets_in(
      submatrix(A.csr, all, copy_to(A.csr.space(), view_of(foreign))),
      [&](std::int64_t i) { return rows.first() + i; },
      [&](std::int64_t j) { return ghosts[static_cast<std::size_t>(j)]; });
  const auto received = deliver_to_owners(op, columns, sent, &Triplet<T>::column).records;

  Numbering sources(rows, indices_in(received, &Triplet<T>::row));
  const Block<T, Space> own{{columns, {}}, submatrix(A.csr, all, A.columns.own())};
  const auto gathered = with_ghost_rows(op, own, sources, received);
  return {std::move(sources), conjugate ? adjoint(gathered) : transpose(gathered)};
}

/// Each rank fetches the rows of B that its rows of A reach.
template <class T, class Space>
Block<T, Space> product_block(const char* op, const Block<T, Space>& A, Block<T, Space> B) {
  const auto fetched = fetch_rows(op, B, A.columns);
  Numbering wider = B.columns.with(indices_in(fetched, &Triplet<T>::column));
  B = std::move(B).renumbered(std::move(wider));
  auto C = spgemm(A.csr, with_ghost_rows(op, B, A.columns, fetched));
  return {std::move(B.columns), std::move(C)};
}

/// The matrix whose block on each rank is `make()`.
template <class Make>
auto from_blocks(const Partition& rows, const Make& make) {
  return collectively(rows, [&] {
    const auto block = make();
    return DistributedMatrix(block.csr.space(), rows, block.columns.range(),
                             block.with_global_columns());
  });
}

template <class T, class Space>
DistributedMatrix<T, Space> distributed_transpose(const char* op,
                                                  const DistributedMatrix<T, Space>& A,
                                                  bool conjugate) {
  return from_blocks(A.column_partition(),
                     [&] { return transposed_block(op, A.partition(), block_of(A), conjugate); });
}

template <class T, class Space>
Block<T, Space> times_prolongator(const char* op, const DistributedMatrix<T, Space>& A,
                                  const DistributedMatrix<T, Space>& P) {
  check_same_partition(op, "columns of A", A.column_partition(), "rows of P", P.partition());
  return product_block(op, block_of(A), block_of(P));
}

}  // namespace detail::mpi

/// Its rows are spread as A's columns are, and its columns as A's rows.
template <class T, class Space>
[[nodiscard]] DistributedMatrix<T, Space> transpose(const DistributedMatrix<T, Space>& A) {
  return detail::mpi::distributed_transpose("transpose", A, false);
}
template <class T, class Space>
[[nodiscard]] DistributedMatrix<T, Space> adjoint(const DistributedMatrix<T, Space>& A) {
  return detail::mpi::distributed_transpose("adjoint", A, true);
}

/// A B, with A's partition of the rows and B's of the columns.
template <class T, class Space>
[[nodiscard]] DistributedMatrix<T, Space> spgemm(const DistributedMatrix<T, Space>& A,
                                                 const DistributedMatrix<T, Space>& B) {
  using namespace detail::mpi;
  const char* op = "spgemm";
  return from_blocks(A.partition(), [&] {
    check_same_partition(op, "columns of A", A.column_partition(), "rows of B", B.partition());
    return product_block(op, block_of(A), block_of(B));
  });
}

/// R A P, with the bits of `spgemm(R, spgemm(A, P))`.
template <class T, class Space>
[[nodiscard]] DistributedMatrix<T, Space> triple_product(const DistributedMatrix<T, Space>& R,
                                                         const DistributedMatrix<T, Space>& A,
                                                         const DistributedMatrix<T, Space>& P) {
  using namespace detail::mpi;
  const char* op = "triple_product";
  return from_blocks(R.partition(), [&] {
    check_same_partition(op, "columns of R", R.column_partition(), "rows of A", A.partition());
    return product_block(op, block_of(R), times_prolongator(op, A, P));
  });
}

/// The same for R = `adjoint(P)`.
template <class T, class Space>
[[nodiscard]] DistributedMatrix<T, Space> galerkin_product(const DistributedMatrix<T, Space>& A,
                                                           const DistributedMatrix<T, Space>& P) {
  using namespace detail::mpi;
  const char* op = "galerkin_product";
  return from_blocks(P.column_partition(), [&] {
    check_same_partition(op, "rows of A", A.partition(), "rows of P", P.partition());
    const auto R = transposed_block(op, P.partition(), block_of(P), true);
    return product_block(op, R, times_prolongator(op, A, P));
  });
}

}  // namespace weft
