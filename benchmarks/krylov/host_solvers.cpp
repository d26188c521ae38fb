// Jacobi-CG to 1e-8 on the CPU, with all its set-up, beside Eigen's.
#include <Eigen/IterativeLinearSolvers>
#include <Eigen/SparseCore>
#include <string>

#include "support/compare.hpp"
#include "support/definite.hpp"

namespace bench {
namespace {

void stage(int threads, const Judge& judge) {
  using Sparse = Eigen::SparseMatrix<double, Eigen::RowMajor>;
  const Host host = host_with(threads);
  const auto A = weft::copy_to(host, generated("poisson3d:100").make());
  const std::int64_t n = A.rows();
  weft::Vector<double, Host> b(host, n), x(host, n), r(host, n);
  weft::spmv(A, random_vector<double>(n, 1), b);

  Contest contest{
      .fence = [] {}, .bytes = 0, .contenders = {}, .rest = std::chrono::milliseconds(20)};
  const auto enter = [&](const char* name, bool is_peer, const std::function<void()>& solve) {
    const auto run = [&x, solve] {
      weft::set_zero(x);
      solve();
    };
    const auto check = [&, run] {
      run();
      require_near(weft::residual(A, x, b, r), 0, 1.01e-8 * weft::norm2(b));
    };
    contest.contenders.push_back({.name = name, .run = run, .check = check, .is_peer = is_peer});
  };
  enter("weft", false, [&] { weft::cg(weft::tune(A), b, x, weft::Jacobi(A)); });
  enter("weft_csr", false, [&] { weft::cg(A, b, x, weft::Jacobi(A)); });
  // Both triangles, by rows, is the form in which Eigen's product has threads.
  enter("eigen", true, [&] {
    Eigen::setNbThreads(threads);
    const Eigen::Map<const Sparse> matrix(n, n, A.entries(), A.offsets().data(), A.columns().data(),
                                          A.values().data());
    Eigen::ConjugateGradient<Sparse, Eigen::Lower | Eigen::Upper> solver(matrix);
    solver.setTolerance(1e-8);
    Eigen::VectorXd::Map(x.data(), n) = solver.solve(Eigen::VectorXd::Map(b.data(), n));
  });
  judge(contest);
}

const Registration add_host_solvers([] {
  for (const int threads : host_thread_counts()) {
    add_contest("host/cg", "poisson3d:100/threads:" + std::to_string(threads),
                [threads](const Judge& judge) { stage(threads, judge); });
  }
});

}  // namespace
}  // namespace bench
