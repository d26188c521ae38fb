// With its defaults, multigrid solves each kind of problem in few iterations, with Serial's bits.
#include <random>

#include "multigrid/problems.hpp"

namespace test {
namespace {

std::int64_t poisson_iterations() { return multigrid_iterations(Method::cg, five_point(64)); }

template <class T>
class TypedMultigrid : public testing::Test {};
TYPED_TEST_SUITE(TypedMultigrid, ValueTypes);

TYPED_TEST(TypedMultigrid, ServesEveryMethod) {
  using T = TypeParam;
  auto a = five_point<T>(36);
  for (int i = 0; i < a.rows(); ++i) {
    for (int k = a.offsets[i]; k < a.offsets[i + 1]; ++k)
      a.values[k] = a.values[k] + number<T>(0, a.columns[k] == i + 1   ? 0.02
                                               : a.columns[k] == i - 1 ? -0.02
                                                                       : 0);
  }
  EXPECT_TRUE(weft::Multigrid(a.on_space()).describe().is_hermitian);
  for (const Method method : methods) EXPECT_LE(multigrid_iterations(method, a), 13) << method;
}

TYPED_TEST(TypedMultigrid, TakesConvection) {
  const auto a = five_point<TypeParam>(48, 24, -11, -1);
  EXPECT_FALSE(weft::Multigrid(a.on_space()).describe().is_hermitian);
  EXPECT_LE(multigrid_iterations(Method::bicgstab, a), 12);
}

TEST(Multigrid, TakesUpwindingWithNoEntriesDownwind) {
  for (const double centre : {2.1, 4.0, 7.0}) {
    const auto stored = five_point(96, centre, -1, 0);
    const auto A = weft::drop_small(stored.view());
    const HostCsr<> bare{A.cols(), to_host(A.offsets()), to_host(A.columns()), to_host(A.values())};
    for (const auto& a : {stored, bare})
      EXPECT_LE(multigrid_iterations(Method::gmres, a), centre < 3 ? 40 : 12) << centre;
  }
}

TEST(Multigrid, TakesStretchedBilinearElements) {
  const auto T = bar(48, 1, 1), M = tridiagonal(48, 1.0, [](int) { return 4.0; }, 1.0);
  for (const double aspect : {4.0, 100.0}) {
    HostCsr<> a{.cols = T.cols * T.cols};
    for (int i = 0; i < a.cols; ++i) {
      for (int y = T.offsets[i / 48]; y < T.offsets[i / 48 + 1]; ++y) {
        for (int x = T.offsets[i % 48]; x < T.offsets[i % 48 + 1]; ++x)
          a.add(48 * T.columns[y] + T.columns[x],
                aspect * T.values[y] * M.values[x] + M.values[y] * T.values[x] / aspect);
      }
      a.end_row();
    }
    EXPECT_LE(multigrid_iterations(Method::cg, a), 22) << aspect;
  }
}

TEST(Multigrid, TakesAComplexSymmetricMatrix) {
  auto a = five_point<Z>(40);
  for (Z& value : a.values) value = value + Z{0, value.real() > 0 ? 0.01 : 0};
  EXPECT_LE(multigrid_iterations(Method::gmres, a), 13);
}

TEST(Multigrid, TakesAboutAsManyIterationsForSixtyFourTimesTheUnknowns) {
  EXPECT_LE(multigrid_iterations(Method::cg, five_point(256)),
            1.5 * multigrid_iterations(Method::cg, five_point(32)));
}

TEST(Multigrid, IsBlindToScaleAndSign) {
  const std::int64_t expected = poisson_iterations();
  EXPECT_LE(expected, 12);
  for (const double factor : {1e60, 1e-60, -1.0, -1e250})
    EXPECT_NEAR(multigrid_iterations(Method::cg, scaled_by(five_point(64), factor)), expected, 1)
        << factor;
}

TEST(Multigrid, TakesJumpsAndAnisotropy) {
  const auto islands = [](int x, int y) { return x / 8 % 2 == 1 && y / 8 % 2 == 1 ? 1e6 : 1; };
  const auto patches = [](int x, int y) { return std::pow(10, (x / 6 * 5 + y / 6 * 3) % 7); };
  EXPECT_LE(multigrid_iterations(Method::cg, diffusion(60, islands)), 30);
  EXPECT_LE(multigrid_iterations(Method::cg, diffusion(60, patches, 1e6)), 30);
  for (const double along_y : {1e-3, 1e3})
    EXPECT_LE(
        multigrid_iterations(Method::cg, diffusion(
                                             60, [](int, int) { return 1; }, along_y, along_y)),
        16);
}

TEST(Multigrid, LeavesIdentityAndPenaltyRowsOut) {
  const auto a = side_by_side<double>(
      {five_point(64), tridiagonal(20'000, 0.0, [](int) { return 1.0; }, 0.0)});
  EXPECT_NEAR(multigrid_iterations(Method::cg, a), poisson_iterations(), 2);
  EXPECT_EQ(weft::Multigrid(a.on_space()).describe().levels.at(1).rows,
            weft::Multigrid(five_point(64).on_space()).describe().levels.at(1).rows);
  for (const double penalty : {1e30, 1e200})
    EXPECT_LE(multigrid_iterations(Method::cg, diffusion(
                                                   48, [](int, int) { return 1; }, penalty)),
              20)
        << penalty;
}

TEST(Multigrid, OnlySmoothsWhereThatIsEnough) {
  for (const auto& a : {tridiagonal(
                            200'000, 0.0, [](int i) { return i + 1.0; }, 0.0),
                        tridiagonal(20'000, -1.0, [](int) { return 52.0; }, -1.0)}) {
    EXPECT_LE(multigrid_iterations(Method::cg, a), 5);
    const auto described = weft::Multigrid(a.on_space()).describe();
    EXPECT_EQ(described.levels.size(), 1);
    EXPECT_LT(described.bytes + described.plan_bytes, 64 * a.rows());
  }
  EXPECT_LE(multigrid_iterations(Method::cg, five_point(64, 4, 1, 1)), 100);
}

TEST(Multigrid, SolvesASmallSystemAtOnce) {
  const weft::MultigridOptions full{.precision = weft::CyclePrecision::full};
  EXPECT_EQ(multigrid_iterations(Method::cg, five_point(1), full), 1);
  EXPECT_EQ(multigrid_iterations(Method::gmres, network(100, {1, 9}, 0.5), full), 1);
  EXPECT_EQ(multigrid_iterations(Method::cg, HostCsr<>{}), 0);
  const auto T = bar(120, 1, 1).on_space();
  const auto beam = weft::spgemm(T, T);
  EXPECT_LE(solved(Method::cg, space(), beam, std::vector(120, 1.0), {.rtol = 1e-6},
                   weft::Multigrid(beam, full))
                .result.iterations,
            2);
  // Its second pivot is zero.
  const HostCsr<> indefinite{3, {0, 2, 5, 7}, {0, 1, 0, 1, 2, 1, 2}, {1, 1, 1, 1, 1, 1, 1}};
  EXPECT_LE(multigrid_iterations(Method::gmres, indefinite, full), 2);
}

TEST(Multigrid, SolvesPureNeumannProblemsWithABoundedX) {
  const auto one = by_multigrid(Method::cg, neumann(64), at_ends(4096, 1, -1));
  EXPECT_LE(one.result.iterations, 18);
  EXPECT_THAT(one.x, Each(testing::DoubleNear(0, 10)));

  const auto A = neumann(64).on_space();
  EXPECT_EQ(
      solved(Method::cg, space(), A, std::vector(4096, 1.0), {}, weft::Multigrid(A)).result.status,
      SolveStatus::singular);

  std::vector parts(150, neumann(2));
  parts.insert(parts.end(), {neumann(40), neumann(5), five_point(10), neumann(17)});
  const auto a = side_by_side(parts);
  const auto many = by_multigrid(Method::cg, a, times(a, random_values(a.rows(), 1)));
  EXPECT_LE(many.result.iterations, 14);
  EXPECT_THAT(many.x, Each(testing::DoubleNear(0, 2000)));
}

TEST(Multigrid, NeedsTheRigidBodyModesForElasticity) {
  for (const Truss& truss : {Truss(2, 80, 8), Truss(3, 30, 4)}) {
    const std::vector b(truss.a.rows(), 1.0);
    const auto A = truss.a.on_space();
    const auto iterations = [&](auto&& M) {
      const auto result = solved(Method::cg, space(), A, b, {.rtol = 1e-6}, M).result;
      EXPECT_TRUE(result.converged());
      return result.iterations;
    };
    const auto with_modes =
        iterations(weft::Multigrid(A, weft::rigid_body_modes(truss.coordinates)));
    EXPECT_LE(with_modes, 25);
    EXPECT_LT(2 * with_modes,
              iterations(weft::Multigrid(A, {.block_size = truss.coordinates.cols()})));
    multigrid_iterations(Method::cg, truss.a, weft::rigid_body_modes(truss.coordinates));
  }
}

TEST(Multigrid, TakesAScalarProblemsNearNullVector) {
  std::vector<double> chequers(4096);
  for (int i = 0; i < 4096; ++i) chequers[i] = (i + i / 64) % 2 == 0 ? 1e-170 : -1e-170;
  EXPECT_NEAR(multigrid_iterations(Method::cg, five_point(64, 4, 1, 1), weft::view_of(chequers)),
              poisson_iterations(), 2);
}

TEST(Multigrid, TakesBlocksThatAreNotFullAndModesThatRepeat) {
  // Two Laplacians that aren't coupled, interleaved.
  const auto one = five_point(30);
  HostCsr<> a{.cols = 2 * one.cols};
  for (int i = 0; i < a.cols; ++i) {
    for (int k = one.offsets[i / 2]; k < one.offsets[i / 2 + 1]; ++k) {
      const bool is_cut = i % 2 == 1 && std::abs(one.columns[k] - i / 2) == 30;
      if (!is_cut) a.add(2 * one.columns[k] + i % 2, one.values[k]);
    }
    a.end_row();
  }
  EXPECT_LE(multigrid_iterations(Method::cg, a, weft::MultigridOptions{.block_size = 2}), 13);
  weft::DenseMatrix<double, weft::Serial> twice(weft::Serial{}, {one.rows(), 2});
  weft::fill(twice, 3.0);
  EXPECT_LE(multigrid_iterations(Method::cg, one, twice), 13);
}

TEST(Multigrid, KeepsARandomGraphFromFillingIn) {
  constexpr int n = 12'000;
  std::mt19937 engine(1);
  HostCsr<> links{.cols = n};
  for (int i = 0; i < n; ++i) {
    for (int k = 0; k < 2; ++k) links.add(static_cast<int>(engine() % n), -1);
    links.end_row();
  }
  const auto both = weft::add(1, links.view(), 1, weft::transpose(links.view()));
  HostCsr<> a{.cols = n};
  for (int i = 0; i < n; ++i) {  // with the diagonal last, and perhaps twice
    double sum = 0.01;
    for (int k = both.offsets()[i]; k < both.offsets()[i + 1]; ++k)
      a.add(both.columns()[k], both.values()[k]), sum -= both.values()[k];
    a.add(i, sum);
    a.end_row();
  }
  EXPECT_LE(multigrid_iterations(Method::cg, a), 20);
  EXPECT_LT(weft::Multigrid(a.on_space()).describe().operator_complexity, 3);
}

TEST(Multigrid, EveryOptionStillConverges) {
  const auto a = five_point(40);
  const auto iterations = [&](const weft::MultigridOptions& options) {
    return multigrid_iterations(Method::cg, a, options);
  };
  const std::int64_t usual = iterations({});
  EXPECT_GT(iterations({.sweeps = 1}), usual);
  EXPECT_LT(iterations({.sweeps = 3}), usual);
  EXPECT_LT(iterations({.sweeps = 4}), usual);
  EXPECT_GT(iterations({.smooth_prolongator = false}), usual);
  EXPECT_GT(iterations({.max_levels = 1}), 2 * usual);
  EXPECT_LE(iterations({.coarsest_rows = 1}), usual + 1);
  EXPECT_LE(iterations({.strength_threshold = 0}), usual + 4);
  EXPECT_EQ(iterations({.precision = weft::CyclePrecision::full}), usual);
}

}  // namespace
}  // namespace test
