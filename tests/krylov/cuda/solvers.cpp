#include "support/streams.hpp"
#include "support/systems.hpp"

namespace test {
namespace {

TEST(CudaSolver, ACallableIsCapturedOnlyOnRequest) {
  const auto A = tridiagonal<double>(900, -1, [](int) { return 2; }, -1).on_space();
  for (const bool requested : {false, true}) {
    std::int64_t calls = 0, captured = 0;
    const auto product = [&](auto in, auto out) {
      ++calls;
      captured += out.space() != space() ? 1 : 0;
      weft::spmv(A, in, out);
    };
    const auto found = solved(Method::cg, space(), product, random_values(900, 1),
                              {.capture_callables = requested});
    EXPECT_TRUE(found.result.converged());
    EXPECT_EQ(captured > 0, requested);
    EXPECT_EQ(calls < found.result.iterations, requested);
  }
}

TEST(CudaSolver, AFaultDuringCaptureLeavesTheSolverUsable) {
  const auto A = tridiagonal<double>(900, -1, [](int) { return 2; }, -1).on_space();
  const auto b = on_space(random_values(900, 1));
  Vector<> x(space(), 900);
  weft::CgSolver<double, Space> solver;
  const auto waits = [&](auto in, auto out) {
    weft::spmv(A, in, out);
    out.space().fence();
  };
  EXPECT_THROW(solver.solve(waits, b, x, {.capture_callables = true}), weft::CudaError);
  EXPECT_TRUE(solver.solve(A, b, x, weft::BlockJacobi(A, 2)).converged());
}

TEST(CudaSolver, LaterSolvesAllocateNothingAndKeepToTheirStream) {
  const weft::Stream own, other;
  const auto A = weft::copy_to(own.space(), network(5000, {1, 70}).view());
  const auto b = weft::copy_to(own.space(), on_space(random_values(5000, 2)));
  const weft::BlockJacobi blocks(A, 2);
  const weft::Jacobi diagonal(A);
  Vector<> x(own.space(), 5000);
  weft::CgSolver<double, Space> cg;
  weft::GmresSolver<double, Space> gmres;
  std::int64_t most = 0;
  const auto watch = [&](std::int64_t /*iterations*/, double /*residual*/) {
    most = std::max(most, pool_used());
    return true;
  };
  const weft::SolveOptions options{
      .rtol = 1e-12, .restart = 8, .monitor = watch, .monitor_interval = 40};
  const auto solve_all = [&] {
    weft::set_zero(x);
    EXPECT_TRUE(gmres.solve(A, b, x, blocks, options).converged());
    weft::set_zero(x);
    EXPECT_TRUE(cg.solve(A, b, x, blocks, options).converged());
    weft::set_zero(x);
    EXPECT_TRUE(cg.solve(A, b, x, diagonal, options).converged());
  };
  solve_all();
  const std::int64_t before = pool_used();
  most = 0;
  Gate elsewhere(other.space()), by_default(weft::Cuda{});
  solve_all();
  EXPECT_LE(most, before);
  EXPECT_TRUE(elsewhere.still_closed());
  EXPECT_TRUE(by_default.still_closed());
  elsewhere.open();
}

TEST(CudaSolver, ThreadsSolveAtOnceWithOneMatrix) {
  const auto A = network(20'000, {1, 150}).on_space();
  const weft::Jacobi diagonal(A);
  const weft::Ilu0 factors(A);
  const auto b = random_values(20'000, 3);
  const auto run = [&](int t, Space on) {
    return t % 2 == 0 ? solved(Method::cg, on, A, b, {}, diagonal)
                      : solved(Method::bicgstab, on, A, b, {.rtol = 1e-13}, factors);
  };
  const Solved<double> expected[] = {run(0, space()), run(1, space())};
  std::vector<std::jthread> threads;
  threads.reserve(8);
  for (int t = 0; t < 8; ++t) {
    threads.emplace_back([&, t] {
      const weft::Stream stream;
      run(t, t < 4 ? stream.space() : space()).expect_same_as(expected[t % 2]);
    });
  }
}

template <class T>
void solve_with_values_aligned_to_one_part() {
  const auto a = tridiagonal<T>(900, -1, [](int) { return T(3, 1); }, -1);
  const auto A = a.on_space();
  Vector<weft::RealOf<T>> parts(space(), 2 * A.entries() + 1);
  const weft::VectorView values(space(), reinterpret_cast<T*>(parts.data() + 1), A.entries());
  weft::copy(A.values(), values);
  const weft::CsrView loose(space(), 900, 900, A.entries(), A.offsets().data(), A.columns().data(),
                            values.data());
  const auto b = on_space(random_values<T>(900, 1));
  Vector<T> x(space(), 900), expected(space(), 900);
  EXPECT_TRUE(weft::bicgstab(A, b, expected, {.rtol = 1e-4}).converged());
  EXPECT_TRUE(weft::bicgstab(loose, b, x, {.rtol = 1e-4}).converged());
  EXPECT_TRUE(same_bits(to_host(x), to_host(expected)));
}

TEST(CudaSolver, TakesComplexValuesThatAreAlignedToOnePart) {
  solve_with_values_aligned_to_one_part<Z>();
  solve_with_values_aligned_to_one_part<weft::Complex<float>>();
}

TEST(CudaSolver, ATriangularSolveOfManyBlocksCanBeReplayed) {
  const weft::Stream stream;
  const weft::Cuda on = stream.space();
  const auto a = network(20'000, {150, 1000});
  const auto host_r = random_values(20'000, 4);
  std::vector<double> expected(host_r.size());
  weft::Ilu0(a.view())(weft::view_of(host_r), weft::view_of(expected));

  const weft::Ilu0 M(weft::copy_to(on, a.view()));
  const auto r = weft::copy_to(on, weft::view_of(host_r));
  Vector<> z(on, r.size());
  const Graph graph(on, [&] { M(r, z); });
  for (int round = 0; round < 3; ++round) {
    weft::set_zero(z);
    graph.launch(on);
    EXPECT_TRUE(same_bits(to_host(z), expected));
  }
}

TEST(CudaSolver, ACapturedPreconditionerSeesNewValues) {
  const weft::Stream stream;
  auto A = weft::copy_to(stream.space(), csr_from_dense({{2, 0}, {2, 4}}));
  weft::Ilu0 M(A);
  const auto r = weft::copy_to(stream.space(), vector_of({8, 24}));
  Vector<> z(stream.space(), 2);
  const Graph graph(stream.space(), [&] { M(r, z); });
  weft::scale(2, A.values());
  M.update_values(A);
  graph.launch(stream.space());
  EXPECT_THAT(to_host(z), ElementsAre(2, 2));
}

}  // namespace
}  // namespace test
