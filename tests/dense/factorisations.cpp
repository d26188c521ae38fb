#include <weft/dense/factorisations.hpp>

#include "support/dense.hpp"

namespace test {
namespace {

template <class T>
class DenseFactorisation : public testing::Test {};
TYPED_TEST_SUITE(DenseFactorisation, ValueTypes);

#ifdef WEFT_TEST_NO_LAPACK
#define SKIP_WITHOUT_LAPACK() GTEST_SKIP() << "the build found no LAPACK"
#else
#define SKIP_WITHOUT_LAPACK() (void)0
#endif

TYPED_TEST(DenseFactorisation, SolvesForVectorsAndColumnsInAnyLayout) {
  SKIP_WITHOUT_LAPACK();
  using T = TypeParam;
  constexpr int n = 70;
  const auto A = random_array<T, 2>({n, n}, 1), B = random_array<T, 2>({n, 3}, 2);
  const Dense definite = matrix_of(array_of<T>(random_definite<T>(1, n, 3)[0], layouts[0]));
  const auto general = weft::lu(A),
             hermitian = weft::cholesky(array_of<T>(definite.lower(), layouts[0]));
  const Dense L = matrix_of(hermitian.factors());
  EXPECT_LT((L * L.adjoint() - definite).norm(), 4 * eps<T> * definite.norm());
  for (const weft::Layout layout : layouts) {
    auto X = weft::copy_to(space(), B, layout);
    general.solve(X, X);
    EXPECT_LT(backward_error<T>(matrix_of(A), matrix_of(X), matrix_of(B)), 4);
    for (int j = 0; j < 3; ++j)
      hermitian.solve(B.view().slice(weft::all, j), X.view().slice(weft::all, j));
    EXPECT_LT(backward_error<T>(definite, matrix_of(X), matrix_of(B)), 4);
  }
}

TYPED_TEST(DenseFactorisation, GivesAllEigenpairs) {
  SKIP_WITHOUT_LAPACK();
  using T = TypeParam;
  constexpr int n = 70;
  const Dense a = matrix_of(array_of<T>(random_definite<T>(1, n, 1)[0], layouts[0]));
  const Dense spoilt = Dense::of(n, n, [&](int i, int j) { return j > i ? nan : a(i, j); });
  const auto pairs = weft::eigh(array_of<T>(spoilt, layouts[0]));
  const auto w = to_host(pairs.values);
  const Dense v = matrix_of(pairs.vectors);
  EXPECT_TRUE(std::ranges::is_sorted(w));
  EXPECT_LT(loss_of_orthogonality<T>(v), 4);
  EXPECT_LT((a * v - Dense::of(n, n, [&](int i, int j) { return v(i, j) * exact(w[j]); })).norm(),
            32 * eps<T> * a.norm());
}

TEST(DenseFactors, NameWhatIsWrong) {
  SKIP_WITHOUT_LAPACK();
  const auto ones = array_of<2>({2, 2}, std::vector(4, 1.0));
  EXPECT_ERROR(weft::lu(ones), PivotError, "row 1 (counted from 0) is zero, so A is singular");
  EXPECT_ERROR(weft::cholesky(ones), PivotError, "A isn't positive definite");
  EXPECT_ERROR(weft::lu(array_of<2>({2, 2}, std::vector{1.0, nan, 0.0, 1.0})), ArgumentError,
               "A(0, 1) is an Inf or NaN");
  EXPECT_ERROR(weft::lu(array_of<2>({2, 2}, std::vector{1e308, 1e308, -1e308, 1e308})),
               ArgumentError, "overflows");
  EXPECT_ERROR(weft::eigh(array_of<2>({2, 2}, std::vector(4, 1e308))), ArgumentError, "overflows");
  EXPECT_ERROR(weft::cholesky(array_of<2, Z>({1, 1}, {Z(50, 30)})), ArgumentError,
               "A(0, 0) isn't real");
  EXPECT_ERROR(weft::eigh(Array<2>(space(), {2, 3})), DimensionError, "must be square");
  Vector<> x(space(), 3), none(space(), 0);
  EXPECT_ERROR(weft::lu(array_of<2>({1, 1}, std::vector{2.0})).solve(x, x), DimensionError,
               "b is 3 x 1");
  weft::cholesky(Array<2>(space(), {0, 0})).solve(none, none);
}

#undef SKIP_WITHOUT_LAPACK

}  // namespace
}  // namespace test
