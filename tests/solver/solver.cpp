#include "support/flows.hpp"
#include "support/physical.hpp"

namespace test {
namespace {

using testing::Not;

template <class Matrix, class T, class Options = weft::SolverOptions>
Solved<T> solved_once(const Matrix& A, const std::vector<T>& b, const Options& options = {}) {
  weft::Vector<T, typename Matrix::space_type> x(A.space(), A.cols());
  auto result = weft::solve(A, weft::copy_to(A.space(), weft::view_of(b)), x, options);
  return {result, to_host(x)};
}

/// Solves for a known x, with the choices and the bits of Serial.
template <class T>
weft::SolveResult expect_solved(const HostCsr<T>& a, const weft::SolverOptions& options = {}) {
  const auto x = random_values<T>(a.cols, 3), b = times(a, x);
  const auto found = solved_once(a.on_space(), b, options);
  const auto on_serial = solved_once(a.view(), b, options);
  EXPECT_EQ(found.result.status, SolveStatus::converged) << found.result.reason;
  EXPECT_LT(relative_error(found.x, x), is_single<T> ? 2e-3 : 1e-4);
  found.expect_same_as(on_serial);
  EXPECT_EQ(found.result.reason, on_serial.result.reason);
  return found.result;
}

std::string pairing(const weft::SolveResult& result) {
  return result.solver + " " + result.precond;
}

template <class T>
class OneCall : public testing::Test {};
TYPED_TEST_SUITE(OneCall, ValueTypes);

TYPED_TEST(OneCall, ChoosesBySymmetry) {
  EXPECT_EQ(pairing(expect_solved(chain<TypeParam>(200))), "cg jacobi");
  const auto drifting = expect_solved(network<TypeParam>(200, {1, 14}, 0.5));
  EXPECT_EQ(pairing(drifting), "bicgstab ilu0");
  EXPECT_EQ(drifting.reason, "A isn't symmetric or Hermitian");
  EXPECT_EQ(drifting.advice, "");
}

TEST(OneCallChoice, IsMultigridForALargePde) {
  const auto found = expect_solved(five_point(142));
  EXPECT_EQ(pairing(found), "cg amg");
  EXPECT_EQ(found.format, "csr");
  EXPECT_LE(found.iterations, 16);
}

TEST(OneCallChoice, IsAFieldSplitForASaddlePoint) {
  const auto found = expect_solved(stokes(20));
  EXPECT_EQ(pairing(found), "gmres field-split");
  EXPECT_THAT(found.reason, HasSubstr("saddle point"));
  EXPECT_EQ(expect_solved(stokes(20), {.solver = "minres"}).precond, "field-split");
}

TEST(OneCallChoice, FallsBack) {
  const auto found = solved_once(csr_from_dense({{1, 2}, {2, 1}}), std::vector{1.0, 0.0});
  EXPECT_THAT(found.x, near(std::vector{-1 / 3.0, 2 / 3.0}, 1e-14));
  EXPECT_THAT(found.result.reason, HasSubstr("cg with jacobi ended in breakdown"));
}

TEST(OneCallChoice, IsDirectWhereIteratingIsSlower) {
  if (!weft::has_direct_solver()) GTEST_SKIP() << "SuiteSparse is missing";
  const auto waves = five_point(60, 3.0);
  const auto found = expect_solved(waves);
  EXPECT_EQ(pairing(found), "gmres direct");
  EXPECT_LE(found.iterations, 3);
  const auto A = waves.on_space();
  const auto b = random_values(3600, 1);
  const auto watched = solved_once(
      A, b, {.monitor = [](std::int64_t, double) { return true; }, .monitor_interval = 7});
  watched.expect_same_as(solved_once(A, b));
}

TEST(OneCallChoice, IsNeverDirectIfThatIsForbiddenOrTooLarge) {
  const auto waves = five_point(24, 3.0);
  EXPECT_NE(expect_solved(waves, {.direct = false}).precond, "direct");
  EXPECT_NE(expect_solved(waves, {.max_direct_bytes = 1000}).precond, "direct");
}

TEST(OneCallFailure, KeepsTheBestXAndGivesAdvice) {
  const auto found = solved_once(csr_from_dense({{1, -1, 0}, {-1, 2, -1}, {0, -1, 1}}),
                                 std::vector{1.0, 0.0, -0.999});
  EXPECT_EQ(found.result.status, SolveStatus::singular);
  EXPECT_LT(found.result.residual, 1e-3);
  EXPECT_THAT(found.result.advice, HasSubstr("null space"));
}

TEST(OneCallFailure, EndsWhenCancelledOrOutOfIterations) {
  const auto A = five_point(20).on_space();
  const auto b = random_values(400, 1);
  std::vector<std::string> attempts;
  const auto cancelled =
      solved_once(A, b,
                  {.monitor = [](std::int64_t done, double) { return done < 5; },
                   .on_attempt = [&](const std::string& attempt) { attempts.push_back(attempt); }});
  EXPECT_EQ(cancelled.result.status, SolveStatus::cancelled);
  EXPECT_EQ(cancelled.result.iterations, 5);
  EXPECT_THAT(attempts, ElementsAre("cg with jacobi"));
  const auto limited = solved_once(A, b, "max-iters=3").result;
  EXPECT_EQ(limited.iterations, 3);
  EXPECT_THAT(limited.reason, Not(HasSubstr("ended")));
}

TEST(OneCallOperands, MayBeInAnyFormatOrEmpty) {
  const auto A = network(90, {1, 9}).on_space();
  const auto b = random_values(90, 1);
  solved_once(weft::tune(A), b).expect_same_as(solved_once(A, b));
  EXPECT_EQ(solved_once(A, b, "format=ell").result.format, "ell");
  EXPECT_TRUE(solved_once(weft::CsrMatrix<double, Space>(space(), 0, 0), std::vector<double>())
                  .result.converged());
}

TEST(OneCallOperands, AreChecked) {
  const auto A = csr_from_dense({{2, 0}, {0, 4}});
  Vector<> x(space(), 2), longer(space(), 3);
  EXPECT_ERROR(weft::solve(A, longer, x), DimensionError, "b has 3 rows");
  EXPECT_ERROR(weft::solve(A, x, x, {}), ArgumentError, "x overlaps b");
  const auto wide = csr_from_dense({{1, 0, 0}, {0, 2, 0}});
  EXPECT_ERROR(weft::solve(wide, x, longer), DimensionError, "`solver=lsmr`");
  EXPECT_THAT(solved_once(wide, std::vector{1.0, 4.0}, "solver=lsmr").x,
              near(std::vector{1.0, 2.0, 0.0}, 1e-12));
}

TEST(SolverSetUp, StartsWithWhatHasWorked) {
  auto A = csr_from_dense({{1, 2}, {2, 1}});
  int attempts = 0;
  weft::Solver solver(A, {.on_attempt = [&](const std::string&) { ++attempts; }});
  const auto b = on_space(std::vector{1.0, 0.0});
  Vector<> x(space(), 2);
  EXPECT_TRUE(solver.solve(b, x).converged());
  EXPECT_EQ(attempts, 2);
  weft::scale(2, A.values());
  solver.update_values(A);
  EXPECT_TRUE(solver.solve(b, x).converged());
  EXPECT_EQ(attempts, 3);
  EXPECT_THAT(to_host(x), near(std::vector{-1 / 6.0, 1 / 3.0}, 1e-14));
}

TEST(SolverSetUp, TakesNewValuesForEachPreconditioner) {
  const auto before = five_point(12).on_space(), after = five_point(12, 4.5).on_space();
  const auto b = random_values(144, 1);
  for (const std::string_view name : weft::preconditioner_names()) {
    if (name == "field-split" || (name == "direct" && !weft::has_direct_solver())) continue;
    SCOPED_TRACE(name);
    const weft::SolverOptions options{.precond = std::string(name)};
    weft::Solver solver(before, options);
    Vector<> x(space(), 144);
    solver.solve(on_space(b), x);
    solver.update_values(std::cref(after));
    weft::set_zero(x);
    const auto result = solver.solve(on_space(b), x);
    const auto afresh = solved_once(after, b, options);
    EXPECT_EQ(result.iterations, afresh.result.iterations);
    EXPECT_THAT(to_host(x), near(afresh.x, 1e-7));
  }
}

TEST(SolverSetUp, ChoosesAgainForValuesOfAnotherKind) {
  weft::Solver solver(five_point(12).on_space());
  EXPECT_NO_THROW(weft::Solver(five_point(12, 4, -1.5, -0.5).on_space(), "shift=0.1")
                      .update_values(five_point(12).on_space()));
  solver.update_values(five_point(12, 4, -1.5, -0.5).on_space());
  Vector<> x(space(), 144);
  EXPECT_EQ(pairing(solver.solve(on_space(random_values(144, 1)), x)), "bicgstab ilu0");
}

TEST(SolverSetUp, KeepsItsOwnCopyAndRefusesAnotherPattern) {
  auto A = csr_from_dense({{2, 1}, {0, 4}});
  weft::Solver solver(A);
  weft::set_zero(A.values());
  EXPECT_ERROR(solver.update_values(csr_from_dense({{2, 0}, {1, 4}})), StructureError, "pattern");
  Vector<> x(space(), 2);
  solver.solve(on_space(std::vector{4.0, 8.0}), x);
  EXPECT_THAT(to_host(x), near(std::vector{1.0, 2.0}, 1e-14));
}

TEST(SolverColumns, HaveTheirOwnStatusAndTheBitsOfSingleSolves) {
  const auto A = five_point(9, 1.3).on_space();
  auto values = random_values(3 * 81, 1);
  values[81] = std::numeric_limits<double>::quiet_NaN();
  weft::DenseMatrix<double, Space> B(space(), {81, 3}, weft::Layout::column_major),
      X(space(), {81, 3});
  weft::copy(weft::view_of(values), B.flat());
  const auto results = weft::solve(A, B, X);
  ASSERT_EQ(results.size(), 3);
  EXPECT_EQ(results[1].status, SolveStatus::not_finite);
  for (const int j : {0, 2}) {
    EXPECT_TRUE(results[j].converged());
    Solved<double>{results[j], to_host(X.view().slice(weft::all, j))}.expect_same_as(
        solved_once(A, to_host(B.view().slice(weft::all, j))));
  }
}

/// Eleven columns, which converge after different counts of iterations, or at once, or not at all.
template <class T>
void expect_bits_of_single_solves(const HostCsr<T>& a, weft::SolverOptions options) {
  const std::int64_t n = a.cols;
  const auto A = a.on_space();
  auto values = random_values<T>(11 * n, 1);
  std::fill_n(values.begin() + n, n, T{});
  std::fill_n(values.begin() + 2 * n + 1, n - 1, T{});
  std::fill_n(values.begin() + 3 * n, n, T(1e20));
  values[4 * n] = std::numeric_limits<weft::RealOf<T>>::quiet_NaN();
  weft::DenseMatrix<T, Space> B(space(), {n, 11}, weft::Layout::column_major), X(space(), {n, 11});
  weft::copy(weft::view_of(values), B.flat());
  options.history = true;
  const auto results = weft::solve(A, B, X, options);
  EXPECT_EQ(results.at(4).status, SolveStatus::not_finite);
  weft::Solver solver(A, options);
  for (const int j : {0, 1, 2, 3, 7, 10}) {
    Vector<T> x(space(), n);
    const auto alone = solver.solve(B.view().slice(weft::all, j), x);
    Solved<T>{results.at(j), to_host(X.view().slice(weft::all, j))}.expect_same_as(
        {alone, to_host(x)});
  }
}

TYPED_TEST(OneCall, SharesAMultigridCycleAmongColumns) {
  expect_bits_of_single_solves(five_point<TypeParam>(20), {.precond = "amg"});
}

TEST(SolverColumns, MarchTogetherInEachMethod) {
  for (const char* method : {"bicgstab", "minres", "fcg", "cocg", "gmres"})
    expect_bits_of_single_solves(five_point(16), {.solver = method, .precond = "amg"});
}

TEST(SolverColumns, ShareTheProductsOfALargeMatrix) {
  HostCsr<double> a{.cols = 4000};
  const auto values = random_values(4000 * 160, 2);
  for (int i = 0; i < 4000; ++i) {
    for (int k = 0; k < 160; ++k)
      a.add((i + k * k) % 4000, values[160 * i + k] + (k == 0 ? 300 : 0));
    a.end_row();
  }
  expect_bits_of_single_solves(a, {.solver = "bicgstab", .precond = "jacobi", .rtol = 1e-4});
}

TEST(SolverText, SetsTheStruct) {
  const auto options = weft::parse_solver_options(
      "  solver=gmres precond=ilu\nfill=3 max_iters=7 rtol=1e-3 direct=no");
  EXPECT_EQ(options.solver + options.precond, "gmresilu");
  EXPECT_EQ(options.fill, 3);
  EXPECT_EQ(options.max_iterations, 7);
  EXPECT_EQ(options.rtol, 1e-3);
  EXPECT_FALSE(options.direct);
}

TEST(SolverText, AWrongOptionGetsTheRightOnes) {
  const auto A = csr_from_dense({{1}});
  EXPECT_ERROR(weft::Solver(A, "tol=1"), ArgumentError, "are solver, precond, rtol");
  EXPECT_ERROR(weft::Solver(A, "precond=mg"), ArgumentError, "must be none or jacobi");
  EXPECT_ERROR(weft::Solver(A, {.solver = "CG"}), ArgumentError, "must be cg or");
  EXPECT_ERROR(weft::Solver(A, "rtol = 1"), ArgumentError, "name=value");
  EXPECT_ERROR(weft::Solver(A, "rtol=1,5"), ArgumentError, "'1,5'");
  EXPECT_ERROR(weft::Solver(A, "fill=2"), ArgumentError, "would do nothing");
  EXPECT_ERROR(weft::Solver(A, "precond=direct direct=no"), ArgumentError, "forbids");
}

TEST(StudyMatrix, FindsSymmetriesSignsAndBlocks) {
  const auto study = weft::study_matrix(csr_from_dense({{2, -2, 0}, {-2, -5, 3}, {0, 3.001, 0}}));
  EXPECT_EQ(study.asymmetric_row, 1);
  EXPECT_EQ(study.asymmetric_column, 2);
  EXPECT_THAT((std::array{study.positive_rows, study.negative_rows, study.zero_diagonal_rows,
                          study.balanced_rows}),
              testing::Each(1));
  const auto damped = weft::study_matrix(
      tridiagonal<Z>(6, Z(1, 1), [](int) { return Z(4, 0); }, Z(1, 1)).on_space());
  EXPECT_FALSE(damped.is_hermitian());
  EXPECT_TRUE(damped.equals_transpose);
  EXPECT_EQ(damped.block_size, 1);
  const weft::BsrMatrix<double, Space> blocks =
      weft::convert<weft::BsrMatrix>(chain(30).on_space(), {.block_size = 3});
  EXPECT_EQ(weft::study_matrix(blocks).block_size, 3);
}

}  // namespace
}  // namespace test
