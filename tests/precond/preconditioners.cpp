#include <bit>
#include <complex>
#include <numbers>

#include "support/physical.hpp"

namespace test {
namespace {

using testing::DoubleNear;
using testing::Pointwise;
using weft::Diagonal;
using weft::Triangle;

template <class M, class T = typename std::remove_cvref_t<M>::value_type>
std::vector<T> applied(M&& preconditioner, const std::vector<std::type_identity_t<T>>& r) {
  const auto in = weft::copy_to(preconditioner.space(), weft::view_of(r));
  auto z = weft::copy_to(preconditioner.space(), in);
  weft::fill(z, number<T>(nan, nan));
  preconditioner(in, z);
  return to_host(z);
}

TEST(Jacobi, SumsDuplicatesOnTheDiagonal) {
  const HostCsr<> a{2, {0, 3, 4}, {0, 1, 0, 1}, {1, 9, 3, -2}};
  auto z = vector_of({8, 8});
  weft::Jacobi(a.on_space())(z, z);
  EXPECT_THAT(to_host(z), ElementsAre(2, -4));
}

TEST(BlockJacobi, PivotsWithinItsBlocks) {
  const auto A = csr_from_dense(
      {{0, 2, 9, 0, 0}, {4, 0, 0, 0, 9}, {9, 0, 1, 2, 0}, {0, 0, 2, 2, 0}, {0, 9, 0, 0, 8}});
  EXPECT_THAT(applied(weft::BlockJacobi(A, 2), {4, 4, 11, 14, 40}), ElementsAre(1, 2, 3, 4, 5));
  EXPECT_THAT(applied(weft::BlockJacobi(A, 32), {31, 49, 20, 14, 58}),
              Pointwise(DoubleNear(1e-13), {1., 2., 3., 4., 5.}));
  EXPECT_ERROR(weft::BlockJacobi(A, 0), ArgumentError, "block_size is 0");
  EXPECT_ERROR(weft::BlockJacobi(A, 33), ArgumentError, "from 1 to 32");
}

TEST(TriangularSolver, IgnoresTheOtherTriangleInUnsortedRows) {
  // [[2, 5, 7], [1, 4, 6], [3, 2, 8]], with a duplicate.
  const HostCsr<> a{
      3, {0, 3, 7, 10}, {2, 0, 1, 1, 0, 2, 1, 2, 1, 0}, {7, 2, 5, 1, 1, 6, 3, 8, 2, 3}};
  const auto A = a.on_space();
  using Solver = weft::TriangularSolver<double, Space>;
  EXPECT_THAT(applied(Solver(A, Triangle::lower), {2, 9, 31}), ElementsAre(1, 2, 3));
  EXPECT_THAT(applied(Solver(A, Triangle::upper), {33, 26, 24}), ElementsAre(1, 2, 3));
  EXPECT_THAT(applied(Solver(A, Triangle::lower, Diagonal::unit), {1, 3, 10}),
              ElementsAre(1, 2, 3));
  EXPECT_THAT(applied(Solver(A, Triangle::upper, Diagonal::unit), {32, 20, 3}),
              ElementsAre(1, 2, 3));

  auto storage = vector_of({2, -7, 9, -7, 31});
  Solver(A, Triangle::lower)(storage.view().slice(0, 3, 2), storage.view().slice(0, 3, 2));
  EXPECT_THAT(to_host(storage), ElementsAre(1, -7, 2, -7, 3));
}

TEST(TriangularSolver, PassesAnyNanOnToTheRowsThatNeedIt) {
  const weft::TriangularSolver M(csr_from_dense({{0, 0, 0}, {1, 0, 0}, {0, 0, 0}}), Triangle::lower,
                                 Diagonal::unit);
  EXPECT_THAT(applied(M, {std::bit_cast<double>(~std::uint64_t{0}), 1, 2}),
              ElementsAre(IsNan(), IsNan(), 2));
}

TEST(SymmetricGaussSeidel, SweepsTheColoursForthAndBack) {
  // Rows 0 and 2 go first, to 1/2. Row 1 then gets (1 + 1) / 2, and on the way back they get 1.
  const weft::SymmetricGaussSeidel M(csr_from_dense({{2, -1, 0}, {-1, 2, -1}, {0, -1, 2}}));
  EXPECT_EQ(M.colours(), 2);
  EXPECT_THAT(applied(M, {1, 1, 1}), ElementsAre(1, 1, 1));
  const weft::SymmetricGaussSeidel upper(csr_from_dense({{1, 1, 1}, {0, 1, 1}, {0, 0, 1}}));
  EXPECT_EQ(upper.colours(), 3);
  EXPECT_THAT(applied(upper, {6, 5, 3}), ElementsAre(1, 2, 3));
}

using ExactNumber = std::complex<long double>;
using Dense = std::vector<std::vector<ExactNumber>>;

template <class T>
ExactNumber exact(T value) {
  return {Z(value).real(), Z(value).imag()};
}

/// The textbook's ILU(0), and then its two solves.
template <class T>
std::vector<ExactNumber> dense_ilu(const HostCsr<T>& a, const std::vector<T>& r) {
  const auto n = static_cast<int>(a.rows());
  Dense f(n, std::vector<ExactNumber>(n));
  for (int i = 0; i < n; ++i) {
    for (int k = a.offsets[i]; k < a.offsets[i + 1]; ++k) f[i][a.columns[k]] = exact(a.values[k]);
    for (int k = a.offsets[i]; a.columns[k] < i; ++k) {
      const int above = a.columns[k];
      f[i][above] /= f[above][above];
      for (int e = k + 1; e < a.offsets[i + 1]; ++e)
        f[i][a.columns[e]] -= f[i][above] * f[above][a.columns[e]];
    }
  }
  std::vector<ExactNumber> z(n);
  for (int i = 0; i < n; ++i) {
    z[i] = exact(r[i]);
    for (int j = 0; j < i; ++j) z[i] -= f[i][j] * z[j];
  }
  for (int i = n - 1; i >= 0; --i) {
    for (int j = i + 1; j < n; ++j) z[i] -= f[i][j] * z[j];
    z[i] /= f[i][i];
  }
  return z;
}

template <class T>
class PreconditionerOf : public testing::Test {};
TYPED_TEST_SUITE(PreconditionerOf, ValueTypes);

TYPED_TEST(PreconditionerOf, IncompleteFactorsAreTheTextbooks) {
  using T = TypeParam;
  constexpr int n = 330;
  const auto r = random_values<T>(n, 1);
  const auto check = [&](const std::vector<T>& z, const std::vector<ExactNumber>& expected) {
    long double error = 0, size = 0;
    for (int i = 0; i < n; ++i) {
      error += std::abs(exact(z[i]) - expected[i]);
      size += std::abs(expected[i]);
    }
    EXPECT_LT(error, size * (is_single<T> ? 1e-5 : 1e-13));
  };
  for (const int hub : {-1, 0, 170}) {
    const auto general = network<T>(n, {1, 2, 3, 17, 18, 40}, 0.4, hub);
    check(applied(weft::Ilu0(general.on_space()), r), dense_ilu(general, r));
    const auto hermitian = network<T>(n, {1, 2, 3, 17, 18, 40}, 0, hub);
    check(applied(weft::Ic0(weft::lower_triangle(hermitian.on_space())), r),
          dense_ilu(hermitian, r));
    check(applied(weft::Ic0(weft::upper_triangle(hermitian.on_space())), r),
          dense_ilu(hermitian, r));
  }
}

/// Calls `check` with a function that makes each kind.
template <class Check>
void for_each_kind(Check check) {
  check([](const auto& A) { return weft::Jacobi(A); });
  check([](const auto& A) { return weft::BlockJacobi(A, 1); });
  check([](const auto& A) { return weft::Chebyshev(A, {.degree = 2}); });
  check([](const auto& A) { return weft::SymmetricGaussSeidel(A); });
  check([](const auto& A) { return weft::Ilu0(A); });
  check([](const auto& A) { return weft::Ic0(A); });
  check([](const auto& A) { return weft::TriangularSolver(A, Triangle::upper); });
}

TYPED_TEST(PreconditionerOf, NewValuesGiveTheBitsOfANewOneOnSerial) {
  using T = TypeParam;
  constexpr int n = 2500;
  const auto a = network<T>(n, {1, 5, 6, 7, 8, 9, 60, 61, 62, 300}, 0, 1200);
  auto other = a;
  for (int i = 0; i < n; ++i) {
    for (int k = a.offsets[i]; k < a.offsets[i + 1]; ++k)
      other.values[k] *= a.columns[k] == i ? 3.F : 1.F;
  }
  const auto r = random_values<T>(n, 2);
  for_each_kind([&](auto make) {
    auto M = make(other.on_space());
    M.update_values(a.on_space());
    EXPECT_TRUE(same_bits(applied(M, r), applied(make(a.view()), r)));
  });
}

TEST(Preconditioner, WideLevelsRunInParallelWithTheBitsOfSerial) {
  constexpr int n = 40'000;
  const auto a = network(n, {3001, 5000, 9000}, 0.2);
  const auto r = random_values(n, 3);
  const auto A = weft::copy_to(space(5), a.view());
  EXPECT_TRUE(same_bits(applied(weft::Ilu0(A), r), applied(weft::Ilu0(a.view()), r)));
  EXPECT_TRUE(same_bits(applied(weft::SymmetricGaussSeidel(A), r),
                        applied(weft::SymmetricGaussSeidel(a.view()), r)));
}

TEST(Preconditioner, NamesTheRowOfABadPivotAndChangesNothing) {
  const HostCsr<> good{3, {0, 1, 3, 4}, {0, 0, 1, 2}, {2, 1, 4, 8}};
  for_each_kind([&](auto make) {
    EXPECT_ERROR(make(csr_from_dense({{1, 0, 0}, {1, 0, 0}, {0, 0, 0}})), PivotError,
                 "row 1 (counted from 0) is");
    auto M = make(good.on_space());
    const auto before = applied(M, {1, 2, 3});
    for (const auto& [pivot, cause] :
         {std::pair{0., "zero"}, {nan, "not finite"}, {1e-320, "too small"}}) {
      auto bad = good;
      bad.values = {1, 0, 1, pivot};
      EXPECT_ERROR(M.update_values(bad.on_space()), PivotError,
                   std::string("row 2 (counted from 0) is ") + cause);
    }
    EXPECT_ERROR(M.update_values(csr_from_dense({{1}})), DimensionError, "1 x 1");
    EXPECT_ERROR(applied(M, {1, 2}), DimensionError, "r has 2 elements");
    EXPECT_ERROR(make(csr_from_dense({{1, 2}})), DimensionError, "must be square");
    EXPECT_EQ(applied(M, {1, 2, 3}), before);
    EXPECT_TRUE(applied(make(weft::CsrMatrix<double, Space>(space(), 0, 0)), {}).empty());
  });
}

TEST(Preconditioner, APivotCanVanishInTheElimination) {
  const auto singular = csr_from_dense({{1, 1}, {1, 1}});
  EXPECT_ERROR(weft::Ilu0(singular), PivotError, "pivot of row 1 (counted from 0) is zero");
  EXPECT_ERROR(weft::BlockJacobi(singular, 2), PivotError, "pivot of row 1");
  EXPECT_ERROR(weft::Ic0(csr_from_dense({{1, 2}, {2, 1}})), PivotError, "is negative");
  EXPECT_THAT(applied(weft::Ic0(singular, {.shift = 1}), {4, 5}), ElementsAre(1, 2));
  EXPECT_ERROR(weft::Ilu0(singular, {.shift = -1}), ArgumentError, "shift is -1");
}

TEST(Ilu0, TakesAMissingDiagonalEntryForZero) {
  weft::Ilu0 M(csr_from_dense({{2, 0, 1}, {0, 3, 1}, {1, 1, 0}}));
  EXPECT_THAT(applied(M, {5, 9, 3}), near({1, 2, 3}, 1e-14));
  M.update_values(csr_from_dense({{4, 0, 2}, {0, 6, 2}, {2, 2, 0}}));
  EXPECT_THAT(applied(M, {10, 18, 6}), near({1, 2, 3}, 1e-14));
}

TEST(Ic0, ReadsTheUpperTriangleIfTheLowerHoldsOnlyZeros) {
  const auto A = HostCsr<>{2, {0, 2, 4}, {0, 1, 0, 1}, {4, 1, 0, 3}}.on_space();
  EXPECT_THAT(applied(weft::Ic0(A), {6, 7}), near({1, 2}, 1e-14));
  EXPECT_THAT(applied(weft::Ic0(csr_from_dense({{4, 9}, {1, 3}})), {6, 7}), near({1, 2}, 1e-14));
}

TEST(Ic0, OfANegativeDefiniteMatrixIsTheNegative) {
  const auto r = random_values(400, 1);
  auto z = on_space(applied(weft::Ic0(five_point(20, -4, 1, 1).on_space()), r));
  weft::scale(-1, z);
  EXPECT_EQ(to_host(z), applied(weft::Ic0(five_point(20).on_space()), r));
  EXPECT_ERROR(weft::Ic0(csr_from_dense({{1, 0}, {0, -1}})), PivotError, "isn't definite");
}

TEST(Ic0, FindsItsOwnShift) {
  // After Kershaw (1978): definite, yet its last pivot is negative up to a shift of 0.21.
  const auto matrix = [](double d) {
    return csr_from_dense({{d, -7, 0, 7}, {-7, d, -7, 0}, {0, -7, d, -7}, {7, 0, -7, d}});
  };
  weft::Ic0 M(matrix(10));
  EXPECT_THAT(M.shift(), testing::AllOf(testing::Gt(0.21), testing::Le(0.5)));
  EXPECT_GT(weft::Ic0(matrix(10), {.shift = 0.1}).shift(), 0.21);
  Vector<> x(space(), 4);
  EXPECT_TRUE(weft::cg(matrix(10), vector_of({10, -4, -4, 10}), x, M).converged());
  EXPECT_THAT(to_host(x), near({1, 1, 1, 1}, 1e-9));
  M.update_values(matrix(20));
  EXPECT_EQ(M.shift(), 0);
  EXPECT_GT(weft::Ic0(bar(5).on_space()).shift(), 0);
}

TEST(Preconditioner, FactorsTakeTheirPatternInAnyOrderAndNoOther) {
  weft::Ilu0 M(csr_from_dense({{1, 1}, {0, 1}}));
  M.update_values(HostCsr<>{2, {0, 3, 4}, {1, 0, 0, 1}, {2, 1, 3, 8}}.on_space());
  EXPECT_ERROR(M.update_values(csr_from_dense({{1, 0}, {1, 1}})), StructureError,
               "pattern differs");
  EXPECT_THAT(applied(M, {8, 16}), ElementsAre(1, 2));
}

TEST(Chebyshev, BoundsTheSpectrumAndIsItsPolynomial) {
  constexpr int n = 400;
  const auto A = tridiagonal<double>(n, -1, [](int) { return 2; }, -1).on_space();
  EXPECT_THAT(weft::Chebyshev(A).largest_eigenvalue(), DoubleNear(2.15, 0.05));
  EXPECT_NEAR(weft::Chebyshev(csr_from_dense({{-5, 0}, {0, -7}})).largest_eigenvalue(), 1.1, 1e-6);

  // On an eigenvector, what is left of r is a Chebyshev polynomial that is 1 at zero.
  const double angle = 150 * std::numbers::pi / (n + 1), eigenvalue = 1 - std::cos(angle);
  std::vector<double> r(n);
  for (int i = 0; i < n; ++i) r[i] = std::sin((i + 1) * angle);
  for (const int degree : {0, 1, 2, 5}) {
    const double left = std::cos((degree + 1) * std::acos((1.1 - eigenvalue) / 0.9)) /
                        std::cosh((degree + 1) * std::acosh(1.1 / 0.9));
    const auto z =
        applied(weft::Chebyshev(A, {.degree = degree, .largest_eigenvalue = 2, .ratio = 10}), r);
    EXPECT_NEAR(z[7], r[7] * (1 - left) / (2 * eigenvalue), 1e-12) << degree;
  }
  EXPECT_ERROR(weft::Chebyshev(A, {.ratio = 1}), ArgumentError, "ratio is 1");
  EXPECT_ERROR(weft::Chebyshev(csr_from_dense({{1, nan}, {nan, 1}})), ArgumentError, "definite");
}

}  // namespace
}  // namespace test
