#include <weft/batched/factorisations.hpp>

#include "support/dense.hpp"

namespace test {
namespace {

template <class T>
class Batched : public testing::Test {
 protected:
  /// Each size for which some space has another kernel, with more systems than fill a pack.
  static constexpr int sizes[12] = {1, 2, 3, 4, 5, 8, 9, 16, 17, 32, 33, 128};
  static int count_for(int n) { return n <= 5 ? 37 : n <= 33 ? 3 : 1; }

  template <weft::ArrayLike A>
  static auto on_serial(const A& a) {
    return weft::copy_to(weft::Serial{}, a, weft::Layout::column_major);
  }
};
TYPED_TEST_SUITE(Batched, ValueTypes);

TEST(BatchedSolve, ASingularSystemSpoilsNoOther) {
  const auto A = array_of<3>({3, 2, 2}, std::vector<double>{2, 0, 0, 2, 1, 1, 1, 1, 1, 0, 0, 4});
  auto x = array_of<2>({3, 2}, std::vector<double>{2, 4, 2, 4, 2, 4});
  Vector<int> status(space(), 3);
  weft::batched_solve(A, x, x, status);
  EXPECT_THAT(by_rows(x), ElementsAre(1, 2, IsNan(), IsNan(), 2, 1));
  EXPECT_THAT(to_host(status), ElementsAre(0, 2, 0));
}

TEST(BatchedSolve, AnInfOrNanAnywhereIsReported) {
  for (const double bad : {nan, inf}) {
    std::vector<Dense> all(10, Exact(2) * Dense::identity(3));
    for (int e = 0; e < 9; ++e) all[e].values[e] = bad;
    auto x = random_array<double, 2>({10, 3}, 1);
    Vector<int> status(space(), 10);
    weft::batched_solve(batch_of<double>(all), x, x, status);
    const auto found = to_host(status);
    EXPECT_THAT(std::span(found).first(9), Each(testing::Gt(0)));
    EXPECT_EQ(found[9], 0);
  }
}

TEST(BatchedLu, ExchangesRowsAsLapackDoes) {
  auto A = array_of<3>({1, 3, 3}, std::vector<double>{1, 4, 2, -2, 0, 1, 4, 8, 4});
  Array<2, int> pivots(space(), {1, 3});
  Vector<int> status(space(), 1);
  weft::batched_lu(A, pivots, status);
  EXPECT_THAT(by_rows(A), ElementsAre(4, 8, 4, -0.5, 4, 3, 0.25, 0.5, -0.5));
  EXPECT_THAT(by_rows(pivots), ElementsAre(2, 1, 2));
}

TEST(BatchedLu, ASolveWithBadFactorsOrPivotsGivesNan) {
  const auto LU = array_of<3>({4, 1, 1}, std::vector<double>{2, 0, 2, 2});
  auto x = array_of<2>({4, 1}, std::vector<double>{6, 6, 6, 6});
  weft::batched_lu_solve(LU, array_of<2, int>({4, 1}, {0, 0, 1, -5}), x, x);
  EXPECT_THAT(by_rows(x), ElementsAre(3, IsNan(), IsNan(), IsNan()));
}

TYPED_TEST(Batched, SolvesHaveSmallBackwardErrorsAndTheBitsOfSerial) {
  using T = TypeParam;
  for (const int n : this->sizes) {
    SCOPED_TRACE(n);
    const int count = this->count_for(n);
    const auto A = random_array<T, 3>({count, n, n}, n);
    const auto B = random_array<T, 3>({count, n, 2}, n + 1);
    auto X = weft::zeros_like(B);
    Vector<int> status(space(), count);
    weft::batched_solve(A, B, X, status);
    EXPECT_THAT(to_host(status), Each(0));
    const auto a = matrices_of(A), b = matrices_of(B), x = matrices_of(X);
    for (int s = 0; s < count; ++s) EXPECT_LT(backward_error<T>(a[s], x[s], b[s]), 4);

    auto expected = this->on_serial(B);
    weft::Vector<int, weft::Serial> unused({}, count);
    weft::batched_solve(this->on_serial(A), expected, expected, unused);
    EXPECT_TRUE(same_bits(by_rows(X), by_rows(expected)));

    auto LU = weft::copy_to(space(), A, weft::Layout::column_major);
    Array<2, int> pivots(space(), {count, n});
    auto again = weft::zeros_like(B);
    weft::batched_lu(LU, pivots, status);
    weft::batched_lu_solve(LU, pivots, B, again);
    EXPECT_TRUE(same_bits(by_rows(again), by_rows(X)));

    const auto second = again.view().slice(weft::all, weft::all, 1);
    weft::set_zero(second);
    weft::batched_solve(A, B.view().slice(weft::all, weft::all, 1), second, status);
    EXPECT_TRUE(same_bits(by_rows(again), by_rows(X)));
  }
}

TYPED_TEST(Batched, TheInverseMayTakeThePlaceOfA) {
  using T = TypeParam;
  for (const int n : {1, 4, 7, 33}) {
    auto A = random_array<T, 3>({5, n, n}, n);
    const auto a = matrices_of(A);
    Vector<int> status(space(), 5);
    weft::batched_inverse(A, A, status);
    const auto inverses = matrices_of(A);
    for (int s = 0; s < 5; ++s)
      EXPECT_LT(backward_error<T>(a[s], inverses[s], Dense::identity(n)), 4) << n;
  }
}

TYPED_TEST(Batched, CholeskyUsesTheLowerTriangleAlone) {
  using T = TypeParam;
  for (const int n : this->sizes) {
    SCOPED_TRACE(n);
    const int count = this->count_for(n);
    const auto a = matrices_of(batch_of<T>(random_definite<T>(count, n, n)));
    auto marked = a;
    for (Dense& m : marked) m = Dense::of(n, n, [&](int i, int j) { return j > i ? -7 : m(i, j); });
    auto L = batch_of<T>(marked);
    auto expected = this->on_serial(L);
    const auto B = random_array<T, 2>({count, n}, 1);
    auto X = weft::zeros_like(B);
    Vector<int> status(space(), count);
    weft::batched_cholesky(L, status);
    weft::batched_cholesky_solve(L, B, X);
    EXPECT_THAT(to_host(status), Each(0));
    const auto l = matrices_of(L), b = matrices_of(B), x = matrices_of(X);
    for (int s = 0; s < count; ++s) {
      EXPECT_LT(backward_error<T>(a[s], x[s], b[s]), 4);
      EXPECT_EQ((l[s] - l[s].lower()).values, (marked[s] - marked[s].lower()).values);
    }
    weft::Vector<int, weft::Serial> unused({}, count);
    weft::batched_cholesky(expected, unused);
    EXPECT_TRUE(same_bits(by_rows(L), by_rows(expected)));
  }
}

TEST(BatchedCholesky, NamesThePivotThatIsNotPositive) {
  auto A = array_of<3>({3, 2, 2}, std::vector<double>{4, 0, 2, 10, 1, 0, 2, 4, -1, 0, 0, 1});
  Vector<int> status(space(), 3);
  weft::batched_cholesky(A, status);
  EXPECT_THAT(to_host(status), ElementsAre(0, 2, 1));
  EXPECT_THAT(by_rows(A), ElementsAre(2, 0, 1, 3, 1, 0, 2, IsNan(), IsNan(), 0, IsNan(), IsNan()));
}

TYPED_TEST(Batched, QIsOrthonormalAtAnyRankAndScale) {
  using T = TypeParam;
  const long double huge = std::numeric_limits<weft::RealOf<T>>::max() / 0x1p20L;
  const std::pair<int, int> shapes[] = {{1, 1}, {3, 3}, {9, 4}, {40, 33}, {130, 24}};
  for (const auto& [m, n] : shapes) {
    SCOPED_TRACE(m);
    const Dense random = matrix_of(random_array<T, 2>({m, n}, m));
    const auto A = batch_of<T>({random, Exact(huge) * random, Exact(1 / huge) * random, Dense{m, n},
                                Dense::of(m, n, [](int, int) { return 0.1; })});
    auto Q = weft::copy_to(space(), A);
    Array<3, T> R(space(), {5, n, n});
    weft::batched_qr(Q, Q, R);
    const auto a = matrices_of(A), q = matrices_of(Q), r = matrices_of(R);
    for (int s = 0; s < 5; ++s) {
      EXPECT_LT(loss_of_orthogonality<T>(q[s]), 8) << s;
      EXPECT_LE((q[s] * r[s] - a[s]).norm(), 16 * eps<T> * a[s].norm()) << s;
      EXPECT_EQ(r[s].adjoint().lower().values, r[s].adjoint().values);
      for (int i = 0; i < n; ++i) EXPECT_EQ(r[s](i, i), std::abs(r[s](i, i)));
    }
    auto expected = this->on_serial(A), upper = this->on_serial(R);
    weft::batched_qr(expected, expected, upper);
    EXPECT_TRUE(same_bits(by_rows(Q), by_rows(expected)));
  }
}

TEST(BatchedLeastSquares, FitsALineAndNamesADependentColumn) {
  const auto A = array_of<3>(
      {2, 3, 2}, std::vector{1.0, 0.0, 1.0, 1.0, 1.0, 2.0, 0.1, 0.3, 0.2, 0.6, 0.7, 2.1});
  Array<2> x(space(), {2, 2});
  Vector<int> status(space(), 2);
  weft::batched_least_squares(A, array_of<2>({2, 3}, std::vector<double>{6, 0, 0, 1, 2, 3}), x,
                              status);
  EXPECT_THAT(by_rows(x), ElementsAre(testing::DoubleNear(5, 1e-14), testing::DoubleNear(-3, 1e-14),
                                      IsNan(), IsNan()));
  EXPECT_THAT(to_host(status), ElementsAre(0, 2));
}

TYPED_TEST(Batched, AColumnThatIsASmallDifferenceOfOthersIsDependent) {
  using T = TypeParam;
  for (const int m : {5, 8, 1000}) {
    std::vector<Dense> all;
    for (int s = 0; s < 20; ++s) {
      const auto noise = random_values(m, s);
      // Kelvin, one and Celsius; and a start, an end and their difference
      all.push_back(Dense::of(m, 3, [&](int i, int j) -> Exact {
        const double start = 1000 + i * 37 % 101, change = std::round(noise[i] / 8) + i % 3;
        return s % 2 == 0 ? std::array{273.25 + change, 1.0, change}[j]
                          : std::array{start, start + change, change}[j];
      }));
    }
    Array<2, T> x(space(), {20, 3});
    Vector<int> status(space(), 20);
    weft::batched_least_squares(batch_of<T>(all), random_array<T, 2>({20, m}, 1), x, status);
    EXPECT_THAT(to_host(status), Each(3)) << m;
  }
}

TEST(BatchedQr, TakesALongColumnOfSmallFloats) {
  auto A = array_of<3, float>({1, 6400, 1}, std::vector(6400, 0x1p-31F * 1.5F));
  Array<3, float> R(space(), {1, 1, 1});
  weft::batched_qr(A, A, R);
  EXPECT_THAT(by_rows(R), ElementsAre(0x1p-31F * 120));
}

TEST(BatchedHermitian, RefusesADiagonalThatIsNotReal) {
  auto A = array_of<3, Z>({2, 1, 1}, {Z(50, 30), Z(50, 1e-14)});
  Array<2> values(space(), {2, 1});
  Vector<int> status(space(), 2);
  weft::batched_eigh(A, values, status);
  EXPECT_THAT(to_host(status), ElementsAre(1, 0));
  weft::batched_cholesky(A, status);
  EXPECT_THAT(to_host(status), ElementsAre(1, 0));
}

TYPED_TEST(Batched, ALeastSquaresResidualIsOrthogonalToA) {
  using T = TypeParam;
  const auto A = random_array<T, 3>({19, 20, 6}, 1), B = random_array<T, 3>({19, 20, 3}, 2);
  Array<3, T> X(space(), {19, 6, 3});
  Vector<int> status(space(), 19);
  weft::batched_least_squares(A, B, X, status);
  const auto a = matrices_of(A), b = matrices_of(B), x = matrices_of(X);
  for (int s = 0; s < 19; ++s)
    EXPECT_LT((a[s].adjoint() * (a[s] * x[s] - b[s])).norm(),
              4 * eps<T> * a[s].norm() * b[s].norm());
}

TYPED_TEST(Batched, EigenpairsAreSortedOrthonormalAndTheSameInAnyCompany) {
  using T = TypeParam;
  using R = weft::RealOf<T>;
  for (const int n : {1, 2, 3, 4, 6, 7, 33}) {
    SCOPED_TRACE(n);
    const Dense random = matrix_of(random_array<T, 2>({n, n}, n)), skew = random - random.adjoint();
    const Dense hermitian = Exact(2) * random - skew;
    const long double huge = std::numeric_limits<R>::max() / 0x1p20L;
    const auto a = matrices_of(batch_of<T>(
        {hermitian, Exact(huge) * hermitian, Exact(1 / huge) * hermitian, Dense{n, n},
         Exact(-3) * Dense::identity(n), Dense::of(n, n, [](int, int) { return 0.1; })}));
    std::vector<Dense> lower(a);
    for (Dense& m : lower) m = m.lower();
    const auto A = batch_of<T>(lower);
    auto V = weft::copy_to(space(), A);
    Array<2, R> values(space(), {6, n}), alone(space(), {6, n});
    Vector<int> status(space(), 6);
    weft::batched_eigh(V, values, V, status);
    EXPECT_THAT(to_host(status), Each(0));
    const auto v = matrices_of(V), w = matrices_of(values);
    for (int s = 0; s < 6; ++s) {
      const Dense scaled = Dense::of(n, n, [&](int i, int j) { return v[s](i, j) * w[s](j, 0); });
      EXPECT_LE((a[s] * v[s] - scaled).norm(), 12 * eps<T> * a[s].norm()) << s;
      EXPECT_LT(loss_of_orthogonality<T>(v[s]), 4) << s;
      EXPECT_TRUE(std::ranges::is_sorted(w[s].values, {}, [](Exact z) { return z.real(); }));

      auto one = this->on_serial(A.view().slice(weft::Slice{s, 1}, weft::all, weft::all));
      weft::Array<R, 2, weft::Serial> its_values({}, {1, n});
      weft::Vector<int, weft::Serial> unused({}, 1);
      weft::batched_eigh(one, its_values, one, unused);
      EXPECT_TRUE(same_bits(by_rows(one),
                            by_rows(V.view().slice(weft::Slice{s, 1}, weft::all, weft::all))));
    }
    weft::batched_eigh(A, alone, status);
    EXPECT_TRUE(same_bits(by_rows(alone), by_rows(values)));
  }
}

TEST(BatchedEigh, GivesThoseOfABarAndReportsANan) {
  constexpr int n = 128;
  std::vector<Dense> all(2, Dense::of(n, n, [](int i, int j) {
                           return i == j ? 2 : i == j + 1 ? -1 : 0;
                         }));
  all[1](5, 2) = nan;
  Array<2> values(space(), {2, n});
  Vector<int> status(space(), 2);
  weft::batched_eigh(batch_of<double>(all), values, status);
  EXPECT_THAT(to_host(status), ElementsAre(0, 1));
  const auto found = by_rows(values);
  for (int k = 0; k < n; ++k)
    EXPECT_NEAR(found[k], 2 - 2 * std::cos((k + 1) * M_PI / (n + 1)), 2e-14);
  EXPECT_THAT(std::span(found).last(n), Each(IsNan()));
}

TEST(BatchedSolve, TakesInterleavedRecordsAndEmptyBatches) {
  // Each record is a matrix of 1 x 1, its b and its x.
  auto records = vector_of({2, 6, 0, 4, 2, 0});
  const weft::ArrayView<double, 3, Space> A(space(), records.data(), {2, 1, 1}, {3, 1, 1});
  const weft::ArrayView<double, 2, Space> b(space(), records.data() + 1, {2, 1}, {3, 1}),
      x(space(), records.data() + 2, {2, 1}, {3, 1});
  auto status = vector_of<int>({7, 7});
  weft::batched_solve(A, b, x, status);
  EXPECT_THAT(to_host(records), ElementsAre(2, 6, 3, 4, 2, 0.5));

  Array<2> none(space(), {0, 3}), empty(space(), {2, 0});
  Vector<int> no_status(space(), 0);
  weft::batched_solve(Array<3>(space(), {0, 3, 3}), none, none, no_status);
  weft::fill(status, 7);
  weft::batched_solve(Array<3>(space(), {2, 0, 0}), empty, empty, status);
  EXPECT_THAT(to_host(status), Each(0));
}

TEST(BatchedSolve, RefusesBadOperands) {
  Array<3> A(space(), {4, 3, 3}), wide(space(), {4, 2, 3});
  Array<2> b(space(), {4, 3}), few(space(), {3, 3}), small(space(), {4, 2});
  Vector<int> status(space(), 4);
  EXPECT_ERROR(weft::batched_solve(wide, b, b, status), DimensionError,
               "A is 4 x 2 x 3, but must be count x n x n");
  EXPECT_ERROR(weft::batched_solve(A, few, b, status), DimensionError,
               "A has 4 systems, but b has 3");
  EXPECT_ERROR(weft::batched_solve(A, b, small, status), DimensionError,
               "x needs 3 x 1 for each system");
  EXPECT_ERROR(weft::batched_least_squares(wide, small, b, status), DimensionError,
               "as many rows as columns");
  EXPECT_ERROR(weft::batched_solve(A, b, A.view().slice(weft::all, weft::all, 0), status),
               ArgumentError, "x overlaps A");
  EXPECT_ERROR(weft::batched_inverse(A, weft::each_transposed(A), status), ArgumentError,
               "without being the same elements");
  Array<3> huge(space(), {0, 2000, 2000});
  EXPECT_ERROR(weft::batched_cholesky(huge, status), LimitError, "at most 1048576 elements");
}

}  // namespace
}  // namespace test
