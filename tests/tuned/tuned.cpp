#include <cmath>

#include "support/tuned.hpp"

namespace test {
namespace {

template <class T>
class TypedTuned : public testing::Test {};
TYPED_TEST_SUITE(TypedTuned, ValueTypes);

TYPED_TEST(TypedTuned, ProductsHaveTheBitsOfCsrOnSerial) {
  using T = TypeParam;
  using Wide = weft::detail::Double<T>;
  for (const auto& [name, a] : awkward_matrices<T>()) {
    SCOPED_TRACE(name);
    const auto expected = seeded_product<T>(a.view());
    const auto A = sliced(a.on_space());
    EXPECT_EQ(A.describe().layout, "sliced");
    EXPECT_TRUE(same_bits(seeded_product<T>(A), expected));
    EXPECT_TRUE(same_bits(seeded_product<T>(weft::tune(a.on_space())), expected));
    EXPECT_TRUE(same_bits(seeded_product<T>(A, 2), seeded_product<T>(a.view(), 2)));

    const HostCsr<Wide> widened{a.cols, a.offsets, a.columns, {a.values.begin(), a.values.end()}};
    const auto in_double = seeded_product<Wide>(widened.view());
    EXPECT_TRUE(same_bits(seeded_product<Wide>(A), in_double));
    EXPECT_TRUE(same_bits(seeded_product<Wide>(a.on_space()), in_double));
    EXPECT_TRUE(same_bits(seeded_product<Wide>(weft::tune(a.on_space())), in_double));
  }
}

TEST(Tuned, TakesEveryIndexPair) {
  const std::vector lengths{5, 0, 300, 17};
  const auto expected = seeded_product<double>(random_csr(lengths, 99, 1).view());
  const auto mixed = random_csr<double, int, std::int64_t>(lengths, 99, 1).on_space();
  const auto wide = random_csr<double, std::int64_t>(lengths, 99, 1).on_space();
  EXPECT_TRUE(same_bits(seeded_product<double>(sliced(mixed)), expected));
  EXPECT_TRUE(same_bits(seeded_product<double>(sliced(wide)), expected));
  EXPECT_TRUE(same_bits(seeded_product<double>(weft::tune(wide)), expected));
}

TEST(Tuned, AnInfinityOrNanReachesOnlyRowsThatStoreItsColumn) {
  for (const auto& [name, a] : awkward_matrices()) {
    auto x = random_values(a.cols, 1);
    x.front() = nan;
    x.back() = inf;
    std::vector<double> expected(a.rows());
    weft::spmv(a.view(), weft::view_of(x), weft::view_of(expected));
    auto y = on_space(std::vector(a.rows(), nan));
    weft::spmv(sliced(a.on_space()), on_space(x), y);
    EXPECT_THAT(to_host(y), testing::Pointwise(testing::NanSensitiveDoubleEq(), expected)) << name;
  }
}

TEST(Tuned, EmptyAndMovedFromMatricesAreValid) {
  using Csr = weft::CsrMatrix<double, Space>;
  Vector<> none(space());
  auto y = vector_of({1, 2, 3});
  auto A = weft::tune(Csr(space(), 3, 0), {.transpose = true});
  A.update_values(Csr(space(), 3, 0));
  weft::spmv(1, A, none, 2, y);
  weft::spmv(weft::transpose(A), y, none);
  EXPECT_THAT(to_host(y), ElementsAre(2, 4, 6));
  const weft::CsrView<const double, Space> null(space(), 3, 1, 0, nullptr, nullptr, nullptr);
  weft::spmv(weft::tune(null), vector_of({1}), y);
  EXPECT_THAT(to_host(y), Each(0));
  const weft::TunedMatrix<double, Space> unset;
  EXPECT_EQ(weft::spmv_dot(unset, none, none), 0);
  EXPECT_EQ(unset.describe().bytes, 0);
}

TEST(Tuned, ATransposeIsBuiltOnceAndOutlivesItsMatrix) {
  const auto transposed = [] {
    auto A = sliced(csr_from_dense<Z>({{1, Z(0, 1)}, {0, 1}}));
    auto adjoint = weft::adjoint(A);
    const std::int64_t bytes = A.describe().transpose_bytes;
    EXPECT_GT(bytes, 0);
    adjoint = weft::adjoint(A);
    EXPECT_EQ(A.describe().transpose_bytes, bytes);
    A.update_values(csr_from_dense<Z>({{1, Z(0, 2)}, {0, 3}}));
    return std::pair(adjoint, weft::transpose(A));
  }();
  Vector<Z> y(space(), 2);
  weft::spmv(transposed.first, vector_of<Z>({1, 10}), y);
  EXPECT_THAT(to_host(y), ElementsAre(Z(1), Z(30, -2)));
  weft::spmv(transposed.second, vector_of<Z>({1, 10}), y);
  EXPECT_THAT(to_host(y), ElementsAre(Z(1), Z(30, 2)));
  const auto of_temporary = weft::transpose(weft::tune(csr_from_dense<Z>({{1, 2}, {0, 3}})));
  weft::spmv(of_temporary, vector_of<Z>({1, 10}), y);
  EXPECT_THAT(to_host(y), ElementsAre(Z(1), Z(32)));
}

TEST(Tuned, ACopyKeepsItsStoredTranspose) {
  const auto A = csr_from_dense({{1, 2}, {0, 3}});
  const auto host = weft::copy_to(weft::Serial{}, weft::tune(A, {.transpose = true}));
  const auto back = weft::copy_to(space(), host);
  EXPECT_GT(back.describe().transpose_bytes, 0);
  auto y = vector_of({0, 0});
  weft::spmv(weft::transpose(back), vector_of({1, 10}), y);
  EXPECT_THAT(to_host(y), ElementsAre(1, 32));
  EXPECT_EQ(weft::copy_to(space(), weft::tune(A)).describe().transpose_bytes, 0);
}

TEST(Tuned, RefusesBadInput) {
  const auto offsets = vector_of<int>({0, 1}), columns = vector_of<int>({4});
  const auto values = vector_of({1});
  const weft::CsrView bad(space(), 1, 2, 1, offsets.data(), columns.data(), values.data());
  EXPECT_ERROR(weft::tune(bad), StructureError, "columns[0], in row 0, is 4");
  EXPECT_ERROR(weft::tune(csr_from_dense({{1}}), {.expected_products = -1}), ArgumentError,
               "is -1");
}

TEST(Tuned, StoresLessThanCsrAndSaysHow) {
  const auto stencil = [](auto diagonal) {
    return patterned(200'000, 200'009, [](int) { return 9; }, diagonal);
  };
  auto A = stencil([](int row, int k) { return row + k; }).on_space();
  const weft::TunedDescription random = sliced(A).describe();
  EXPECT_NEAR(random.bytes_per_entry, 8 + (3 + 9 * 2 / 32.0) / 9, 0.02);
  EXPECT_THAT(to_string(random),
              HasSubstr("sliced (stores 3% of the columns, 100% of those in 16 bits"));
  EXPECT_GT(random.setup_seconds, 0);
  weft::fill(A.values(), 0.1);
  EXPECT_LT(sliced(A).describe().bytes_per_entry, 0.8);
  EXPECT_EQ(weft::tune(A, {.expected_products = 3}).describe().layout, "csr");
}

TEST(UpdateValues, KeepsUpAsCompressionsComeAndGo) {
  auto a = banded(3000, 5);
  a.add(0, 1);
  for (int k = 0; k < 1200; k += 3) a.add(k, 1);
  a.end_row();
  const auto count = std::ssize(a.values);
  for (const bool in_slices : {true, false}) {
    a.values.assign(count, 2);
    const weft::TuneOptions options{.expected_products = 0, .transpose = true};
    auto A = in_slices ? sliced(a.on_space(), options) : weft::tune(a.on_space(), options);
    auto one_negative_zero = std::vector(count, 0.0);
    one_negative_zero[777] = -0.0;
    for (const auto& values : {std::vector(count, 3.0), std::vector(count, 0.1), one_negative_zero,
                               random_values(count, 1), random_values(count, 2)}) {
      a.values = values;
      A.update_values(a.on_space());
      EXPECT_TRUE(same_bits(seeded_product<double>(A), seeded_product<double>(a.view())));
      EXPECT_TRUE(same_bits(seeded_product<double>(weft::transpose(A)),
                            seeded_product<double>(weft::transpose(a.view()))));
    }
  }
}

TEST(UpdateValues, SaysWhetherTheValuesMoved) {
  auto A = sliced(csr_from_dense({{1, 2}}));
  EXPECT_FALSE(A.update_values(csr_from_dense({{3, 4}})));
  EXPECT_TRUE(A.update_values(csr_from_dense({{0.1, 4}})));
  EXPECT_FALSE(A.update_values(csr_from_dense({{0.3, 4}})));
}

TEST(UpdateValues, MayComeFromItsOwnStoredTranspose) {
  const auto source = csr_from_dense({{1, 2}, {3, 4}});
  for (const bool in_slices : {true, false}) {
    auto A = in_slices ? sliced(source) : weft::tune(source);
    const auto transposed = weft::transpose(A);
    A.update_values(transposed);
    EXPECT_EQ(seeded_product<double>(A), seeded_product<double>(weft::transpose(source)));
    EXPECT_EQ(seeded_product<double>(transposed), seeded_product<double>(source));
  }
}

TEST(UpdateValues, RefusesAnotherPatternAndChangesNothing) {
  const auto source = csr_from_dense({{1, 0}, {0, 2}});
  for (const bool in_slices : {true, false}) {
    auto A = in_slices ? sliced(source) : weft::tune(source);
    EXPECT_ERROR(A.update_values(csr_from_dense({{1, 1}, {0, 2}})), DimensionError,
                 "with 3 entries");
    EXPECT_ERROR(A.update_values(csr_from_dense({{0, 5}, {6, 0}})), StructureError, "differ");
    EXPECT_ERROR(A.update_values(csr_from_dense({{5, 6}, {0, 0}})), StructureError, "differ");
    EXPECT_EQ(seeded_product<double>(A), seeded_product<double>(source));
  }
}

TEST(Tuned, ServesInASolve) {
  const auto A = tridiagonal(700, -1.0, [](int i) { return 2.5 + i % 3; }, -1.0).on_space();
  const auto solve = [](const auto& M) {
    Vector<> x(space(), 700);
    EXPECT_TRUE(weft::cg(M, on_space(random_values(700, 1)), x, weft::Jacobi(M)).converged());
    return to_host(x);
  };
  EXPECT_TRUE(same_bits(solve(sliced(A)), solve(A)));
}

}  // namespace
}  // namespace test
