#include <cmath>
#include <cstdint>
#include <numbers>
#include <vector>

#include "support/physical.hpp"
#include "support/systems.hpp"

namespace test {
namespace {

static_assert(weft::Smoother<weft::Jacobi<float, Space>> &&
              weft::Smoother<weft::L1Jacobi<Z, Space>> &&
              weft::Smoother<weft::BlockJacobi<double, Space>> &&
              weft::Smoother<weft::ChebyshevSmoother<double, Space>> &&
              weft::Smoother<weft::Chebyshev<double, Space>> &&
              weft::Smoother<weft::SymmetricGaussSeidel<double, Space>> &&
              !weft::Smoother<weft::Ilu0<double, Space>>);

template <class S, class Matrix>
std::vector<double> smoothed(S&& smoother, const Matrix& A, const std::vector<double>& b,
                             const std::vector<double>& guess,
                             const weft::SmoothOptions& options = {}) {
  const auto rhs = weft::copy_to(smoother.space(), weft::view_of(b));
  auto x = weft::copy_to(smoother.space(), weft::view_of(guess));
  smoother.smooth(A, rhs, x, options);
  return to_host(x);
}

/// `check(make)` for each smoother, where `make(A)` builds it.
template <class Check>
void for_each_smoother(const Check& check) {
  check([](const auto& A) { return weft::Jacobi(A); });
  check([](const auto& A) { return weft::L1Jacobi(A); });
  check([](const auto& A) { return weft::BlockJacobi(A, 3); });
  check([](const auto& A) { return weft::ChebyshevSmoother(A); });
  check([](const auto& A) { return weft::SymmetricGaussSeidel(A); });
}

TEST(Smoother, ASweepOnPaper) {
  // From x = (1, 0, 1), the residual is (2, 4, 2).
  const auto A = csr_from_dense({{2, -1, 0}, {-1, 2, -1}, {0, -1, 2}});
  const std::vector<double> b{4, 2, 4}, x{1, 0, 1};
  const auto near = [](const std::vector<double>& expected) {
    return testing::Pointwise(testing::DoubleNear(1e-15), expected);
  };
  EXPECT_THAT(smoothed(weft::Jacobi(A), A, b, x, {.damping = 0.5}), ElementsAre(1.5, 1, 1.5));
  EXPECT_THAT(smoothed(weft::Jacobi(A), A, b, x), near({5.0 / 3, 4.0 / 3, 5.0 / 3}));
  EXPECT_THAT(smoothed(weft::L1Jacobi(A), A, b, x), near({5.0 / 3, 1, 5.0 / 3}));
  EXPECT_THAT(smoothed(weft::BlockJacobi(A, 2), A, b, x, {.damping = 0.75}), near({3, 2.5, 1.75}));
  // Rows 0 and 2 go to 2, row 1 to 3, and on the way back the others to 3.5.
  EXPECT_THAT(smoothed(weft::SymmetricGaussSeidel(A), A, b, x), ElementsAre(3.5, 3, 3.5));
}

TEST(Smoother, ChebyshevScalesEachModeOfTheErrorByItsPolynomial) {
  constexpr int n = 15, mode = 11;
  const auto A = tridiagonal(n, -1.0, [](int) { return 2.0; }, -1.0).on_space();
  const double angle = mode * std::numbers::pi / (n + 1), eigenvalue = 1 - std::cos(angle);
  std::vector<double> error(n);
  for (int i = 0; i < n; ++i) error[i] = std::sin((i + 1) * angle);
  for (const int degree : {0, 1, 2, 3}) {
    // The interval is [0.5, 2].
    const double factor = std::cos((degree + 1) * std::acos((1.25 - eigenvalue) / 0.75)) /
                          std::cosh((degree + 1) * std::acosh(1.25 / 0.75));
    weft::ChebyshevSmoother S(A, {.degree = degree, .largest_eigenvalue = 2, .ratio = 4});
    const auto x = smoothed(S, A, std::vector(n, 0.0), error);
    for (int i = 0; i < n; ++i) EXPECT_NEAR(x[i], factor * error[i], 1e-14) << degree;
  }
}

TEST(Smoother, FromZeroItReadsNoXAndSavesAProduct) {
  const auto A = chain(300).on_space();
  const auto b = random_values(300, 1);
  int products = 0;
  const auto counted = [&](auto in, auto out) {
    ++products;
    weft::spmv(A, in, out);
  };
  for_each_smoother([&](const auto& make) {
    auto S = make(A);
    products = 0;
    const auto from_zeros = smoothed(S, counted, b, std::vector(300, 0.0), {.sweeps = 2});
    products = 1 - products;
    EXPECT_EQ(smoothed(S, counted, b, std::vector(300, nan), {.sweeps = 2, .from_zero = true}),
              from_zeros);
    EXPECT_EQ(products, 0);
  });
}

TEST(Smoother, SharesAMatrixInAnyFormatWithTheBitsOfSerial) {
  const auto a = network(900, {1, 30}, 0, 7);
  const auto A = a.on_space();
  const auto tuned = weft::tune(A);
  const auto b = random_values(900, 2), x = random_values(900, 3);
  for_each_smoother([&](const auto& make) {
    auto S = make(A);
    const auto found = smoothed(S, tuned, b, x, {.sweeps = 2});
    EXPECT_TRUE(same_bits(found, smoothed(make(a.view()), a.view(), b, x, {.sweeps = 2})));
    EXPECT_TRUE(same_bits(found, smoothed(S, tuned, b, smoothed(S, tuned, b, x))));
  });
}

TEST(L1Jacobi, ConvergesWhereDampedJacobiDiverges) {
  // diag(A)^-1 A has the eigenvalue 3.7, for the constant vector.
  std::vector dense(4, std::vector(4, -0.9));
  for (int i = 0; i < 4; ++i) dense[i][i] = -1;
  const auto A = csr_from_dense(dense);
  const std::vector b(4, 0.0), x(4, 1.0);
  EXPECT_GT(smoothed(weft::Jacobi(A), A, b, x, {.sweeps = 10})[0], 40);
  EXPECT_THAT(smoothed(weft::L1Jacobi(A), A, b, x), Each(testing::DoubleNear(0, 1e-15)));
}

TEST(L1Jacobi, AddsDuplicatesFirstAndKeepsThePhaseOfTheDiagonal) {
  const HostCsr<Z> a{2, {0, 3, 4}, {1, 0, 1, 1}, {Z(5, 4), Z(0, 3), Z(-2, 0), Z(-4, 0)}};
  weft::L1Jacobi M(a.on_space());
  auto z = vector_of<Z>({Z(0, 8), Z(4, 0)});
  M(z, z);
  EXPECT_THAT(to_host(z), ElementsAre(Z(1, 0), Z(-1, 0)));
  EXPECT_ERROR(M.update_values(csr_from_dense<Z>({{1, 1}, {1, 0}})), PivotError,
               "L1Jacobi: the diagonal entry of row 1");
}

TEST(Smoother, RefusesBadArgumentsAndChangesNothing) {
  const auto A = chain(3).on_space();
  const auto b = vector_of({1, 2, 3});
  for_each_smoother([&](const auto& make) {
    auto S = make(A);
    auto x = vector_of({4, 5, 6}), short_x = vector_of({1, 2});
    EXPECT_ERROR(S.smooth(A, b, short_x), DimensionError, "3 rows, but x has 2");
    EXPECT_ERROR(S.smooth(chain(2).on_space(), b, x, {.from_zero = true}), DimensionError,
                 "A is 2 x 2");
    EXPECT_ERROR(S.smooth(A, x, x), ArgumentError, "x overlaps b");
    EXPECT_ERROR(S.smooth(A, b, x, {.sweeps = 0}), ArgumentError, "sweeps is 0");
    EXPECT_ERROR(S.smooth(A, b, x, {.damping = nan}), ArgumentError, "damping");
    EXPECT_THAT(to_host(x), ElementsAre(4, 5, 6));
  });
  auto x = vector_of({4, 5, 6}), wide = vector_of({1, 2, 3, 4, 5});
  const auto product = [&](auto in, auto out) { weft::spmv(A, in, out); };
  EXPECT_ERROR(weft::Jacobi(A).smooth(product, b, wide.view().slice(0, 3, 2)), ArgumentError,
               "x has a stride");
  EXPECT_ERROR(weft::ChebyshevSmoother(A).smooth(A, b, x, {.damping = 0.5}), ArgumentError,
               "no damping");
}

}  // namespace
}  // namespace test
