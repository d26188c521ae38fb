// Distributed matrices and vectors in Matrix Market files, with the results, the bytes and the
// errors of the undistributed calls. Each call is collective. Rank 0 alone opens the file, and
// passes it on in pieces, so no rank holds more than its own rows.
#pragma once

#include <mpi.h>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <weft/detail/arithmetic.hpp>
#include <weft/distributed/detail/delivery.hpp>
#include <weft/io/detail/pieces.hpp>
#include <weft/mpi/halo.hpp>
#include <weft/mpi/matrix.hpp>

namespace weft {

namespace detail::mpi {

inline constexpr std::size_t piece_size = std::size_t{1} << 16;

/// Collective. Brings each triplet that rank 0 `put`s to `keep` on the owner of its row. The other
/// ranks wait in `finish`.
template <class T, class Keep>
struct Scatter {
  const char* op;
  const Partition& range;
  Keep keep;
  std::vector<Triplet<T>> pending{};

  void put(std::span<const Triplet<T>> piece) {
    pending.insert(pending.end(), piece.begin(), piece.end());
    if (pending.size() >= piece_size) pass_on(false);
  }
  void finish() {
    while (!pass_on(range.rank() == 0)) continue;
  }

  bool pass_on(bool is_last) {
    keep(deliver_to_owners(range, pending, &Triplet<T>::row).records);
    pending.clear();
    return over_ranks(range, [&] { return is_last ? 1 : 0; }, Max<int>{}) != 0;
  }
};

/// Collective. The largest modulus in each of the global rows `wanted`.
template <class T>
std::vector<double> largest_in_rows(const Partition& range,
                                    const CsrMatrix<T, Serial, std::int64_t>& own,
                                    const std::vector<std::int64_t>& wanted) {
  Vector<double, Serial> largest({}, own.rows());
  for (std::int64_t i = 0; i < own.rows(); ++i) {
    for (std::int64_t k = own.offsets()[i]; k < own.offsets()[i + 1]; ++k)
      largest[i] = std::max<double>(largest[i], modulus(own.values()[k]));
  }
  HaloExchange<double, Serial> halo({}, range, view_of(wanted));
  halo.start(largest);
  const auto found = halo.finish();
  return {found.data(), found.data() + found.size()};
}

/// Collective. Rank 0 calls `open()` for the file. `partition(rows)` spreads the rows.
template <class T, class Space, class MakePartition>
DistributedMatrix<T, Space> read_rows(Space space, const Communicator& comm, const Path& path,
                                      FunctionRef<MatrixMarketFile()> open,
                                      const MakePartition& partition) {
  const char* op = "read_matrix_market";
  return together(comm, [&] {
    std::optional<MatrixMarketFile> file;
    if (comm.rank() == 0) file.emplace(open());
    std::int64_t shape[] = {file ? file->header().rows : 0, file ? file->header().cols : 0};
    comm.all_reduce(shape, 2, Max<std::int64_t>{});
    const Partition rows = partition(shape[0]);
    if (file && file->header().format != MatrixMarketHeader::Format::plain)
      check_same_size(op, "a column of the file's matrix", shape[0], "the partition", rows.size());
    const Partition columns =
        shape[1] == shape[0] ? rows : Partition::even(handle_of(comm), shape[1]);

    std::vector<Triplet<T>> triplets;
    const auto keep = [&](const auto& piece) {
      triplets.insert(triplets.end(), piece.begin(), piece.end());
    };
    Scatter<T, decltype(keep)> scatter{op, rows, keep};
    CsrMatrix<T, Serial, std::int64_t> own;
    const auto finish = [&](const std::vector<std::int64_t>& doubtful) {
      scatter.finish();
      own = PieceOps<T>::assemble(path, rows.first(), rows.local_size(), shape[1],
                                  std::move(triplets));
      return largest_in_rows(rows, own, doubtful);
    };
    if (file) {
      PieceOps<T>::read_matrix(*file, comm.size(), [&](auto piece) { scatter.put(piece); }, finish);
    } else {
      finish({});
    }
    return DistributedMatrix<T, Space>(space, rows, columns, own);
  });
}

/// The same for a vector.
template <class T, class Space>
DistributedVector<T, Space> read_elements(Space space, const Partition& range, const Path& path,
                                          FunctionRef<MatrixMarketFile()> open) {
  using Ops = PieceOps<T>;
  return collectively(range, [&] {
    Vector<T, Serial> own({}, range.local_size());
    const auto keep = [&](const auto& piece) { Ops::add(path, piece, range.first(), own); };
    Scatter<T, decltype(keep)> scatter{"read_matrix_market_vector", range, keep};
    if (range.rank() == 0) {
      MatrixMarketFile file = open();
      Ops::read_vector(file, range.size(), [&](auto piece) { scatter.put(piece); });
    }
    scatter.finish();
    return DistributedVector<T, Space>(range, copy_to(space, own));
  });
}

/// Collective. Rank 0 writes its `own` triplets, and then those of each other rank in turn.
template <class T>
void write_in_turn(const Path& path, const Partition& range, const MatrixMarketHeader& header,
                   const std::vector<Triplet<T>>& own) {
  using Piece = std::span<const Triplet<T>>;
  const Communicator& comm = communicator_of(range);
  const Partition turns = partition_by_counts(range, std::ssize(own));
  const int tag = comm.next_tag();
  auto buffer = collectively(
      range, [&] { return std::vector<Triplet<T>>(comm.rank() == 0 ? piece_size : 0); });
  // Until rank 0 has taken every piece, no rank can join a round to hear of an error.
  if (comm.rank() != 0) {
    for (std::size_t done = 0; done < own.size(); done += piece_size) {
      const std::size_t bytes = std::min(piece_size, own.size() - done) * sizeof(Triplet<T>);
      check(
          MPI_Ssend(own.data() + done, static_cast<int>(bytes), MPI_BYTE, 0, tag, handle_of(comm)),
          "MPI_Ssend");
    }
    return;
  }
  std::int64_t done = 0;
  const auto next = [&]() -> Piece {
    if (done == turns.size()) return {};
    const int rank = turns.owner(done);
    const std::size_t count =
        rank == 0 ? own.size()
                  : std::min(piece_size, static_cast<std::size_t>(turns.first_of(rank + 1) - done));
    done += static_cast<std::int64_t>(count);
    if (rank == 0) return own;
    check(MPI_Recv(buffer.data(), static_cast<int>(count * sizeof(Triplet<T>)), MPI_BYTE, rank, tag,
                   handle_of(comm), MPI_STATUS_IGNORE),
          "MPI_Recv");
    return {buffer.data(), count};
  };
  try {
    PieceOps<T>::write(path, header, next);
  } catch (...) {
    while (!next().empty()) continue;
    throw;
  }
}

}  // namespace detail::mpi

/// The matrix in a file, with its rows spread evenly. The columns of a square one are spread as its
/// rows are, and any other's evenly. `max_memory_bytes` limits one rank's even share.
template <Value T = double, ExecutionSpace Space>
[[nodiscard]] DistributedMatrix<T, Space> read_matrix_market(Space space, MPI_Comm comm,
                                                             const detail::Path& path,
                                                             const ReadOptions& options = {}) {
  return detail::mpi::read_rows<T>(
      space, detail::mpi::MpiCommunicator::of("read_matrix_market", comm), path,
      [&] { return MatrixMarketFile(path, options); },
      [&](std::int64_t rows) { return Partition::even(comm, rows); });
}

/// The same on your partition of the rows. Throws DimensionError if the file has another number.
template <Value T = double, ExecutionSpace Space>
[[nodiscard]] DistributedMatrix<T, Space> read_matrix_market(Space space, const Partition& rows,
                                                             const detail::Path& path,
                                                             const ReadOptions& options = {}) {
  return detail::mpi::read_rows<T>(
      space, communicator_of(rows), path, [&] { return MatrixMarketFile(path, options); },
      [&](std::int64_t /*rows*/) { return rows; });
}

/// The vector in a file. Throws DimensionError unless it has the partition's size, which
/// bounds its memory in place of `max_memory_bytes`.
template <Value T = double, ExecutionSpace Space>
[[nodiscard]] DistributedVector<T, Space> read_matrix_market_vector(
    Space space, const Partition& range, const detail::Path& path,
    const ReadOptions& options = {}) {
  return detail::mpi::read_elements<T>(space, range, path,
                                       [&] { return MatrixMarketFile(path, options); });
}

template <class T, class Space>
void write_matrix_market(const detail::Path& path, const DistributedMatrix<T, Space>& A) {
  const Partition& range = A.partition();
  collectively(range, [&] {
    const auto& block = rank_matrix(A).block;
    const auto own = copy_to(Serial{}, block.csr);
    std::vector<detail::Triplet<T>> entries;
    entries.reserve(static_cast<std::size_t>(own.entries()));
    for (std::int64_t i = 0; i < own.rows(); ++i) {
      for (std::int32_t k = own.offsets()[i]; k < own.offsets()[i + 1]; ++k)
        entries.push_back(
            {range.first() + i, block.columns.global(own.columns()[k]), own.values()[k]});
    }
    detail::mpi::write_in_turn(
        path, range, {.rows = A.rows(), .cols = A.cols(), .entries = A.entries()}, entries);
  });
}

template <DistributedVectorLike X>
void write_matrix_market(const detail::Path& path, const X& x) {
  const Partition& range = x.partition();
  collectively(range, [&] {
    std::vector<detail::Triplet<detail::ValueOf<X>>> own;
    for (const auto& value : copy_to(Serial{}, x.local()))
      own.push_back({range.first() + std::ssize(own), 0, value});
    detail::mpi::write_in_turn(
        path, range, {.format = MatrixMarketHeader::Format::array, .rows = x.size(), .cols = 1},
        own);
  });
}

}  // namespace weft
