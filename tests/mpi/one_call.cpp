// `solve`, `Solver` and `lobpcg` on distributed matrices.
#include <numbers>

#include "mpi/systems.hpp"
#include "support/flows.hpp"

namespace test {
namespace {

const auto with_no_options = [](const auto& A, const auto& b, auto&& x,
                                const weft::Partition* /*range*/) {
  return weft::solve(A, b, x, "direct=no");
};

TEST(DistributedSolver, ChoosesAsOneProcessDoes) {
  EXPECT_EQ(expect_one_process_bits(five_point(150), with_no_options).precond, "amg");
  EXPECT_EQ(expect_one_process_bits(five_point(20), with_no_options).precond, "jacobi");

  const Truss truss(3, 8, 4);
  const auto modes = weft::rigid_body_modes(truss.coordinates);
  const auto with_modes = [&](const auto& A, const auto& b, auto&& x,
                              const weft::Partition* range) {
    return range != nullptr ? weft::solve(A, b, x, rows_of(*range, modes))
                            : weft::solve(A, b, x, modes, "direct=no");
  };
  EXPECT_EQ(expect_one_process_bits(truss.a, with_modes).precond, "amg");
}

TEST(DistributedSolver, SaysWhenXDependsOnThePartition) {
  const auto a = five_point(20, 4.1, -1.3, -0.7), symmetric = five_point(20);
  const auto solution = random_values(400, 1);
  for (const auto& range : many_partitions(400, 1)) {
    for (const auto& [matrix, options, precond] :
         {std::tuple{&a, "", "ilu0"},
          {&a, "precond=ilu fill=2 overlap=2 restricted=no", "ilu"},
          {&a, "precond=block-jacobi", "block-jacobi"},
          {&symmetric, "precond=ic0", "ic0"},
          {&symmetric, "precond=ilu0", "ilu0"},
          {&symmetric, "precond=sgs", "sgs"}}) {
      weft::DistributedVector<double, Space> x(space(), range);
      const auto result =
          weft::solve(spread(range, *matrix), spread(range, times(*matrix, solution)), x, options);
      EXPECT_TRUE(result.converged()) << options;
      EXPECT_EQ(result.precond, precond);
      EXPECT_EQ(result.reason.ends_with("depends on the partition"), range.ranks() > 1);
      EXPECT_THAT(to_host(x.local()), near(part_of(range, solution), 1e-2));
    }
  }
}

TEST(DistributedSolver, FallsBackWithoutTheDirectSolver) {
  for (const auto& a : {five_point(12, 2.9), stokes(6)}) {
    const auto range = weft::Partition::even(MPI_COMM_WORLD, a.rows());
    const auto A = spread(range, a);
    auto b = spread(range, times(a, random_values(a.rows(), 1)));
    weft::DistributedVector<double, Space> x(space(), range);
    const auto result = weft::solve(A, b, x);
    EXPECT_TRUE(result.converged()) << result.reason;
    EXPECT_NE(result.precond, "direct");
    const double before = weft::norm2(b);
    weft::spmv(-1, A, x, 1, b);
    EXPECT_LT(weft::norm2(b), 1e-7 * before);
  }
}

TEST(DistributedSolver, SaysSoAfterASubdomainHasFailed) {
  auto a = five_point(10, 4.1, -1.3, -0.7);
  a.values[0] = a.values[1] = a.values[3] = a.values[4] = 1;  // so the second pivot is zero
  const auto range = weft::Partition::even(MPI_COMM_WORLD, 100);
  weft::DistributedVector<double, Space> x(space(), range);
  const auto result = weft::solve(spread(range, a), spread(range, random_values(100, 1)), x);
  EXPECT_TRUE(result.converged());
  EXPECT_NE(result.precond, "ilu0");
  EXPECT_EQ(result.reason.ends_with("depends on the partition"), range.ranks() > 1)
      << result.reason;
}

TEST(DistributedSolver, TakesNewValuesAndSeveralColumns) {
  const auto first = grid(20);  // whose rows aren't sorted
  auto scaled = first;
  for (double& value : scaled.values) value *= 3;
  const auto range = random_partition(400, 1);
  weft::DistributedMatrix A(space(), range, first.rows(range));
  weft::Solver solver(A, "precond=amg");
  weft::Solver alone(first.rows(0, 400), "precond=amg");
  A.update_values(scaled.rows(range));
  solver.update_values(A);
  alone.update_values(scaled.rows(0, 400));

  weft::DenseMatrix<double, weft::Serial> B({}, {400, 3}), X({}, {400, 3});
  const auto loads = random_values(1200, 1);
  weft::copy(weft::view_of(loads), B.flat());
  alone.solve(B, X);
  weft::DenseMatrix<double, Space> found(space(), {range.local_size(), 3});
  EXPECT_EQ(solver.solve(weft::copy_to(space(), rows_of(range, B)), found).size(), 3);
  const auto expected = weft::copy_to(weft::Serial{}, rows_of(range, X));
  EXPECT_TRUE(same_bits(to_host(found.flat()), to_host(expected.flat())));
  EXPECT_ERROR(solver.update_values(spread(range, bar(400))), StructureError, "make a new one");
}

TEST(DistributedSolver, BadInputOnOneRankIsAnErrorOnAll) {
  const auto range = weft::Partition::even(MPI_COMM_WORLD, 100);
  const auto A = spread(range, five_point(10));
  const auto b = spread(range, random_values(100, 1));
  weft::DistributedVector<double, Space> x(space(), range);
  const bool last = is_last_rank();
  for (const char* option :
       {"precond=direct", "precond=field-split", "solver=lsmr", "reorder=yes", "format=ell"})
    EXPECT_ERROR(weft::solve(A, b, x, option), ArgumentError, "takes no distributed matrix");
  EXPECT_ERROR(weft::solve(A, b, x, last ? "rtol=x" : ""), ArgumentError,
               from_last("`rtol` is 'x'"));
  EXPECT_ERROR(weft::solve(A, b.local().slice(0, range.local_size() - (last ? 1 : 0)), x),
               DimensionError, "rows on this rank");
  if (range.ranks() > 1) {
    EXPECT_ERROR(weft::solve(A, b, x, last ? "precond=amg" : ""), ArgumentError,
                 "must be the same on all");
  }
  EXPECT_TRUE(weft::solve(A, b, x).converged());

  auto singular = five_point(10);
  singular.values.back() = 0;
  EXPECT_THAT([&] { weft::solve(spread(range, singular), b, x, "precond=jacobi"); },
              testing::ThrowsMessage<weft::PivotError>(testing::StartsWith(from_last("Jacobi"))));

  auto lopsided = five_point(10);
  lopsided.values[lopsided.offsets[99]] = -3;
  const auto result = weft::solve(spread(range, lopsided), b, x, "solver=cg max-iters=2");
  EXPECT_THAT(result.advice, testing::HasSubstr("see row 90, column 100"));
}

TEST(DistributedLobpcg, FindsTheModesOfAMembrane) {
  constexpr int side = 24, n = side * side;
  const auto value = [](int i, int j) {
    return (4 - 2 * std::cos(i * std::numbers::pi / (side + 1)) -
            2 * std::cos(j * std::numbers::pi / (side + 1))) /
           1e-3;
  };
  for (const auto& range : many_partitions(n, 1)) {
    const auto K = spread(range, five_point(side));
    const auto mass = spread(range, scaled_by(five_point(side, 1, 0, 0), 1e-3));
    weft::DenseMatrix<double, Space> X(space(), {range.local_size(), 4});
    const auto found = weft::lobpcg(K, mass, X, weft::Multigrid(K));
    EXPECT_TRUE(found.converged());
    EXPECT_LT(found.iterations, 25);
    EXPECT_THAT(found.values, near({value(1, 1), value(1, 2), value(2, 1), value(2, 2)}, 1e-8));
    const weft::DistributedVectorView lowest(range, X.view().slice(weft::all, 0));
    EXPECT_NEAR(1e-3 * weft::dot(lowest, lowest), 1, 1e-12);

    weft::DenseMatrix<double, Space> next(space(), {range.local_size(), 1});
    EXPECT_THAT(weft::lobpcg(K, mass, next, weft::Multigrid(K), {.constraints = X.view()}).values,
                near({value(1, 3)}, 1e-8));
    weft::DenseMatrix<double, Space> wrong(space(),
                                           {range.local_size() + (is_last_rank() ? 1 : 0), 1});
    EXPECT_ERROR(weft::lobpcg(K, wrong), DimensionError, from_last("lobpcg: A is"));
  }
}

TEST(DistributedOperator, MakesACallableCollective) {
  for (const auto& range : many_partitions(400, 1)) {
    const auto K = spread(range, five_point(20));
    const auto mass = spread(range, five_point(20, 1, 0.1, 0.1));
    const weft::DistributedOperator A(range, [&](auto x, auto y) { weft::spmv(K, x, y); });
    const weft::DistributedOperator B(range,
                                      [&](const auto& x, auto& y) { weft::spmv(mass, x, y); });
    weft::Multigrid M(K);
    const auto block = [&](std::int64_t more = 0) {
      return weft::DenseMatrix<double, Space>(space(), {range.local_size() + more, 3});
    };
    auto X = block(), Y = block(), Z = block(), W = block(), wrong = block(is_last_rank() ? 1 : 0);
    const auto expected = weft::lobpcg(K, mass, X, M).values;
    EXPECT_THAT(weft::lobpcg(A, mass, Y, M).values, near(expected, 1e-9));
    EXPECT_THAT(weft::lobpcg(A, B, Z, M).values, near(expected, 1e-9));
    EXPECT_NEAR(weft::lobpcg(A, W).values[0], 4 - 4 * std::cos(std::numbers::pi / 21), 1e-9);
    EXPECT_ERROR(weft::lobpcg(A, wrong), DimensionError, "this rank's range");

    const auto b = spread(range, random_values(400, 1));
    Vector<> x(space(), range.local_size()), y(space(), range.local_size());
    EXPECT_EQ(weft::cg(A, b.local(), x, M).iterations, weft::cg(K, b.local(), y, M).iterations);
    EXPECT_THAT(to_host(x), near(to_host(y), 1e-9));
  }
}

TEST(DistributedEigs, ShiftsBelowNegativeEigenvalues) {
  const auto a = five_point(40, 3.5), b = five_point(40, 1, 0.1, 0.1);
  const auto range = random_partition(1600, 2);
  const auto A = spread(range, a), B = spread(range, b);
  for (const bool has_mass : {false, true}) {
    weft::DenseMatrix<double, weft::Serial> whole({}, {1600, 3});
    weft::DenseMatrix<double, Space> X(space(), {range.local_size(), 3});
    const auto alone =
        has_mass ? weft::eigs(a.view(), b.view(), whole) : weft::eigs(a.view(), whole);
    const auto found = has_mass ? weft::eigs(A, B, X) : weft::eigs(A, X);
    EXPECT_TRUE(found.converged());
    EXPECT_LT(found.shift, 0);
    EXPECT_THAT(found.values, near(alone.values, 1e-9));
  }
}

}  // namespace
}  // namespace test
