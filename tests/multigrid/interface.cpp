// What `Multigrid` promises besides convergence: updates, the description, and errors.
#include "multigrid/problems.hpp"

namespace test {
namespace {

template <class Precond>
std::vector<double> cycle_of(Precond&& M, const std::vector<double>& r) {
  auto z = on_space(r);
  M(z, z);
  return to_host(z);
}

TEST(MultigridCycle, IsLinearAndSymmetric) {
  weft::Multigrid M(five_point(30).on_space(), {.precision = weft::CyclePrecision::full});
  const auto u = random_values(900, 1), v = random_values(900, 2);
  const double u_Mv = weft::dot(on_space(u), on_space(cycle_of(M, v)));
  EXPECT_NEAR(weft::dot(on_space(v), on_space(cycle_of(M, u))), u_Mv, 1e-12 * std::abs(u_Mv));

  weft::Multigrid in_single(five_point(30).on_space());
  auto huge = u, expected = cycle_of(in_single, u);
  for (int i = 0; i < 900; ++i) huge[i] *= 0x1p500, expected[i] *= 0x1p500;
  EXPECT_TRUE(same_bits(cycle_of(in_single, huge), expected));
  EXPECT_THAT(cycle_of(in_single, std::vector(900, 0.0)), Each(0));
}

TEST(MultigridCycle, IsTheSameForAnyFormatIndexTypeAndStride) {
  const auto a = five_point(30);
  const auto r = random_values(900, 1), expected = cycle_of(weft::Multigrid(a.on_space()), r);
  const HostCsr<double, std::int64_t> wide{
      a.cols, {a.offsets.begin(), a.offsets.end()}, {a.columns.begin(), a.columns.end()}, a.values};
  EXPECT_TRUE(same_bits(cycle_of(weft::Multigrid(wide.on_space()), r), expected));
  weft::Multigrid M(weft::tune(a.on_space()));
  Vector<> both(space(), 1800);
  weft::copy(on_space(r), both.view().slice(0, 900, 2));
  M(both.view().slice(0, 900, 2), both.view().slice(1, 900, 2));
  EXPECT_TRUE(same_bits(to_host(both.view().slice(1, 900, 2)), expected));
}

TEST(MultigridUpdate, GivesTheBitsOfANewOneWithTheSameAggregates) {
  const Truss truss(3, 12, 4);
  const auto check = [](const HostCsr<>& a, const auto&... modes) {
    const auto r = random_values(a.rows(), 1);
    weft::Multigrid M(a.on_space(), modes...);
    const auto next = scaled_by(a, -0x1p70).on_space();
    M.update_values(next);
    EXPECT_TRUE(same_bits(cycle_of(M, r), cycle_of(weft::Multigrid(next, modes...), r)));
  };
  check(five_point(70));
  check(five_point(40, 24, -11, -1));
  check(truss.a, weft::rigid_body_modes(truss.coordinates));
}

TEST(MultigridUpdate, FollowsValuesThatChangeTheirKind) {
  weft::Multigrid M(five_point(70).on_space());
  const std::int64_t coarse_rows = M.describe().levels.at(1).rows;
  const auto solve_updated = [&](const HostCsr<>& a) {
    const auto A = a.on_space();
    M.update_values(A);
    const auto result = solved(Method::gmres, space(), A, random_values(4900, 1), {}, M).result;
    EXPECT_TRUE(result.converged());
    EXPECT_LE(result.iterations, 22);
    EXPECT_EQ(M.describe().levels.at(1).rows, coarse_rows);
    return M.describe();
  };
  EXPECT_TRUE(
      solve_updated(diffusion(70, [](int x, int y) { return 1 + x + y * y; })).is_hermitian);
  EXPECT_FALSE(solve_updated(five_point(70, 8, -3, -1)).is_hermitian);
}

TEST(MultigridUpdate, RefusesAnotherPatternAndABadRowAndChangesNothing) {
  auto a = five_point(20);
  weft::Multigrid M(a.on_space());
  const auto r = random_values(400, 1), before = cycle_of(M, r);
  a.values[0] = 0;
  EXPECT_ERROR(M.update_values(a.on_space()), PivotError, "row 0");
  a.columns[1] = 2;
  EXPECT_ERROR(M.update_values(a.on_space()), StructureError, "offsets or columns differ");
  EXPECT_ERROR(M.update_values(five_point(3).on_space()), DimensionError, "had 400 rows");
  EXPECT_TRUE(same_bits(cycle_of(M, r), before));
}

TEST(MultigridDescription, HasTheLevelsAndThePrecision) {
  const auto described = weft::Multigrid(five_point(64).on_space()).describe();
  ASSERT_EQ(described.levels.size(), 3);
  EXPECT_EQ(described.levels[0].entries, 5 * 4096 - 4 * 64);
  EXPECT_LE(described.levels[2].rows, 128);
  EXPECT_NEAR(described.operator_complexity, 1.35, 0.1);
  EXPECT_THAT(to_string(described),
              testing::ContainsRegex("0 +4096 +20224 .*Galerkin, in single precision"));
  const auto stiff = diffusion(40, [](int x, int y) { return x > 9 && y > 9 ? 1e10 : 1; });
  EXPECT_FALSE(weft::Multigrid(stiff.on_space()).describe().is_single);
}

TEST(MultigridErrors, NameTheirCause) {
  const auto saddle = csr_from_dense({{2, 0, 1}, {0, 2, 1}, {1, 1, 0}});
  EXPECT_ERROR(weft::Multigrid(saddle), PivotError,
               "diagonal entry of row 2 (counted from 0) is zero");
  EXPECT_ERROR(weft::Multigrid(csr_from_dense({{1, 0}, {nan, 1}})), PivotError,
               "row 1 (counted from 0) is not finite");
  EXPECT_ERROR(weft::Multigrid(csr_from_dense({{1, 2}})), DimensionError, "must be square");
  const auto T = bar(10, 1, 1).on_space();
  EXPECT_ERROR(weft::Multigrid(T, {.block_size = 3}), DimensionError,
               "10 rows, which the block size 3 doesn't divide");
  EXPECT_ERROR(weft::Multigrid(T, {.sweeps = 0}), ArgumentError, "sweeps is 0");
  EXPECT_ERROR(weft::Multigrid(T, {.strength_threshold = nan}), ArgumentError,
               "strength_threshold");
  EXPECT_ERROR(weft::Multigrid(T, Vector<>(space(), 9)), DimensionError, "near null space has 9");
  EXPECT_ERROR(weft::Multigrid(T, on_space(at_ends(10, 1, inf))), ArgumentError,
               "has an Inf or NaN");
}

TEST(RigidBodyModes, AreTheTranslationsAndTheRotationsAboutTheOrigin) {
  const auto points = vector_of({10, 20, 12, 26});
  const auto modes = weft::rigid_body_modes(
      weft::DenseMatrixView<const double, Space>(space(), points.data(), {2, 2}));
  EXPECT_THAT(to_host(modes.flat()), ElementsAre(1, 0, -20, 0, 1, 10, 1, 0, -26, 0, 1, 12));
  EXPECT_ERROR(weft::rigid_body_modes(weft::DenseMatrix<double, Space>(space(), {3, 5})),
               DimensionError, "are 3 x 5");

  const Truss truss(3, 4, 3);
  auto in_3d = weft::rigid_body_modes(truss.coordinates);
  ASSERT_EQ(in_3d.cols(), 6);
  for (int j = 0; j < 6; ++j) {
    const auto forces = times(truss.a, to_host(in_3d.view().slice(weft::all, j)));
    EXPECT_THAT(std::vector(forces.begin() + 27, forces.end()), Each(testing::DoubleNear(0, 1e-4)))
        << j;
  }
  weft::set_zero(in_3d.view().slice(weft::Slice{0, 27}, weft::all));
  EXPECT_EQ(weft::Multigrid(truss.a.view(), in_3d).describe().block_size, 3);
}

}  // namespace
}  // namespace test
