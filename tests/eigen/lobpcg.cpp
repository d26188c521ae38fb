#include <weft/eigen/lobpcg.hpp>

#include <numbers>

#include "support/dense.hpp"
#include "support/physical.hpp"

namespace test {
namespace {

/// Eigenvalue k, from 1, of tridiag(-1, 2, -1) with n rows.
double bar_value(int k, int n) { return 2 - 2 * std::cos(k * std::numbers::pi / (n + 1)); }

/// Those of the five-point Laplacian, ascending.
std::vector<double> square_values(int side) {
  std::vector<double> all;
  all.reserve(static_cast<std::size_t>(side) * side);
  for (int e = 0; e < side * side; ++e)
    all.push_back(bar_value(e / side + 1, side) + bar_value(e % side + 1, side));
  std::ranges::sort(all);
  return all;
}

template <class T>
class Lobpcg : public testing::Test {};
TYPED_TEST_SUITE(Lobpcg, ValueTypes);

TYPED_TEST(Lobpcg, FindsRepeatedEigenvaluesWithTheBitsOfSerial) {
  using T = TypeParam;
  const auto a = five_point<T>(20);
  const auto A = a.on_space();
  Array<2, T> X(space(), {400, 5});  // the fifth eigenvalue is also the sixth
  const auto found = weft::lobpcg(A, X, weft::Ic0(A));
  ASSERT_EQ(found.status, SolveStatus::converged);
  auto expected = square_values(20);
  expected.resize(5);
  EXPECT_THAT(found.values, near(expected, eps<T> > 1e-10 ? 1e-6 : 1e-12));
  EXPECT_LT(loss_of_orthogonality<T>(matrix_of(X)), 32);
  for (int j = 0; j < 5; ++j) {
    const auto x = to_host(X.view().slice(weft::all, j));
    auto r = times(a, x);
    weft::axpy(-found.values[j], weft::view_of(x), weft::view_of(r));
    EXPECT_NEAR(weft::norm2(weft::view_of(r)) / found.values[j], found.residuals[j], 100 * eps<T>);
  }

  weft::DenseMatrix<T, weft::Serial> Y({}, {400, 5}, weft::Layout::column_major);
  EXPECT_TRUE(same_bits(weft::lobpcg(a.view(), Y, weft::Ic0(a.view())).values, found.values));
  EXPECT_TRUE(same_bits(by_rows(X), by_rows(Y)));
}

TEST(Eigenpairs, OfTinyMatricesAndOfTheIdentity) {
  Array<2> X(space(), {4, 3});
  const auto few = weft::lobpcg(bar(4, 1, 1).on_space(), X);
  EXPECT_TRUE(few.converged());
  EXPECT_THAT(few.values, near({0.381966, 1.381966, 2.618034}, 1e-6));

  for (const double value : {3.0, 0.0}) {
    Array<2> Y(space(), {50, 4});
    const auto same = weft::lobpcg([&](auto in, auto out) { weft::axpby(value, in, 0, out); }, Y);
    EXPECT_TRUE(same.converged());
    EXPECT_THAT(same.values, near(std::vector(4, value), 1e-14));
    EXPECT_LT(loss_of_orthogonality<double>(matrix_of(Y)), 4);
  }
  for (int n = 1; n < 14; ++n) {
    Array<2> Z(space(), {n, std::min(n, 3)});
    const auto found =
        weft::lobpcg(tridiagonal<double>(n, -1, [](int) { return 2.0; }, -1).on_space(), Z);
    EXPECT_TRUE(found.converged()) << n;
    EXPECT_NEAR(found.values.back(), bar_value(std::min(n, 3), n), 1e-11) << n;
  }
}

TEST(Eigenpairs, TheLargestComeInAscendingOrder) {
  Array<2> X(space(), {60, 3});
  const auto found = weft::lobpcg(bar(60, 1, 1).on_space(), X, {.largest = true});
  EXPECT_TRUE(found.converged());
  EXPECT_THAT(found.values, near({bar_value(58, 60), bar_value(59, 60), bar_value(60, 60)}, 1e-8));
}

TEST(Eigenpairs, OfAPencilInAnyUnits) {
  // Linear elements of a string, with their consistent mass.
  constexpr int n = 200;
  for (const double unit : {1.0, 1e11, 1e-30}) {
    const auto K = bar(n, unit, unit).on_space();
    const auto M = tridiagonal<double>(n, 1e-9, [](int) { return 4e-9; }, 1e-9).on_space();
    Array<2> X(space(), {n, 4});
    const auto found = weft::lobpcg(K, M, X, weft::Multigrid(K));
    EXPECT_TRUE(found.converged());
    EXPECT_LT(found.iterations, 30);
    for (int k = 1; k <= 4; ++k)
      EXPECT_NEAR(found.values[k - 1] / unit * 1e-9 * (6 - bar_value(k, n)) / bar_value(k, n), 1,
                  1e-10);
    auto MX = weft::zeros_like(X);
    weft::spmm(M, X, MX);
    EXPECT_LT((matrix_of(X).adjoint() * matrix_of(MX) - Dense::identity(4)).norm(), 1e-13);
  }
}

TEST(Eigenpairs, OfAFreeBarIncludeZeroOrLeaveItToAConstraint) {
  constexpr int n = 300;
  const auto A = bar(n).on_space();
  Array<2> X(space(), {n, 2}), ones(space(), {n, 2});
  const auto free = weft::lobpcg(A, X, weft::Multigrid(A));
  EXPECT_TRUE(free.converged());
  EXPECT_THAT(free.values, near({0, bar_value(1, n - 1)}, 1e-13));

  weft::fill(ones, 1);
  const auto held = weft::lobpcg(A, X, weft::Multigrid(A), {.constraints = ones.view()});
  EXPECT_TRUE(held.converged());
  EXPECT_THAT(held.values, near({bar_value(1, n - 1), bar_value(2, n - 1)}, 1e-13));
}

TEST(Eigenpairs, DependOnNoUnknownsUnit) {
  // Every second unknown is in other units, as a beam's rotations are.
  constexpr int n = 60;
  for (const double unit : {1e-9, 1e9}) {
    const auto unit_of = [=](int i) { return i % 2 == 0 ? 1 : unit * unit; };
    const auto K = tridiagonal<double>(n, -unit, [&](int i) { return 2 * unit_of(i); }, -unit);
    const auto M = tridiagonal<double>(n, 0, unit_of, 0);
    Array<2> X(space(), {n, 2});
    const auto found = weft::lobpcg(K.on_space(), M.on_space(), X);
    EXPECT_TRUE(found.converged());
    EXPECT_THAT(found.values, near({bar_value(1, n), bar_value(2, n)}, 1e-11));
  }
}

TEST(Eigenpairs, MayAllBeZero) {
  const auto A = side_by_side(std::vector(8, bar(20))).on_space();
  Array<2> X(space(), {160, 2});
  const auto found = weft::lobpcg(A, X, weft::Multigrid(A));
  EXPECT_TRUE(found.converged());
  EXPECT_THAT(found.values, near({0, 0}, 1e-13));
}

TEST(Eigenpairs, AreRightUnderPenaltyRows) {
  const auto A = bar(102, 1, 1e30).on_space();
  Array<2> X(space(), {102, 2});
  const auto found = weft::lobpcg(A, X, weft::Ic0(A));
  EXPECT_TRUE(found.converged());
  EXPECT_THAT(found.values, near({bar_value(1, 100), bar_value(2, 100)}, 1e-12));
}

TEST(Eigenpairs, AGuessThatIsTheWrongEigenvectorIsDisplaced) {
  auto X = array_of<double>(
      Dense::of(50, 1, [](int i, int) { return std::sin(4 * (i + 1) * std::numbers::pi / 51); }),
      layouts[0]);
  const auto found = weft::lobpcg(bar(50, 1, 1).on_space(), X);
  EXPECT_TRUE(found.converged());
  EXPECT_NEAR(found.values[0], bar_value(1, 50), 1e-12);
}

TEST(Eigenpairs, AFailureNamesItsCause) {
  const auto A = five_point(10).on_space();
  const auto status_of = [](const auto& search) {
    Array<2> X(space(), {100, 2});
    const weft::EigenResult found = search(X);
    return std::string(to_string(found.status)) + ": " + std::string(found.message);
  };
  EXPECT_EQ(
      status_of([](auto& X) { return weft::lobpcg(five_point(10, 4, -1.2, -0.8).on_space(), X); }),
      "breakdown: A isn't symmetric");
  EXPECT_THAT(status_of([&](auto& X) { return weft::lobpcg(A, five_point(10, -4).on_space(), X); }),
              HasSubstr("breakdown: B isn't"));
  const auto one_negative =
      tridiagonal<double>(100, 0, [](int i) { return i == 40 ? -1e-3 : 1; }, 0).on_space();
  EXPECT_THAT(status_of([&](auto& X) { return weft::lobpcg(A, one_negative, X); }),
              HasSubstr("breakdown: B isn't"));
  EXPECT_THAT(status_of([](auto& X) { return weft::lobpcg(five_point(10, nan).on_space(), X); }),
              HasSubstr("not_finite"));
  EXPECT_THAT(status_of([&](auto& X) { return weft::lobpcg(A, X, {.max_iterations = 2}); }),
              HasSubstr("iteration_limit"));
  EXPECT_THAT(status_of([&](auto& X) { return weft::lobpcg(A, X, {.rtol = 1e-18}); }),
              HasSubstr("precision_limit"));
  const auto third = [](std::int64_t iterations, std::int64_t, double) { return iterations < 3; };
  EXPECT_THAT(status_of([&](auto& X) { return weft::lobpcg(A, X, {.monitor = third}); }),
              HasSubstr("cancelled"));

  Array<2> wide(space(), {100, 65}), square(space(), {2, 3}), other(space(), {99, 1});
  EXPECT_ERROR(weft::lobpcg(A, wide), LimitError, "the most is 64");
  EXPECT_ERROR(weft::lobpcg(bar(2).on_space(), square), DimensionError, "only 2 eigenpairs");
  EXPECT_ERROR(weft::lobpcg(A, other), DimensionError, "A is 100 x 100");
}

}  // namespace
}  // namespace test
