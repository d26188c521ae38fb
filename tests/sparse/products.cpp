// Transposes, blocks of vectors, and the fused forms, on CSR and on slices.
#include "support/tuned.hpp"

namespace test {
namespace {

TEST(Transpose, SortsRowsAndKeepsDuplicatesInOrder) {
  const HostCsr<> a{4, {0, 3, 3, 5}, {2, 0, 2, 2, 0}, {1, 2, 3, 4, 5}};
  const auto At = weft::transpose(a.on_space());
  EXPECT_EQ(At.cols(), 3);
  EXPECT_THAT(to_host(At.offsets()), ElementsAre(0, 2, 2, 5, 5));
  EXPECT_THAT(to_host(At.columns()), ElementsAre(0, 2, 0, 0, 2));
  EXPECT_THAT(to_host(At.values()), ElementsAre(2, 5, 1, 3, 4));
}

TEST(Transpose, ZeroBetaOverwritesNaN) {
  const auto A = csr_from_dense({{2, 0}, {0, 0}, {1, 3}});
  auto y = vector_of({nan, nan});
  weft::spmv(weft::transpose_view(A), vector_of({1, 1, 1}), y);
  EXPECT_THAT(to_host(y), ElementsAre(3, 3));
  EXPECT_ERROR(weft::spmv(weft::transpose_view(A), vector_of({1, 1}), y), DimensionError,
               "A is 2 x 3");
}

TEST(Transpose, OnlyTheAdjointConjugates) {
  const auto A = csr_from_dense<Z>({{{1, 2}, {0, 3}}, {0, 4}});
  const auto product = [](const auto& M) {
    Vector<Z> y(space(), 2);
    weft::spmv(M, vector_of<Z>({1, {0, 1}}), y);
    return to_host(y);
  };
  auto stored = sliced(csr_from_dense<Z>({{1, 1}, {0, 1}}), {.transpose = true});
  stored.update_values(A);
  const auto plain = sliced(A);
  EXPECT_THAT((std::vector{product(weft::transpose(A)), product(weft::transpose_view(A)),
                           product(weft::transpose(stored)), product(weft::transpose(plain))}),
              Each(ElementsAre(Z(1, 2), Z(0, 7))));
  EXPECT_THAT((std::vector{product(weft::adjoint(A)), product(weft::adjoint_view(A)),
                           product(weft::adjoint(stored)), product(weft::adjoint(plain))}),
              Each(ElementsAre(Z(1, -2), Z(0, 1))));
}

TEST(Transpose, ViewsNestAndFuse) {
  const auto A = sliced(csr_from_dense({{1, 2}, {0, 3}}), {.transpose = true});
  const auto twice = weft::transpose_view(weft::transpose(A));
  Vector<> y(space(), 2);
  EXPECT_EQ(weft::spmv_dot(weft::transpose(A), vector_of({1, 2}), vector_of({1, 10}), y), 81);
  weft::spmv(twice, vector_of({1, 2}), y);
  EXPECT_THAT(to_host(y), ElementsAre(5, 6));
}

TEST(Transpose, EveryFormHasTheSameBits) {
  for (const auto& [name, a] : awkward_matrices()) {
    SCOPED_TRACE(name);
    std::vector<std::vector<std::pair<int, double>>> rows(a.cols);
    for (int i = 0; i < a.rows(); ++i) {
      for (int k = a.offsets[i]; k < a.offsets[i + 1]; ++k)
        rows[a.columns[k]].emplace_back(i, a.values[k]);
    }
    HostCsr<> transposed{.cols = a.rows()};
    for (const auto& row : rows) {
      for (const auto& [column, value] : row) transposed.add(column, value);
      transposed.end_row();
    }
    const auto expected = seeded_product<double>(transposed.view());
    const auto A = a.on_space();
    const auto plain = sliced(A), stored = sliced(A, {.transpose = true});
    EXPECT_TRUE(same_bits(seeded_product<double>(weft::transpose_view(A)), expected));
    EXPECT_TRUE(same_bits(seeded_product<double>(weft::transpose(plain)), expected));
    EXPECT_TRUE(same_bits(seeded_product<double>(weft::transpose(stored)), expected));
  }
}

template <class T, class Matrix>
void expect_columns_of_spmv(const Matrix& A, int k, weft::Layout layout, int skipped = 0) {
  weft::DenseMatrix<T, Space> X(space(), {A.cols(), k + skipped}, layout),
      Y(space(), {A.rows(), k}, layout);
  const auto in = X.view().slice(weft::all, weft::Slice{skipped, k});
  weft::iota(X.flat(), T(-3), T(0.0137F));
  weft::iota(Y.flat(), T(1), T(0.3F));
  auto expected = weft::copy_to(space(), Y);
  for (int j = 0; j < k; ++j)
    weft::spmv(0.3, A, in.slice(weft::all, j), -2, expected.view().slice(weft::all, j));
  weft::spmm(0.3, A, in, -2, Y);
  EXPECT_TRUE(same_bits(to_host(Y.flat()), to_host(expected.flat()))) << k << " columns";
}

template <class T>
class TypedProducts : public testing::Test {};
TYPED_TEST_SUITE(TypedProducts, ValueTypes);

TYPED_TEST(TypedProducts, EachColumnOfSpmmHasTheBitsOfSpmv) {
  for (const auto& [name, a] : awkward_matrices<TypeParam>()) {
    SCOPED_TRACE(name);
    const auto A = a.on_space();
    const auto T = sliced(A);
    for (const int k : a.cols < 1000 ? std::vector{0, 1, 2, 3, 4, 8, 12, 32, 37} : std::vector{8}) {
      expect_columns_of_spmv<TypeParam>(A, k, weft::Layout::row_major);
      expect_columns_of_spmv<TypeParam>(T, k, weft::Layout::row_major);
    }
    expect_columns_of_spmv<TypeParam>(A, 5, weft::Layout::column_major);
    expect_columns_of_spmv<TypeParam>(T, 5, weft::Layout::column_major);
    expect_columns_of_spmv<weft::detail::Double<TypeParam>>(T, 4, weft::Layout::row_major, 1);
  }
}

TEST(Spmm, OverwritesNanAndRefusesBadOperands) {
  const auto A = sliced(csr_from_dense({{2, 0}, {0, 0}, {1, 3}}));
  weft::DenseMatrix<double, Space> X(space(), {2, 2}), Y(space(), {3, 2});
  weft::iota(X.flat(), 1);
  weft::fill(Y, nan);
  weft::spmm(A, X, Y);
  EXPECT_THAT(to_host(Y.flat()), ElementsAre(2, 4, 0, 0, 10, 14));
  weft::spmm(weft::transpose(A), Y, X);
  EXPECT_THAT(to_host(X.flat()), ElementsAre(14, 22, 30, 42));
  EXPECT_ERROR(weft::spmm(A, Y, X), DimensionError, "A is 3 x 2, but X is 3 x 2 and Y is 2 x 2");
  EXPECT_ERROR(weft::spmm(A, Y.view().slice(weft::Slice{0, 2}, weft::all), Y), ArgumentError,
               "Y overlaps X");
}

template <class T, class Matrix>
void expect_bits_of_separate_calls(const Matrix& A) {
  const auto x = on_space(random_values<T>(A.cols(), 1)),
             b = on_space(random_values<T>(A.rows(), 2));
  Vector<T> expected(space(), A.rows()), y(space(), A.rows());
  weft::spmv(A, x, expected);
  EXPECT_TRUE(same_bits(weft::spmv_dot(A, x, b, y), weft::dot(b, expected)));
  EXPECT_TRUE(same_bits(to_host(y), to_host(expected)));

  weft::axpby(1, b, -1, expected);
  EXPECT_TRUE(same_bits(weft::residual(A, x, b, y), weft::norm2(expected)));
  EXPECT_TRUE(same_bits(to_host(y), to_host(expected)));
  weft::Scalar<weft::RealOf<T>, Space> norm(space());
  weft::copy(b, y);
  weft::residual(A, x, y, y, norm);
  EXPECT_TRUE(same_bits(norm.get(), weft::norm2(expected)));
}

TYPED_TEST(TypedProducts, FusedFormsHaveTheBitsOfSeparateCalls) {
  for (const auto& [name, a] : awkward_matrices<TypeParam>()) {
    SCOPED_TRACE(name);
    expect_bits_of_separate_calls<TypeParam>(a.on_space());
    expect_bits_of_separate_calls<TypeParam>(sliced(a.on_space()));
  }
}

TEST(Products, EachSeesTheOneBefore) {
  for (const int longest : {9, 600}) {
    std::vector lengths(5000, 9);
    lengths[77] = longest;
    const auto a = random_csr(lengths, 5000, 4);
    const auto back_and_forth = [](const auto& A) {
      auto x = weft::copy_to(A.space(), on_space(random_values(5000, 1))),
           y = weft::copy_to(A.space(), x);
      for (int i = 0; i < 40; ++i) {
        weft::spmv(1e-3, A, x, 0.5, y);
        weft::spmv(1e-3, A, y, 0.5, x);
      }
      return to_host(x);
    };
    const auto expected = back_and_forth(a.view());
    EXPECT_TRUE(same_bits(back_and_forth(a.on_space()), expected));
    EXPECT_TRUE(same_bits(back_and_forth(sliced(a.on_space())), expected));
  }
}

TEST(Fused, JoinsThousandsOfWindows) {
  expect_bits_of_separate_calls<double>(
      sliced(random_csr(std::vector(530'001, 1), 1000, 3).on_space()));
}

TEST(Fused, OnPaper) {
  const auto A = sliced(csr_from_dense({{4, 1}, {1, 3}}));
  const auto x = vector_of({1, 2});
  Vector<> y(space(), 2);
  EXPECT_EQ(weft::spmv_dot(A, x, y), 20);
  EXPECT_EQ(weft::residual(A, x, vector_of({9, 3}), y), 5);
  EXPECT_DOUBLE_EQ(weft::residual(A, x, vector_of({5e200, 12e200}), y), 13e200);
  EXPECT_DOUBLE_EQ(weft::residual(A, vector_of({0, 0}), vector_of({5e-200, 12e-200}), y), 13e-200);
  EXPECT_ERROR(weft::residual(A, y, x, y), ArgumentError, "residual: r overlaps x");
}

}  // namespace
}  // namespace test
