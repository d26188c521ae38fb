// What a multigrid's set-up and its cycle send, and the memory that they take, on the rank that has
// most. Each rank holds a cube of a 7-point stencil. Nothing is timed, so ranks may share cores.
//
//   mpirun -n 27 weft_benchmark_mpi_traffic [--edge 32]
#include <sys/resource.h>

#include <array>
#include <cstdio>
#include <vector>

#include <weft/mpi.hpp>

#include "common/options.hpp"

namespace {

enum Count : std::uint8_t { messages, bytes, swaps, swapped_bytes, gathers, kinds };
std::array<std::int64_t, kinds> counts{};

}  // namespace

// MPI's profiling interface lets a program stand in for a call. weft's messages are of bytes.
// NOLINTBEGIN(readability-*): the names are MPI's
extern "C" int MPI_Isend(const void* sent, int count, MPI_Datatype type, int to, int tag,
                         MPI_Comm comm, MPI_Request* request) {
  ++counts[messages];
  counts[bytes] += count;
  return PMPI_Isend(sent, count, type, to, tag, comm, request);
}
extern "C" int MPI_Sendrecv(const void* sent, int sent_count, MPI_Datatype sent_type, int to,
                            int sent_tag, void* received, int count, MPI_Datatype type, int from,
                            int tag, MPI_Comm comm, MPI_Status* status) {
  ++counts[swaps];
  counts[swapped_bytes] += sent_count;
  return PMPI_Sendrecv(sent, sent_count, sent_type, to, sent_tag, received, count, type, from, tag,
                       comm, status);
}
extern "C" int MPI_Allgather(const void* sent, int sent_count, MPI_Datatype sent_type,
                             void* received, int count, MPI_Datatype type, MPI_Comm comm) {
  ++counts[gathers];
  return PMPI_Allgather(sent, sent_count, sent_type, received, count, type, comm);
}
extern "C" int MPI_Alltoall(const void* sent, int sent_count, MPI_Datatype sent_type,
                            void* received, int count, MPI_Datatype type, MPI_Comm comm) {
  ++counts[gathers];
  return PMPI_Alltoall(sent, sent_count, sent_type, received, count, type, comm);
}
// NOLINTEND(readability-*)

namespace {

using weft::Serial;

/// The unknowns are numbered cube by cube.
weft::DistributedMatrix<double, Serial> cubes(std::int64_t edge) {
  const weft::Partition range(MPI_COMM_WORLD, edge * edge * edge);
  std::array<int, 3> grid{};
  MPI_Dims_create(range.ranks(), 3, grid.data());
  using Point = std::array<std::int64_t, 3>;
  const auto number = [&](Point at) {
    std::int64_t cube = 0, inside = 0;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (at[axis] < 0 || at[axis] >= edge * grid[axis]) return std::int64_t{-1};
      cube = cube * grid[axis] + at[axis] / edge;
      inside = inside * edge + at[axis] % edge;
    }
    return cube * range.local_size() + inside;
  };
  const int rank = range.rank();
  const Point corner{rank / grid[2] / grid[1] * edge, rank / grid[2] % grid[1] * edge,
                     rank % grid[2] * edge};
  std::vector<std::int64_t> rows, columns;
  std::vector<double> values;
  for (std::int64_t i = 0; i < range.local_size(); ++i) {
    for (std::size_t k = 0; k < 7; ++k) {
      Point at{corner[0] + i / edge / edge, corner[1] + i / edge % edge, corner[2] + i % edge};
      if (k < 6) at[k / 2] += k % 2 == 0 ? -1 : 1;
      if (number(at) < 0) continue;
      rows.push_back(i);
      columns.push_back(number(at));
      values.push_back(k < 6 ? -1 : 6);
    }
  }
  return {Serial{}, range,
          weft::csr_from_triplets(range.local_size(), range.size(), weft::view_of(rows),
                                  weft::view_of(columns), weft::view_of(values))};
}

double peak_megabytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return static_cast<double>(usage.ru_maxrss) * 1024 / 1e6;
}

void run(std::int64_t edge) {
  const double idle = peak_megabytes();
  const auto A = cubes(edge);
  const weft::Partition& range = A.partition();
  const auto measure = [&](const char* name, const auto& work) {
    counts = {};
    const std::int64_t before = communicator_of(range).rounds();
    work();
    auto most = counts;
    MPI_Allreduce(MPI_IN_PLACE, most.data(), kinds, MPI_INT64_T, MPI_MAX, MPI_COMM_WORLD);
    if (range.rank() != 0) return;
    std::printf(
        "%d ranks, %-12s %5ld messages of %9ld bytes; %4ld all-reduces in %5ld swaps of %7ld "
        "bytes; %3ld other collectives\n",
        range.ranks(), name, most[messages], most[bytes], communicator_of(range).rounds() - before,
        most[swaps], most[swapped_bytes], most[gathers]);
  };
  std::optional<weft::Multigrid<double, Serial>> made;
  measure("set-up", [&] { made.emplace(A); });
  auto& M = made.value();  // NOLINT(bugprone-unchecked-optional-access)
  weft::DistributedVector<double, Serial> b(Serial{}, range), x(Serial{}, range);
  weft::fill(b, 1);
  weft::SolveResult result;
  measure("first solve", [&] { result = weft::cg(A, b, x, M); });
  measure("cycle", [&] { M(b.local(), x.local()); });
  std::array most{static_cast<double>(M.describe().bytes + M.describe().plan_bytes) / 1e6,
                  peak_megabytes() - idle};
  MPI_Allreduce(MPI_IN_PLACE, most.data(), 2, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  if (range.rank() != 0) return;
  std::printf(
      "%d ranks, %zu levels, %ld iterations; the hierarchy holds %.1f MB, and the peak is %.1f "
      "MB\n",
      range.ranks(), M.describe().levels.size(), result.iterations, most[0], most[1]);
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  const int status = example::guarded("weft_benchmark_mpi_traffic", [&] {
    run(example::Options(argc, argv, {{"--edge", "32"}}).integer("--edge", 2, 500));
  });
  if (status != 0) MPI_Abort(MPI_COMM_WORLD, status);
  MPI_Finalize();
}
