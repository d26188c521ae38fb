#include "faults/allocators.hpp"
#include "support/systems.hpp"
#include "support/tuned.hpp"

namespace test {
namespace {

using Values = std::vector<double>;

struct Allocations : testing::Test {
  static constexpr int n = 300;
  HostCsr<> a = network(n, {1, 7}, 0, 5);
  weft::CsrMatrix<double, Space> A = a.on_space();
  Vector<> b = on_space(random_values(n, 1)), x{space(), n};

  template <class Matrix>
  Values product_of(const Matrix& matrix) {
    weft::spmv(matrix, b, x);
    return to_host(x);
  }

  /// Fails each allocation of `work` in turn. After each failure `unharmed` must hold, and all that
  /// was allocated must be free again. `work` returns what it found, which must never change.
  template <class Work>
  void fail_each(const Work& work, const std::function<bool()>& unharmed = [] { return true; }) {
    const Values expected = work(), product = product_of(A);
    std::int64_t failures = 0;
    for (Allocator* allocator : {&host_allocator, &device_allocator}) {
      for (std::int64_t spared = 0;; ++spared) {
        const std::int64_t live = host_allocator.live + device_allocator.live;
        const std::int64_t failing = allocator->failing = allocator->calls + spared;
        bool threw = true;
        try {
          const Values found = work();
          allocator->failing = -1;
          threw = false;
          ASSERT_TRUE(same_bits(found, expected)) << "allocation " << spared;
        } catch (const weft::OutOfMemoryError&) {  // NOLINT(bugprone-empty-catch)
        } catch (const std::bad_alloc&) {          // NOLINT(bugprone-empty-catch)
        }
        allocator->failing = -1;
        if (!threw && allocator->calls <= failing) break;
        failures += threw ? 1 : 0;
        ASSERT_TRUE(unharmed()) << "allocation " << spared;
        ASSERT_LE(host_allocator.live + device_allocator.live, live) << "allocation " << spared;
        ASSERT_TRUE(same_bits(product_of(A), product)) << "allocation " << spared;
      }
    }
    EXPECT_GT(failures, 1);
  }
};

TEST_F(Allocations, MayFailInAConstruction) {
  const auto rows = vector_of<int>({n - 1, 0, n - 1}), columns = vector_of<int>({0, 5, 0});
  const auto values = vector_of({1, 2, 3});
  fail_each([&] { return product_of(weft::copy_to(space(), a.view())); });
  fail_each([&] { return product_of(weft::csr_from_triplets(n, n, rows, columns, values)); });
  fail_each([&] { return product_of(weft::transpose(A)); });
  fail_each([&] { return product_of(weft::add(2, A, 1, weft::lower_triangle(A))); });
  fail_each([&] { return product_of(weft::spgemm(A, weft::upper_triangle(A))); });
  fail_each([&] { return product_of(weft::GalerkinPlan(A, A).multiply(A, A)); });
  fail_each([&] { return product_of(weft::permute(A, weft::rcm(A))); });
}

TEST_F(Allocations, MayFailInAConversion) {
  for (const weft::Format format : weft::all_formats) {
    SCOPED_TRACE(to_string(format));
    const weft::DynamicMatrix converted(A, format);
    fail_each([&] { return product_of(weft::DynamicMatrix(A, format)); });
    fail_each([&] { return product_of(weft::convert<weft::CsrMatrix>(converted)); });
  }
}

TEST_F(Allocations, ThatFailLeaveADynamicMatrixWhole) {
  weft::DynamicMatrix D(A, weft::Format::coo);
  const Values expected = product_of(D);
  const auto there_and_back = [&] {
    if (D.format() != weft::Format::coo) D.switch_to(weft::Format::coo);
    D.switch_to(weft::Format::csr);
    return product_of(D);
  };
  fail_each(there_and_back, [&] {
    D.switch_to(weft::Format::csr);
    return bool(same_bits(product_of(D), expected));
  });
}

TEST_F(Allocations, MayFailInTuning) {
  fail_each([&] { return product_of(weft::transpose_view(A)); });
  fail_each([&] { return product_of(sliced(A, {.transpose = true})); });

  // These new values no longer fit single precision, and so must move.
  auto ones = a.on_space();
  weft::fill(ones.values(), 1);
  auto T = sliced(ones);
  const Values before = product_of(T), after = product_of(A);
  const auto update = [&] {
    T = sliced(ones);
    T.update_values(A);
    return product_of(T);
  };
  fail_each(update, [&] { return product_of(T) == before || product_of(T) == after; });
}

TEST_F(Allocations, MayFailInASolveOrItsPreconditioner) {
  const auto check = [&](Method method, const auto& make) {
    fail_each(
        [&] {
          weft::set_zero(x);
          solve(method, A, b, x, make(), {.max_iterations = 40, .history = true});
          return to_host(x);
        },
        [&] { return std::isfinite(weft::norm2(x)); });
  };
  check(Method::cg, [&] { return weft::Jacobi(A); });
  check(Method::cg, [&] { return weft::Chebyshev(A); });
  check(Method::cg, [&] { return weft::Ic0(A); });
  check(Method::bicgstab, [&] { return weft::BlockJacobi(A, 3); });
  check(Method::bicgstab, [&] { return weft::SymmetricGaussSeidel(A); });
  check(Method::gmres, [&] { return weft::Ilu0(A); });
}

TEST_F(Allocations, MayFailInMultigrid) {
  const weft::MultigridOptions options{.coarsest_rows = 40};
  const auto apply = [&](auto&& M) {
    M(b, x);
    return to_host(x);
  };
  fail_each([&] { return apply(weft::Multigrid(A, options)); });
  weft::Multigrid M(A, options);
  const auto update = [&] {
    M.update_values(A);
    return apply(M);
  };
  const Values expected = update();
  fail_each(update, [&] { return bool(same_bits(update(), expected)); });
}

TEST_F(Allocations, ThatFailLeaveASolverObjectUsable) {
  weft::GmresSolver<double, Space> solver;
  const auto solve_with = [&](std::int64_t restart) {
    weft::set_zero(x);
    solver.solve(A, b, x, {.max_iterations = 9, .restart = restart});
    return to_host(x);
  };
  const Values small = solve_with(2);
  const auto grow = [&] {
    solver = {};
    solve_with(2);
    return solve_with(8);
  };
  fail_each(grow, [&] { return bool(same_bits(solve_with(2), small)); });
}

TEST_F(Allocations, AreNotMadeInSteadyState) {
  const auto T = sliced(A);
  const auto E = weft::convert<weft::HybMatrix>(A);
  const weft::Jacobi jacobi(A);
  const weft::Ilu0 ilu(A);
  weft::Scalar<double, Space> s(space());
  weft::CgSolver<double, Space> cg;
  weft::BicgstabSolver<double, Space> bicgstab;
  weft::GmresSolver<double, Space> gmres;
  const weft::SpgemmPlan plan(A, A);
  auto square = plan.multiply(A, A);
  weft::GalerkinPlan galerkin(A, A);
  auto cube = galerkin.multiply(A, A);
  const Vector<int> indices(space(), n);
  const auto step = [&] {
    plan.multiply(A, A, square);
    galerkin.multiply(A, A, cube);
    weft::gather(b, indices, x);
    weft::spmv(A, b, x);
    weft::spmv(E, b, x);
    weft::spmv_dot(T, b, x, s);
    weft::axpby(s, b, 0.5, x);
    weft::residual(T, b, x, x);
    weft::scale(1 / weft::norm2(x), x);
    cg.solve(T, b, x, jacobi, {.max_iterations = 5});
    bicgstab.solve(A, b, x, ilu, {.max_iterations = 2});
    gmres.solve(E, b, x, jacobi, {.max_iterations = 5});
  };
  step();
  step();
  const std::int64_t calls = host_allocator.calls + device_allocator.calls;
  step();
  EXPECT_EQ(host_allocator.calls + device_allocator.calls, calls);
}

}  // namespace
}  // namespace test
