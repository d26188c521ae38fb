// The time of a Jacobi-CG iteration over the ranks, on a 7-point stencil.
//
//   mpirun -n 2 weft_benchmark_mpi [--size 128] [--space serial] [--values random|constant]
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <memory>

#include <weft/mpi.hpp>

#include "common/options.hpp"
#include "contenders.hpp"

namespace bench::distributed {
namespace {

/// Scales each row, and its column, by a factor of its own, so that no two values are alike.
void vary(GlobalRows& rows, std::int64_t first) {
  const auto factor = [](std::int64_t i) { return 1.5 + 0.5 * std::sin(static_cast<double>(i)); };
  for (std::int64_t row = 0; row < rows.rows(); ++row) {
    for (std::int64_t k = rows.offsets()[row]; k < rows.offsets()[row + 1]; ++k)
      rows.values()[k] *= factor(first + row) * factor(rows.columns()[k]);
  }
}

template <class Space>
struct Ours {
  Ours(Space space, const weft::Partition& range, const GlobalRows& rows)
      : A(space, range, rows), b(space, range), x(space, range) {
    weft::fill(b, 1);
  }

  double iterate(std::int64_t count) {
    weft::fill(x, 0);
    solver.solve(A, b, x, M, {.rtol = 0, .max_iterations = count});
    return weft::norm2(x);
  }

  weft::DistributedMatrix<double, Space> A;
  weft::Jacobi<double, Space> M{A};
  weft::DistributedVector<double, Space> b, x;
  weft::CgSolver<double, Space> solver;
};

/// The solvers take turns. A round is a solve of `steps` more iterations, less one without them.
std::vector<double> median_seconds(const std::vector<Solver>& solvers) {
  constexpr int rounds = 7, skipped = 2, steps = 20;
  const double expected = solvers[0].iterate(steps);
  for (const Solver& solver : solvers) {
    if (!(std::abs(solver.iterate(steps) - expected) <= 1e-9 * expected))
      throw std::runtime_error(solver.name + " has another result");
  }
  const auto time = [](const Solver& solver, int count) {
    MPI_Barrier(MPI_COMM_WORLD);
    const double start = MPI_Wtime();
    solver.iterate(count);
    return MPI_Wtime() - start;
  };
  std::vector<std::vector<double>> samples(solvers.size());
  for (int round = 0; round < rounds; ++round) {
    for (std::size_t i = 0; i < solvers.size(); ++i)
      samples[i].push_back((time(solvers[i], skipped + steps) - time(solvers[i], skipped)) / steps);
  }
  std::vector<double> medians;
  for (auto& times : samples) {
    std::ranges::sort(times);
    medians.push_back(times[rounds / 2]);
  }
  return medians;
}

template <class Space>
void run(Space space, std::int64_t n, const std::string& values) {
  if (values != "random" && values != "constant")
    throw std::runtime_error("--values is random or constant");
  const auto range = weft::Partition::even(MPI_COMM_WORLD, n * n * n);
  GlobalRows rows = poisson_rows(n, range.first(), range.local_size());
  if (values == "random") vary(rows, range.first());

  Ours<Space> ours(space, range, rows);
  std::vector<Solver> solvers{{"weft", [&](std::int64_t count) { return ours.iterate(count); }}};
#ifdef WEFT_BENCH_PETSC
  for (const Solver& peer : petsc_solvers(rows, range.first())) solvers.push_back(peer);
#endif
  const auto seconds = median_seconds(solvers);
  for (std::size_t i = 0; i < solvers.size() && range.rank() == 0; ++i) {
    std::printf("%d ranks, %-20s %9.1f us an iteration, %.2f times weft's\n", range.ranks(),
                solvers[i].name.c_str(), seconds[i] * 1e6, seconds[i] / seconds[0]);
  }
}

}  // namespace
}  // namespace bench::distributed

int main(int argc, char** argv) {
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  const int status = example::guarded("weft_benchmark_mpi", [&] {
    const example::Options options(
        argc, argv, {{"--size", "128"}, {"--space", "serial"}, {"--values", "random"}});
    example::on_space(options.text("--space"), [&](auto space) {
      bench::distributed::run(space, options.integer("--size", 8, 1000), options.text("--values"));
    });
  });
  if (status != 0) MPI_Abort(MPI_COMM_WORLD, status);
  MPI_Finalize();
}
