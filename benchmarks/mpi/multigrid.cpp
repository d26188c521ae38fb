// Whole multigrid solves of the seven systems over the ranks, from a distributed matrix to 1e-8.
//
//   mpirun -n 2 weft_benchmark_mpi_multigrid [--shrink 2] [--space serial] [--only NAME] [--peers
//   yes|no]
#include <algorithm>
#include <cmath>
#include <cstdio>

#include <weft/mpi.hpp>

#include "common/options.hpp"
#include "contenders.hpp"
#include "support/pdes.hpp"

namespace bench::distributed {
namespace {

using weft::Serial;
using HostView = weft::VectorView<double, Serial>;

/// This rank's part of a system, which every rank first makes whole.
struct Part {
  explicit Part(const System& whole)
      : block(whole.coordinates.size() > 0 ? whole.coordinates.cols() : 1),
        range(weft::Partition::even(MPI_COMM_WORLD, whole.A.rows(), block)),
        is_symmetric(whole.is_symmetric) {
    const weft::Slice own{range.first(), range.local_size()};
    const auto some = weft::submatrix(whole.A, own, weft::all);
    rows = {some.rows(), some.cols(),
            weft::copy_to<GlobalRows::offset_type>(Serial{}, some.offsets()),
            weft::copy_to<GlobalRows::index_type>(Serial{}, some.columns()),
            weft::copy_to(Serial{}, some.values())};
    b = weft::copy_to(Serial{}, whole.b.view().slice(own.first, own.count));
    if (block > 1)
      coordinates = weft::copy_to(
          Serial{}, whole.coordinates.view().slice(
                        weft::Slice{own.first / block, own.count / block}, weft::all));
  }

  std::int64_t block;
  weft::Partition range;
  bool is_symmetric;
  GlobalRows rows;
  weft::Vector<double, Serial> b;
  weft::DenseMatrix<double, Serial> coordinates;
};

template <class Space>
void run(Space space, const std::string& name, const Part& part, [[maybe_unused]] bool with_peers) {
  const weft::DistributedMatrix A(space, part.range, part.rows);
  const weft::DistributedVector b(part.range, weft::copy_to(space, part.b));
  weft::DistributedVector<double, Space> x(space, part.range), r(space, part.range);
  double set_up = 0;
  const auto ours = [&](HostView solution) {
    auto M = part.block > 1 ? weft::Multigrid(A, weft::rigid_body_modes(part.coordinates))
                            : weft::Multigrid(A);
    weft::set_zero(x);
    const auto result = part.is_symmetric ? weft::cg(A, b, x, M) : weft::bicgstab(A, b, x, M);
    weft::copy(x.local(), solution);
    set_up = M.describe().setup_seconds;
    return result.iterations;
  };
  std::vector<WholeSolver> solvers{{"weft", ours}};
#ifdef WEFT_BENCH_PETSC
  if (with_peers)
    std::ranges::copy(petsc_multigrids(part.rows, part.range.first(), part.b, part.is_symmetric,
                                       part.coordinates.flat()),
                      std::back_inserter(solvers));
#endif

  // The solvers take turns. One that is wrong, or twice as slow as the best peer, runs only once.
  weft::Vector<double, Serial> solution({}, part.b.size());
  std::vector<std::vector<double>> times(solvers.size());
  std::vector<std::int64_t> iterations(solvers.size());
  double best_peer = INFINITY;
  for (int round = 0; round < 3; ++round) {
    for (std::size_t i = 0; i < solvers.size(); ++i) {
      if (i > 0 && round > 0 && !(times[i].front() < 2 * best_peer)) continue;
      MPI_Barrier(MPI_COMM_WORLD);
      double seconds = -MPI_Wtime();
      iterations[i] = solvers[i].solve(solution);
      seconds += MPI_Wtime();
      MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
      weft::copy(solution, x.local());
      weft::copy(b, r);
      weft::spmv(-1, A, x, 1, r);
      times[i].push_back(weft::norm2(r) <= 1.1e-8 * weft::norm2(b) ? seconds : INFINITY);
      if (i > 0) best_peer = std::min(best_peer, times[i].back());
    }
  }
  for (auto& own : times) std::ranges::sort(own);
  for (std::size_t i = 0; i < solvers.size() && part.range.rank() == 0; ++i) {
    const double median = times[i][times[i].size() / 2];
    std::printf("%d ranks, %-15s %-18s %8.1f ms, %3ld iterations, ", part.range.ranks(),
                name.c_str(), solvers[i].name.c_str(), median * 1e3,
                static_cast<long>(iterations[i]));
    i == 0 ? std::printf("set-up %.1f ms\n", set_up * 1e3)
           : std::printf("%.2f times weft's\n", median / times[0][1]);
  }
}

}  // namespace
}  // namespace bench::distributed

int main(int argc, char** argv) {
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  const int status = example::guarded("weft_benchmark_mpi_multigrid", [&] {
    const example::Options options(
        argc, argv,
        {{"--shrink", "2"}, {"--space", "serial"}, {"--only", "all"}, {"--peers", "yes"}});
    for (const auto& [name, make] :
         bench::systems(static_cast<int>(options.integer("--shrink", 1, 16)))) {
      if (options.text("--only") != "all" && options.text("--only") != name) continue;
      const bench::distributed::Part part(make());
      example::on_space(options.text("--space"), [&, &system = name](auto space) {
        bench::distributed::run(space, system, part, options.text("--peers") == "yes");
      });
    }
  });
  if (status != 0) MPI_Abort(MPI_COMM_WORLD, status);
  MPI_Finalize();
}
