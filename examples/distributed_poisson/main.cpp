// Solves Poisson's equation on a cube, with each rank building and holding its own rows alone. Its
// iterations and its error are the same on any number of ranks.
//
//   mpirun -n 4 distributed_poisson --size 128 --space serial
#include <cstdio>

#include <weft/mpi.hpp>

#include "common/options.hpp"
#include "poisson.hpp"

template <class Space>
void solve_poisson(Space space, std::int64_t n) {
  const auto rows = weft::Partition::even(MPI_COMM_WORLD, n * n * n);
  const weft::DistributedMatrix A(space, rows, poisson_rows(n, rows.first(), rows.local_size()));

  weft::DistributedVector<double, Space> ones(space, rows), b(space, rows), x(space, rows);
  weft::fill(ones, 1.0);
  weft::spmv(A, ones, b);

  const double start = MPI_Wtime();
  const auto result = weft::cg(A, b, x, weft::Multigrid(A), {.rtol = 1e-10});
  const double seconds = MPI_Wtime() - start;

  weft::axpy(-1, ones, x);
  const double error = weft::norm_inf(x);  // collective, so not inside the `if`
  if (rows.rank() == 0) {
    std::printf(
        "%lld rows on %d ranks (%s): %s after %lld iterations and %.3g s; the largest error is "
        "%.1e\n",
        static_cast<long long>(A.rows()), rows.ranks(), Space::name, to_string(result.status),
        static_cast<long long>(result.iterations), seconds, error);
  }
}

int main(int argc, char** argv) {
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  const int status = example::guarded("distributed_poisson", [&] {
    const example::Options options(argc, argv, {{"--size", "64"}, {"--space", "serial"}});
    const int n = options.integer("--size", 1, 100'000);
    example::on_space(options.text("--space"), [&](auto space) { solve_poisson(space, n); });
  });
  if (status != 0) MPI_Abort(MPI_COMM_WORLD, status);  // the fault may be this rank's alone
  MPI_Finalize();
}
