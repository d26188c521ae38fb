// `converged` means that x is right, and any other end comes soon, with its cause and the best x.
#include "support/physical.hpp"

namespace test {
namespace {

class Stopping : public testing::TestWithParam<Method> {
 protected:
  /// Calls `check` with the solves from zero, without a preconditioner and with Jacobi. They must
  /// have the bits of Serial's.
  template <class T, class Check>
  static void solve_both_ways(const HostCsr<T>& a, const std::vector<T>& b,
                              const weft::SolveOptions& options, const Check& check) {
    const Method m = GetParam();
    const auto A = a.on_space();
    const auto plain = solved(m, space(), A, b, options);
    plain.expect_same_as(solved(m, weft::Serial{}, a.view(), b, options));
    check(plain);
    SCOPED_TRACE("with Jacobi");
    const auto scaled = solved(m, space(), A, b, options, weft::Jacobi(A));
    scaled.expect_same_as(solved(m, weft::Serial{}, a.view(), b, options, weft::Jacobi(a.view())));
    check(scaled);
  }

  static void expect_solution(const HostCsr<>& a, const std::vector<double>& b,
                              const std::vector<double>& x, double error) {
    solve_both_ways(a, b, {}, [&](const Solved<double>& found) {
      EXPECT_EQ(found.result.status, SolveStatus::converged);
      EXPECT_THAT(found.x, near(x, error));
    });
  }
};
INSTANTIATE_TEST_SUITE_P(Each, Stopping, testing::ValuesIn(methods),
                         testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Symmetric, Stopping, testing::ValuesIn(other_symmetric_methods),
                         testing::PrintToStringParamName());

TEST_P(Stopping, PenaltyRowsHideNoOthers) {
  for (const double penalty : {1e12, 1e30, 1e200}) {
    SCOPED_TRACE(penalty);
    expect_solution(bar(10, 1, penalty), at_ends(10, penalty, 2 * penalty), straight_line(10, 1, 2),
                    1e-9);
    auto a = five_point(15);
    for (int i = 0; i < 15; ++i) a.values[a.offsets[i] + (i > 0 ? 1 : 0)] = penalty;
    const auto x = straight_line(225, 1.1, 2.3);
    expect_solution(a, times(a, x), x, 1e-5);
  }
}

TEST_P(Stopping, APenaltyRowWithALargeValueHidesNoOthers) {
  const HostCsr<> a{4, {0, 1, 3, 6, 8}, {0, 1, 2, 1, 2, 3, 2, 3}, {1e30, 2, -1, -1, 2, -1, -1, 2}};
  expect_solution(a, {1e37, 1, 1, 1}, {1e7, 1.5, 2, 1.5}, 0.1);
}

TEST_P(Stopping, AConductorInsideAnInsulatorIsNotLeftBehind) {
  // Five layers of four elements, held at 3 and at 0. The insulating two take half the drop each.
  const auto k = [](int element) { return element / 4 % 2 == 0 ? 1e-10 : 1e-19; };
  HostCsr<> a{.cols = 19};
  std::vector<double> x(19);
  for (int i = 0; i < 19; ++i) {
    if (i > 0) a.add(i - 1, -k(i));
    a.add(i, k(i) + k(i + 1));
    if (i < 18) a.add(i + 1, -k(i + 1));
    a.end_row();
    x[i] = 3 - 0.375 * (std::clamp(i - 3, 0, 4) + std::clamp(i - 11, 0, 4));
  }
  expect_solution(a, at_ends(19, 3e-10, 0), x, 1e-4);
}

/// Seven upright layers in a square, of conductivity `jump` and 1 in turn, held at 0 on the left
/// and at 1 on the right. Solves it with `Ilu0`, and returns the status and the largest error.
template <class T>
std::pair<SolveStatus, double> solve_layers(Method method, double jump) {
  constexpr int side = 28;
  const auto link = [&](int column) {  // from the column before
    return column % 8 < 4 && column % 4 != 0 ? jump : column % side == 0 ? jump : 1;
  };
  std::vector<double> resistance(side + 1);
  for (int i = 0; i <= side; ++i) resistance[i] = (i > 0 ? resistance[i - 1] : 0) + 1 / link(i);
  HostCsr<T> a{.cols = side * side};
  std::vector<T> b;
  for (int i = 0; i < side * side; ++i) {
    const int column = i % side, row = i / side;
    const double left = link(column), right = link(column + 1), along = column % 8 < 4 ? jump : 1;
    if (row > 0) a.add(i - side, T(-along));
    if (column > 0) a.add(i - 1, T(-left));
    a.add(i, T(left + right + (row % (side - 1) == 0 ? 1 : 2) * along));
    if (column < side - 1) a.add(i + 1, T(-right));
    if (row < side - 1) a.add(i + side, T(-along));
    a.end_row();
    b.push_back(T(column == side - 1 ? right : 0));
  }
  const auto A = a.on_space();
  const auto found = solved(method, space(), A, b, {}, weft::Ilu0(A));
  double error = 0;
  for (int i = 0; i < side * side; ++i)
    error = std::max(error, std::abs(found.x[i] - resistance[i % side] / resistance[side]));
  return {found.result.status, error};
}

TEST_P(Stopping, StiffLayersOnWeakLinksAreRightOrNotConverged) {
  EXPECT_THAT(solve_layers<double>(GetParam(), 1e6),
              testing::Pair(SolveStatus::converged, testing::Lt(1e-3)));
  EXPECT_EQ(solve_layers<double>(GetParam(), 1e14).first, SolveStatus::precision_limit);
  for (const double jump : {1e5, 1e6}) {
    EXPECT_THAT(solve_layers<float>(GetParam(), jump).first,
                testing::AnyOf(SolveStatus::precision_limit, SolveStatus::singular));
  }
}

TEST(Cg, StopsSoonWhereOnlyTheLargeRowsAreDownToRounding) {
  const auto A = diffusion(60, [](int x, int y) {
                   return x / 10 % 2 == 1 && y / 10 % 2 == 1 ? 1e9 : 1;
                 }).on_space();
  const auto found =
      solved(Method::cg, space(), A, std::vector(3600, 1.0), {}, weft::Multigrid(A)).result;
  EXPECT_EQ(found.status, SolveStatus::precision_limit);
  EXPECT_LT(found.iterations, 40);
}

TEST(Gmres, KeepsNoXThatHasBlownUpAlongANullVectorOfStiffRows) {
  auto a = diffusion(48, [](int x, int y) { return x / 16 == 1 && y / 16 == 1 ? 1e6 : 1; }, 0);
  for (int i = 0; i < a.rows(); ++i) {  // a flow from the left
    for (int k = a.offsets[i]; k < a.offsets[i + 1] && i % 48 > 0; ++k)
      a.values[k] += a.columns[k] == i ? 0.2 : a.columns[k] == i - 1 ? -0.2 : 0;
  }
  const auto A = a.on_space();
  const auto found =
      solved(Method::gmres, space(), A, straight_line(2304, 1, 2), {}, weft::Multigrid(A)).result;
  EXPECT_FALSE(found.converged());
  EXPECT_LE(found.residual, 1);
}

TEST(Gmres, KeepsItsBasisOrthogonalWhereEachStepCancelsMostOfW) {
  auto a = diffusion(20, [](int, int) { return 1.0; }, 1);
  for (int i = 0; i < a.rows(); i += 20) {
    for (int k = a.offsets[i]; k < a.offsets[i + 1]; ++k)
      a.values[k] += a.columns[k] == i ? 1e12 : 0;
  }
  const auto x = straight_line(400, 1, 2);
  std::vector<double> b(400);
  weft::spmv(a.view(), weft::view_of(x), weft::view_of(b));
  const auto found =
      solved(Method::gmres, space(), a.on_space(), b, {.rtol = 1e-13, .restart = 300}).result;
  EXPECT_TRUE(found.converged());
  EXPECT_LE(found.iterations, 200);
}

TEST_P(Stopping, ARightXIsKeptThoughHugeRowsRoundToMoreThanB) {
  const auto A = csr_from_dense<float>({{1, 0, 0}, {-1e9, 2e9, -1e9}, {0, 0, 1}});
  const auto found =
      solved(GetParam(), space(), A, std::vector{293.1F, 0.0F, 350.3F}, {}, weft::Ilu0(A));
  EXPECT_THAT(found.result.status,
              testing::AnyOf(SolveStatus::converged, SolveStatus::precision_limit));
  EXPECT_NEAR(found.x[1], 321.7, 1e-3);
}

TEST_P(Stopping, ALoadOnARowOfZerosIsInconsistent) {
  const auto A = csr_from_dense({{2, -1, 0}, {-1, 2, 0}, {0, 0, 0}});
  EXPECT_EQ(solved(GetParam(), space(), A, std::vector{1.0, 2.0, 3.0}, {}).result.status,
            SolveStatus::singular);
}

TEST_P(Stopping, AGuessThatIsFarOffIsNotLost) {
  auto x = vector_of({1e120, 1e120});
  const auto result = solve(GetParam(), csr_from_dense({{2, 0}, {0, 2}}),
                            vector_of({1e-200, 1e-200}), x, {.max_iterations = 0});
  EXPECT_EQ(result.status, SolveStatus::iteration_limit);
  EXPECT_THAT(to_host(x), Each(1e120));
}

TEST_P(Stopping, AGuessThatOnlyFitsThePenaltyRowsIsNoSolution) {
  auto x = on_space(at_ends(10, 1, 2));
  EXPECT_TRUE(solve(GetParam(), bar(10, 1, 1e30).on_space(), on_space(at_ends(10, 1e30, 2e30)), x)
                  .converged());
  EXPECT_THAT(to_host(x), near(straight_line(10, 1, 2), 1e-9));
}

class StoppingWithoutSymmetry : public Stopping {};
INSTANTIATE_TEST_SUITE_P(Each, StoppingWithoutSymmetry,
                         testing::Values(Method::bicgstab, Method::gmres),
                         testing::PrintToStringParamName());

TEST_P(StoppingWithoutSymmetry, RowsOfAnyScaleAreAllSolved) {
  for (const double factor : {1e-14, 1e14}) {
    auto a = five_point(14);
    for (int i = 3; i < a.rows(); i += 37) {
      for (int k = a.offsets[i]; k < a.offsets[i + 1]; ++k) a.values[k] *= factor;
    }
    const auto x = straight_line(196, -1, 1);
    expect_solution(a, times(a, x), x, 1e-5);
  }
}

TEST_P(Stopping, TheScaleOfAChangesNoCount) {
  const auto x = straight_line(144, -1, 2);
  const auto count = [&](double k) {
    const auto a = five_point(12, 4 * k, -k, -k);
    const auto found = solved(GetParam(), space(), a.on_space(), times(a, x), {});
    EXPECT_EQ(found.result.status, SolveStatus::converged) << k;
    EXPECT_THAT(found.x, near(x, 1e-6)) << k;
    return found.result.iterations;
  };
  for (const int exponent : {530, -565, 900, -900})
    EXPECT_EQ(count(std::ldexp(1, exponent)), count(1));
}

TEST_P(Stopping, TheDefaultToleranceSuitsSinglePrecision) {
  for (const auto& [side, most] : {std::pair{10, 1e-5}, {60, 1e-4}}) {
    const auto a = five_point<float>(side);
    solve_both_ways(a, std::vector<float>(a.rows(), 1), {}, [limit = most](const auto& found) {
      EXPECT_EQ(found.result.status, SolveStatus::converged);
      EXPECT_LE(found.result.residual, limit);
    });
  }
  const auto asked = solved(GetParam(), space(), five_point<float>(10).on_space(),
                            std::vector<float>(100, 1), {.rtol = 1e-8});
  EXPECT_EQ(asked.result.status, SolveStatus::precision_limit);
}

TEST_P(Stopping, AGoalThatRoundingForbidsEndsSoon) {
  solve_both_ways(five_point(20), std::vector(400, 1.0), {.rtol = 1e-17}, [](const auto& found) {
    EXPECT_EQ(found.result.status, SolveStatus::precision_limit);
    EXPECT_THAT(found.result.message, HasSubstr("rounding"));
    EXPECT_LT(found.result.residual, 1e-13);
    EXPECT_LT(found.result.iterations, 300);
  });
}

TEST_P(Stopping, AnInconsistentSystemGetsANearlyLeastResidual) {
  for (const int n : {4, 6, 150}) {
    SCOPED_TRACE(n);
    solve_both_ways(bar(n), at_ends(n, 1, -0.999), {}, [&](const auto& found) {
      EXPECT_EQ(found.result.status, SolveStatus::singular);
      EXPECT_THAT(found.result.message, HasSubstr("inconsistent"));
      EXPECT_LT(found.result.residual, 1e-3);
      EXPECT_LT(found.result.iterations, (GetParam() == Method::minres ? 64 : 40) * n);
    });
  }
}

TEST_P(Stopping, AFailureIsNeverWorseThanItsGuess) {
  const auto A = bar(100).on_space();
  const auto b = on_space(at_ends(100, 1, -0.999));
  Vector<> x(space(), 100);
  double before = weft::gmres(A, b, x).residual;
  ASSERT_LT(before, 1e-4);
  for (int round = 0; round < 2; ++round) {
    const auto result = solve(GetParam(), A, b, x, weft::Jacobi(A), {});
    EXPECT_FALSE(result.converged());
    EXPECT_LE(result.residual, before);
    EXPECT_EQ(weft::residual(A, x, b, Vector<>(space(), 100)) / weft::norm2(b), result.residual);
    before = result.residual;
  }
}

TEST_P(Stopping, StrongConvectionIsSolvedOrNamed) {
  const auto found =
      solved(GetParam(), space(), five_point(30, 4, -41, 39).on_space(), std::vector(900, 1.0), {})
          .result;
  if (GetParam() == Method::bicgstab || GetParam() == Method::gmres) {
    EXPECT_EQ(found.status, SolveStatus::converged);
    return;
  }
  EXPECT_EQ(found.status, SolveStatus::breakdown);
  EXPECT_THAT(found.message, HasSubstr("A isn't symmetric"));
  EXPECT_LE(found.iterations, 256);
  EXPECT_LE(found.residual, 1);
}

TEST_P(Stopping, AViewIsValidated) {
  const auto offsets = vector_of<int>({1, 2, 3}), columns = vector_of<int>({1, 2});
  const auto values = vector_of({2, 2});
  const weft::CsrView A(space(), 2, 2, 2, offsets.data(), columns.data(), values.data());
  Vector<> x(space(), 2);
  const std::string fault = message_of<weft::StructureError>([&] { (void)weft::Jacobi(A); });
  EXPECT_ERROR(solve(GetParam(), A, values, x), StructureError, fault);
  EXPECT_ERROR(solve(GetParam(), weft::transpose_view(A), values, x), StructureError, fault);
  EXPECT_ERROR(solve(GetParam(), csr_from_dense({{1, 0}, {0, 1}}), values, x, A, {}),
               StructureError, fault);
}

TEST(Cg, GoesOnThroughALongStallDespiteRowsThatItNeverMoves) {
  auto a = bar(1200);
  a.values[1] = a.values[a.values.size() - 2] = 0;
  std::vector<double> b(1200, 1);
  b.front() = b.back() = 0;
  const auto found = solved(Method::cg, space(), a.on_space(), b, {});
  EXPECT_TRUE(found.result.converged());
  EXPECT_NEAR(found.x[600], 600.0 * 599 / 2, 1e-3);

  const auto cut = solved(Method::cg, space(), a.on_space(), b, {.max_iterations = 10});
  EXPECT_GT(cut.result.residual, 10);
  EXPECT_NEAR(cut.result.residual, cut.result.history.back(), 1e-9);
}

TEST(Cg, SaysThatAComplexSymmetricMatrixIsNotHermitian) {
  const auto a = tridiagonal<Z>(40, Z(-1, 0.5), [](int) { return Z(2, 1); }, Z(-1, 0.5));
  const auto found = solved(Method::cg, space(), a.on_space(), random_values<Z>(40, 1), {}).result;
  EXPECT_EQ(found.status, SolveStatus::breakdown);
  EXPECT_THAT(found.message, HasSubstr("A is not Hermitian"));
}

TEST(Cg, NamesAPreconditionerThatIsNotSymmetric) {
  const auto A = five_point(20).on_space();
  const auto found = solved(Method::cg, space(), A, random_values(400, 1), {},
                            weft::TriangularSolver(A, weft::Triangle::lower));
  EXPECT_EQ(found.result.status, SolveStatus::breakdown);
  EXPECT_THAT(found.result.message, HasSubstr("the preconditioner isn't symmetric"));
}

TEST(Bicgstab, AnUnstablePreconditionerIsNotBlamedOnTheInput) {
  const auto A = five_point(30, 4, -41, 39).on_space();
  const auto found = solved(Method::bicgstab, space(), A, std::vector(900, 1.0), {}, weft::Ilu0(A));
  EXPECT_THAT(found.result.status, testing::AnyOf(SolveStatus::diverged, SolveStatus::stagnated));
  EXPECT_LE(found.result.residual, 1);
}

TEST(Bicgstab, CutShortInALongRiseItKeepsItsGuess) {
  const auto found = solved(Method::bicgstab, space(), five_point(30, 4, -41, 39).on_space(),
                            std::vector(900, 1.0), {.max_iterations = 50});
  EXPECT_EQ(found.result.status, SolveStatus::iteration_limit);
  ASSERT_GT(found.result.history.back(), 1);
  EXPECT_EQ(found.result.residual, 1);
}

TEST(SolverObject, RefusesToBeItsOwnInnerSolver) {
  const auto A = csr_from_dense({{4, 1}, {1, 3}});
  weft::GmresSolver<double, Space> solver;
  const auto inner = [&](auto r, auto z) { solver.solve(A, r, z); };
  Vector<> x(space(), 2);
  EXPECT_ERROR(solver.solve(A, vector_of({6, 7}), x, inner), ArgumentError, "already in a solve");
  EXPECT_TRUE(solver.solve(A, vector_of({6, 7}), x).converged());
}

}  // namespace
}  // namespace test
