// Sparse matrix products, bit for bit against a plain loop.
#include <map>

#include "support/matrices.hpp"

namespace test {
namespace {

template <class T, class Index, class Offset>
HostCsr<T, Index, Offset> plain_product(const HostCsr<T, Index, Offset>& a,
                                        const HostCsr<T, Index, Offset>& b) {
  HostCsr<T, Index, Offset> c{.cols = b.cols};
  for (std::int64_t i = 0; i < a.rows(); ++i) {
    std::map<Index, T> row;
    for (auto k = a.offsets[i]; k < a.offsets[i + 1]; ++k) {
      for (auto q = b.offsets[a.columns[k]]; q < b.offsets[a.columns[k] + 1]; ++q) {
        const T term = weft::detail::mul(a.values[k], b.values[q]);
        const auto [entry, is_new] = row.try_emplace(b.columns[q], term);
        if (!is_new) entry->second = weft::detail::add(entry->second, term);
      }
    }
    for (const auto& [column, value] : row) c.add(column, value);
    c.end_row();
  }
  return c;
}

template <class Matrix, class Host>
void expect_matrix(const Matrix& C, const Host& expected) {
  EXPECT_EQ(C.cols(), expected.cols);
  EXPECT_EQ(to_host(C.offsets()), expected.offsets);
  EXPECT_EQ(to_host(C.columns()), expected.columns);
  EXPECT_TRUE(same_bits(to_host(C.values()), expected.values));
}

/// `spgemm`, and a plan that has seen other values.
template <class Host>
void check_product(const Host& a, const Host& b) {
  const auto expected = plain_product(a, b);
  const auto A = a.on_space(), B = b.on_space();
  expect_matrix(weft::spgemm(A, B), expected);
  const auto zeros_of = [](const Host& m) {
    auto M = m.on_space();
    weft::set_zero(M.values());
    return M;
  };
  const weft::SpgemmPlan plan(zeros_of(a), zeros_of(b));
  expect_matrix(plan.multiply(A, B), expected);
}

/// Calls `check_product` with rows of B that have duplicates, that are only unsorted, and that are
/// canonical.
template <class T = double, class Index = int, class Offset = Index>
void check_products(const std::vector<int>& a_lengths, const std::vector<int>& b_lengths,
                    int cols) {
  const auto a = random_csr<T, Index, Offset>(a_lengths, static_cast<int>(b_lengths.size()), 1);
  auto b = random_csr<T, Index, Offset>(b_lengths, cols, 2);
  b.columns[1] = b.columns[0];
  check_product(a, b);
  HostCsr<T, Index, Offset> identity{.cols = b.rows()};
  for (int i = 0; i < b.rows(); ++i) identity.add(i, T{1}), identity.end_row();
  b = plain_product(identity, b);
  check_product(a, b);
  std::swap(b.columns[0], b.columns[1]);
  check_product(a, b);
}

/// `count` lengths, which run from `least` to `most` in a scattered order and start with `most`.
std::vector<int> scattered_lengths(int count, int least, int most) {
  std::vector<int> all(count);
  for (int i = 0; i < count; ++i) all[i] = most - i * 7919 % (most - least + 1);
  return all;
}

template <class T>
class TypedSpgemm : public testing::Test {};
TYPED_TEST_SUITE(TypedSpgemm, ValueTypes);

TYPED_TEST(TypedSpgemm, AddsInInputOrderInRowsOfEveryLength) {
  check_products<TypeParam>(scattered_lengths(200, 0, 9), scattered_lengths(60, 0, 6), 40);
  check_products<TypeParam>(scattered_lengths(150, 5, 18), scattered_lengths(60, 0, 6), 90);
  check_products<TypeParam>(scattered_lengths(30, 1, 70), scattered_lengths(80, 0, 40), 1500);
}

TEST(Spgemm, RowsAtTheEdgesOfTheTables) {
  HostCsr<> a{.cols = 0}, b{.cols = 5000};
  for (const int length : {1, 31, 32, 33, 48, 49, 128, 129, 256, 257, 512, 513, 1024, 1025}) {
    for (const int start : {0, 1}) {
      for (int j = start; j < length; ++j) b.add(std::int64_t{4} * j, j + 0.1);
      b.end_row();
      a.add(a.cols++, 0.3);
    }
    a.end_row();
  }
  check_product(a, b);
}

TEST(Spgemm, ColumnsMayBeFarMoreThanTheEntries) {
  check_products(scattered_lengths(40, 0, 60), scattered_lengths(70, 0, 50), 3'000'000);
  check_products({1, 150, 3, 90}, scattered_lengths(150, 30, 50), 3'000'000);
  check_products(scattered_lengths(12, 0, 40), scattered_lengths(20, 0, 50),
                 std::numeric_limits<int>::max());
}

TEST(Spgemm, RowsOfAMayBeVeryLong) {
  auto a_lengths = scattered_lengths(60, 0, 5);
  a_lengths[7] = 1500;
  a_lengths[20] = a_lengths[59] = 33'000;
  check_products(a_lengths, scattered_lengths(900, 0, 3), 700);
}

/// Each entry becomes that many in consecutive columns, from `shift` past a multiple of it.
template <class T>
HostCsr<T> with_runs(const HostCsr<T>& nodes, int run, int shift) {
  HostCsr<T> wide{.cols = nodes.cols * run + shift};
  for (int i = 0; i < nodes.rows(); ++i) {
    for (int k = nodes.offsets[i]; k < nodes.offsets[i + 1]; ++k) {
      for (int j = 0; j < run; ++j)
        wide.add(nodes.columns[k] * run + shift + j, nodes.values[(k + j) % nodes.values.size()]);
    }
    wide.end_row();
  }
  return wide;
}

TYPED_TEST(TypedSpgemm, BlocksMayBeDense) {
  const auto patterns = random_csr<double>({5, 5, 0, 40, 1, 1, 17, 8, 8, 8, 3, 30, 12}, 300, 2);
  HostCsr<TypeParam> a{.cols = 300};
  for (int group = 0; group < patterns.rows(); ++group) {
    for (int copy = 0; copy <= group; ++copy) {
      const auto values = random_values<TypeParam>(std::ssize(patterns.values), 16 * group + copy);
      for (int k = patterns.offsets[group]; k < patterns.offsets[group + 1]; ++k)
        a.add(patterns.columns[k], values[k]);
      a.end_row();
    }
  }
  const auto nodes = random_csr<TypeParam>(scattered_lengths(300, 0, 9), 200, 1);
  for (const int run : {1, 2, 3, 6}) {
    auto b = with_runs(nodes, run, 0);
    check_product(a, b);
    check_product(a, with_runs(nodes, run, 1));
    b.columns[b.offsets[a.columns[0] + 1] - 1] = 0;  // which breaks one run
    check_product(a, b);
  }
}

TEST(Spgemm, TakesWideIndices) {
  check_products<double, int, std::int64_t>(scattered_lengths(50, 0, 20),
                                            scattered_lengths(30, 0, 20), 300);
  check_products<double, std::int64_t>(scattered_lengths(50, 0, 20), scattered_lengths(30, 0, 20),
                                       300);
  constexpr std::int64_t far = std::int64_t{1} << 40;
  using Wide = HostCsr<double, std::int64_t>;
  check_product(Wide{2, {0, 2, 3}, {1, 0, 1}, {1, 2, 3}},
                Wide{far + 1, {0, 3, 4}, {far, 1, far, 1}, {1, 2, 3, 4}});
}

TEST(Spgemm, KeepsSignedZerosAndTermsThatCancel) {
  const HostCsr<> a{2, {0, 1, 3}, {0, 0, 1}, {-1, 1, -1}}, b{2, {0, 2, 3}, {0, 1, 1}, {0, 5, 5}};
  expect_matrix(weft::spgemm(a.on_space(), b.on_space()),
                HostCsr<>{2, {0, 2, 4}, {0, 1, 0, 1}, {-0.0, -5, 0, 0}});
}

TEST(Spgemm, FactorsMayBeEmpty) {
  const HostCsr<> none{3, {0, 0, 0, 0}}, some{3, {0, 1, 1, 2}, {1, 1}, {2, 3}};
  check_product(none, some);
  check_product(some, none);
  check_product(some, some);
  check_product(HostCsr<>{3, {0}}, some);
  check_product(HostCsr<>{0, {0, 0}}, HostCsr<>{4, {0}});
  check_product(some, HostCsr<>{0, {0, 0, 0, 0}});
}

TEST(Spgemm, RefusesAResultThatOutgrowsItsOffsets) {
  const auto column = random_csr(std::vector(47'000, 1), 1, 1).on_space();
  const auto row = weft::transpose(column);
  const char* cause = "2209000000 entries, which is past what 32-bit offsets reach";
  EXPECT_ERROR(weft::spgemm(column, row), LimitError, cause);
  EXPECT_ERROR(weft::SpgemmPlan(column, row), LimitError, cause);
  EXPECT_ERROR(weft::submatrix(row, Vector<int>(space(), 47'000), weft::all), LimitError, cause);
}

TEST(SpgemmPlan, TakesNewValuesAndRefusesOtherSizes) {
  auto a = random_csr(std::vector(300, 16), 300, 1);
  auto A = a.on_space();
  const weft::SpgemmPlan plan(A, A);
  auto C = plan.multiply(A, A);
  a.values = random_values(A.entries(), 3);
  weft::copy(weft::view_of(a.values), A.values());
  plan.multiply(A, A, C);
  expect_matrix(C, plain_product(a, a));
  EXPECT_ERROR(plan.multiply(csr_from_dense({{1, 2}}), A, C), DimensionError,
               "A is 1 x 2 with 2 entries, but must be 300 x 300 with 4800");
}

TEST(SpgemmPlan, RefusesOtherPatternsOfTheSameSizes) {
  const auto A = csr_from_dense({{1, 2}, {0, 3}}), B = csr_from_dense({{4, 0}, {5, 6}});
  const weft::SpgemmPlan plan(A, B);
  EXPECT_ERROR(plan.multiply(B, A), StructureError,
               "SpgemmPlan: the offsets or columns of A differ");
  auto C = plan.multiply(A, B);
  EXPECT_THAT(to_host(C.values()), ElementsAre(14, 12, 15, 18));
  EXPECT_ERROR_BY_FENCE(plan.multiply(A, A, C), StructureError, "of B differ");
  auto unsorted = HostCsr<>{2, {0, 2, 4}, {1, 0, 0, 1}, {0, 0, 0, 0}}.on_space();
  EXPECT_ERROR_BY_FENCE(plan.multiply(A, B, unsorted), StructureError, "of C differ");
  auto wide = HostCsr<double, std::int64_t>{2, {0, 2, 4}, {0, 1, 0, 1}, {0, 0, 0, 0}}.on_space();
  plan.multiply(A, B, wide);
  EXPECT_THAT(to_host(wide.values()), ElementsAre(14, 12, 15, 18));
}

TEST(TripleProduct, OnPaper) {
  const auto A = tridiagonal(3, -1.0, [](int) { return 2.0; }, -1.0).on_space();
  const auto P = csr_from_dense({{1, 0}, {1, 0}, {0, 1}}), R = csr_from_dense({{0, 3, 0}});
  EXPECT_THAT(values_of(weft::galerkin_product(A, P)), ElementsAre(2, -1, -1, 2));
  EXPECT_THAT(values_of(weft::triple_product(R, A, P)), ElementsAre(3, -3));
  EXPECT_ERROR(weft::triple_product(P, A, P), DimensionError, "R is 3 x 2, but A is 3 x 3");
  EXPECT_ERROR(weft::TripleProductPlan(R, A, R), DimensionError, "A is 3 x 3, but P is 1 x 3");
  EXPECT_ERROR(weft::galerkin_product(R, P), DimensionError, "A is 1 x 3, but must be square");
}

TEST(TripleProduct, HasTheBitsOfTwoProducts) {
  const auto r = random_csr<Z>(scattered_lengths(20, 0, 50), 120, 1),
             a = random_csr<Z>(scattered_lengths(120, 0, 9), 90, 2),
             p = random_csr<Z>(scattered_lengths(90, 0, 4), 30, 3);
  const auto expected = plain_product(r, plain_product(a, p));
  auto R = r.on_space(), A = a.on_space(), P = p.on_space();
  expect_matrix(weft::triple_product(R, A, P), expected);
  weft::set_zero(A.values());
  weft::TripleProductPlan plan(R, A, P);
  auto C = plan.multiply(R, A, P);
  plan.multiply(R, a.on_space(), P, C);
  expect_matrix(C, expected);
  const auto other = random_csr<Z>(scattered_lengths(90, 0, 4), 30, 4).on_space();
  EXPECT_ERROR_BY_FENCE(plan.multiply(R, A, other, C), StructureError, "of P differ");
}

TEST(GalerkinProduct, TakesTheAdjointOfEachNewP) {
  const auto A = random_csr<Z>(scattered_lengths(120, 0, 9), 120, 2).on_space();
  auto P = random_csr<Z>(scattered_lengths(120, 0, 6), 18, 3).on_space();
  weft::GalerkinPlan plan(A, P);
  auto C = plan.multiply(A, P);
  weft::copy(on_space(random_values<Z>(P.entries(), 5)), P.values());
  plan.multiply(A, P, C);
  const auto expected = values_of(weft::spgemm(weft::adjoint(P), weft::spgemm(A, P)));
  EXPECT_TRUE(same_bits(to_host(C.values()), expected));
  EXPECT_TRUE(same_bits(values_of(weft::galerkin_product(A, P)), expected));
}

}  // namespace
}  // namespace test
