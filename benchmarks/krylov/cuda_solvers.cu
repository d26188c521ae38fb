// The solvers with Jacobi, beside loops of cuSPARSE and cuBLAS calls.
#include <memory>

#include "krylov/vendor_solvers.cuh"
#include "support/definite.hpp"

namespace bench {
namespace {

template <class T>
struct LinearSystem {
  template <class Matrix>
  explicit LinearSystem(const Matrix& host) : A(weft::copy_to(gpu, host)) {
    weft::spmv(A, weft::copy_to<T>(gpu, random_vector<double>(A.rows(), 1)), b);
    weft::reciprocal(inverse, inverse);
  }

  [[nodiscard]] Multiplier<T> by_cusparse() const {
    const auto plan = std::make_shared<weft::CusparseMatrix<T>>(A, weft::CusparseAlgorithm::alg1);
    return [plan](OnGpu<const T> in, OnGpu<T> out) { return [=] { weft::spmv(*plan, in, out); }; };
  }

  /// `solve(iterations)`, which must take them all.
  template <class Solver, class Matrix>
  std::function<void(std::int64_t)> by_weft(const Matrix& matrix) {
    return [this, &matrix, solver = std::make_shared<Solver>()](std::int64_t iterations) {
      weft::set_zero(x);
      const auto result = solver->solve(matrix, b, x, M, {.rtol = 0, .max_iterations = iterations});
      require_near(static_cast<double>(result.iterations), static_cast<double>(iterations), 0);
    };
  }

  [[nodiscard]] double residual() const {
    GpuVector<T> r(gpu, A.rows());
    return weft::residual(A, x, b, r) / weft::norm2(b);
  }

  /// The time of an iteration, with the first `skipped` and all else in a solve taken off. Each
  /// contender must reach the residual of the first.
  void enter(Contest& contest, const char* name, const std::function<void(std::int64_t)>& solve,
             std::int64_t skipped, bool is_peer = true) {
    const auto run = [=, all = skipped + contest.steps] { solve(all); };
    const auto check = [=, this] {
      weft::fill(x, std::numeric_limits<double>::quiet_NaN());
      run();
      if (reached == 0) reached = residual();
      require_near(residual(), reached, 0.01 * reached + 1e-6);
    };
    contest.contenders.push_back({.name = name, .run = run, .check = check, .is_peer = is_peer});
    if (skipped > 0) contest.contenders.back().lead_in = [=] { solve(skipped); };
  }

  weft::Cuda gpu;
  weft::CsrMatrix<T, weft::Cuda> A;
  weft::TunedMatrix<T, weft::Cuda> tuned = weft::tune(A);
  weft::Jacobi<T, weft::Cuda> M{A};
  GpuVector<T> inverse = weft::diagonal(A), b{gpu, A.rows()}, x{gpu, A.rows()};
  double reached = 0;
};

template <class T>
void judge_cg(LinearSystem<T>& s, Contest& contest, std::int64_t skipped, const Judge& judge) {
  using Solver = weft::CgSolver<T, weft::Cuda>;
  VendorCg<T> vendor(s.by_cusparse(), s.inverse, s.b, s.x);
  auto& entered = contest.contenders;
  s.enter(contest, "weft", s.template by_weft<Solver>(s.tuned), skipped);
  s.enter(contest, "vendor", std::ref(vendor), skipped);
  s.enter(
      contest, "vendor_on_device", [&](std::int64_t k) { vendor.on_device(k); }, skipped, false);
  s.enter(contest, "weft_csr", s.template by_weft<Solver>(s.A), skipped, false);
  std::rotate(entered.begin(), entered.end() - 4, entered.end());
  judge(contest);
}

void stage_cg(const HostMatrix& host, const Judge& judge) {
  LinearSystem<double> s(host);
  const bool is_small = host.entries() < 1'000'000;
  Contest contest{.fence = fence_gpu, .bytes = 0, .contenders = {}, .steps = is_small ? 100 : 16};
  std::optional<weft::SellMatrix<double, weft::Cuda>> sell;
  std::optional<VendorCg<double>> vendor;
  if (weft::storage_bytes(s.A, weft::Format::sell) <= 36 * host.entries()) {
    sell = weft::convert<weft::SellMatrix>(s.A);
    vendor.emplace(
        [&](auto in, auto out) { return cusparse_spmv(sell->view(), in, out)[0].second; },
        s.inverse, s.b, s.x);
    s.enter(contest, "vendor_sell", std::ref(*vendor), 4, false);
  }
  judge_cg(s, contest, 4, judge);
}

/// A whole solve to 1e-8, over its iterations. It also times the paths that other operators take.
template <class T>
void stage_file(const DefiniteFile& file, const Judge& judge) {
  LinearSystem<T> s(weft::read_matrix_market<T>(file.path));
  const std::int64_t steps = std::min<std::int64_t>(weft::cg(s.A, s.b, s.x, s.M).iterations, 1000);
  Contest contest{.fence = fence_gpu, .bytes = 0, .contenders = {}, .steps = steps};
  weft::CgSolver<T, weft::Cuda> solver;
  for (const bool captured : {false, true}) {
    const auto solve = [&, captured](std::int64_t k) {
      weft::set_zero(s.x);
      solver.solve([&](auto in, auto out) { weft::spmv(s.tuned, in, out); }, s.b, s.x, s.M,
                   {.rtol = 0, .max_iterations = k, .capture_callables = captured});
    };
    s.enter(contest, captured ? "weft_graph" : "weft_launches", solve, 0, false);
  }
  contest.figures["steps"] = static_cast<double>(steps);
  judge_cg(s, contest, 0, judge);
}

template <class Solver, class Vendor, int steps, int skipped>
void stage_other(const HostMatrix& host, const Judge& judge) {
  LinearSystem<double> s(host);
  Vendor vendor(s.by_cusparse(), s.inverse, s.b, s.x);
  Contest contest{.fence = fence_gpu, .bytes = 0, .contenders = {}, .steps = steps};
  s.enter(contest, "weft", s.by_weft<Solver>(s.tuned), skipped);
  s.enter(contest, "vendor", std::ref(vendor), skipped);
  judge(contest);
}

/// From CSR on the device to a residual of 1e-8, with all set-up and allocation.
void stage_solution(const HostMatrix& host, const Judge& judge) {
  LinearSystem<double> s(host);
  Contest contest{fence_gpu, 0, {}};
  const auto enter = [&](const char* name, const std::function<void()>& run) {
    const auto check = [&s, run] {
      run();
      require_near(s.residual(), 0, 2e-8);
    };
    contest.contenders.push_back({name, run, check});
  };
  const std::int64_t iterations = weft::cg(s.tuned, s.b, s.x, s.M).iterations;
  enter("weft", [&] {
    weft::set_zero(s.x);
    weft::cg(weft::tune(s.A), s.b, s.x, weft::Jacobi(s.A));
  });
  enter("vendor", [&] {
    auto inverse = weft::diagonal(s.A);
    weft::reciprocal(inverse, inverse);
    VendorCg<double>(s.by_cusparse(), inverse, s.b, s.x)(iterations);
  });
  contest.figures["steps"] = static_cast<double>(iterations);
  judge(contest);
}

std::vector<Family> named(const std::vector<std::string>& names) {
  std::vector<Family> chosen = definite_families();
  std::erase_if(chosen, [&](const Family& f) { return std::ranges::count(names, f.name) == 0; });
  return chosen;
}

const Registration add_cuda_solvers([] {
  if (!weft::Cuda::available()) return;
  const Stage bicgstab =
      stage_other<weft::BicgstabSolver<double, weft::Cuda>, VendorBicgstab, 8, 4>;
  const Stage gmres = stage_other<weft::GmresSolver<double, weft::Cuda>, VendorGmres, 30, 0>;
  add(named({"stencil7", "stencil27", "fem3dof", "mesh", "road", "rmat", "circuit", "random"}),
      {{"cg/large", stage_cg},
       {"bicgstab/large", bicgstab},
       {"gmres/large", gmres},
       {"solution/large", stage_solution}});
  add(named({"small_mesh"}), {{"cg/small", stage_cg},
                              {"bicgstab/small", bicgstab},
                              {"gmres/small", gmres},
                              {"solution/small", stage_solution}});
  for (const DefiniteFile& file : definite_files()) {
    add_contest("cuda/cg/real", file.name, [file](const Judge& judge) {
      file.is_complex ? stage_file<weft::Complex<double>>(file, judge)
                      : stage_file<double>(file, judge);
    });
  }
});

}  // namespace
}  // namespace bench
