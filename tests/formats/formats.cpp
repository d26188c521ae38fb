// Every format, through `DynamicMatrix`.
#include "support/oracle.hpp"

namespace test {
namespace {

using weft::Format;
using Csr = weft::CsrMatrix<double, Space>;

class EachFormat : public testing::TestWithParam<Format> {
 protected:
  template <class Matrix>
  static auto stored(const Matrix& A, const weft::ConvertOptions& options = {}) {
    return weft::DynamicMatrix(A, GetParam(), options);
  }

  template <class T>
  static void check_seeded(unsigned count) {
    for_seeded_matrices<T>(count, [](const HostCsr<T>& a, unsigned seed) {
      weft::ConvertOptions options;
      if (seed % 5 > 0) {
        options = {.slice_height = 1 + seed % 7,
                   .ell_width = seed % 4,
                   .min_diagonal_fill = seed % 3 * 0.5,
                   .block_size = 1 + seed % 7,
                   .layout = seed % 2 == 0 ? weft::Layout::row_major : weft::Layout::column_major};
      }
      const Oracle expected(a.view());
      const auto A = stored(a.on_space(), options);
      EXPECT_EQ(A.format(), GetParam());
      expect_product<T>(A, expected);
      expect_product<weft::detail::Double<T>>(A, expected);
      EXPECT_EQ(Oracle(weft::convert<weft::CsrMatrix>(A)), expected);
    });
  }
};
INSTANTIATE_TEST_SUITE_P(, EachFormat, testing::ValuesIn(weft::all_formats),
                         testing::PrintToStringParamName());

TEST_P(EachFormat, MultipliesAndConvertsBackAsTheOracleDoes) {
  check_seeded<double>(36);
  check_seeded<weft::Complex<float>>(12);
}

TEST_P(EachFormat, SwitchesToEveryOther) {
  const auto a = seeded_matrix(23, 31, 10);
  for (const Format next : weft::all_formats) {
    auto A = stored(a.on_space());
    A.switch_to(to_string(next));
    EXPECT_EQ(A.format(), next);
    expect_product<double>(A, Oracle(a.view()));
  }
}

TEST_P(EachFormat, HasTheBitsOfSerial) {
  const auto a = patterned(
      400, 700, [](int row) { return row == 77 ? 650 : 5 + row % 60; },
      [](int row, int k) { return row + k + k / 5 * 4; });
  for (int size = 1; size <= (GetParam() == Format::bsr ? 6 : 1); ++size) {
    const weft::ConvertOptions options{.block_size = size};
    EXPECT_TRUE(same_bits(seeded_product<double>(stored(a.on_space(), options), 2),
                          seeded_product<double>(stored(a.view(), options), 2)));
  }
}

TEST_P(EachFormat, CrossesSpaces) {
  const auto a = seeded_matrix(23, 31, 10);
  const auto A = weft::copy_to(space(), stored(weft::convert<weft::DenseMatrix>(a.view())));
  EXPECT_EQ(A.format(), GetParam());
  expect_product<double>(A, Oracle(a.view()));
}

TEST_P(EachFormat, ZeroBetaOverwritesNaN) {
  const auto A = stored(csr_from_dense({{2, 0}, {0, 0}, {1, 3}}));
  EXPECT_THAT(product_of(A, {1, 2}), ElementsAre(2, 0, 7));
  EXPECT_THAT(product_of(weft::transpose_view(A), {1, 1, 1}), ElementsAre(3, 3));
}

TEST_P(EachFormat, TakesNoEntriesAndNoExtent) {
  auto y = vector_of({4, 6, 8});
  const weft::CsrView<const double, Space> null(space(), 3, 2, 0, nullptr, nullptr, nullptr);
  weft::spmv(1, stored(null), vector_of({1, 1}), 0.5, y);
  weft::spmv(1, stored(Csr(space(), 3, 0)), Vector<>(space()), 2, y);
  EXPECT_THAT(to_host(y), ElementsAre(4, 6, 8));
  EXPECT_THAT(product_of(stored(null), {1, 1}), Each(0));
}

TEST_P(EachFormat, KeepsToStridesAndAlignment) {
  auto y = on_space(std::vector(7, -1.0));
  weft::spmv(stored(weft::diagonal_matrix(vector_of({2, 2, 2, 2, 2}))), vector_of({1, 2, 3, 4, 5}),
             y.view().slice(1, 5));
  EXPECT_THAT(to_host(y), ElementsAre(-1, 2, 4, 6, 8, 10, -1));
  const auto x = vector_of({1, 99, 2, 99});
  y = vector_of({0, -7, 0, -7});
  weft::spmv(stored(csr_from_dense({{1, 2}, {0, 3}})), x.view().slice(0, 2, 2),
             y.view().slice(0, 2, 2));
  EXPECT_THAT(to_host(y), ElementsAre(5, -7, 6, -7));
}

TEST_P(EachFormat, OnlyTheAdjointConjugates) {
  const auto A = stored(csr_from_dense<Z>({{{1, 2}, {0, 3}}, {0, 4}}));
  EXPECT_THAT(product_of(A, {1, {0, 1}}), ElementsAre(Z(-2, 2), Z(0, 4)));
  EXPECT_THAT(product_of(weft::transpose(A), {1, {0, 1}}), ElementsAre(Z(1, 2), Z(0, 7)));
  EXPECT_THAT(product_of(weft::adjoint_view(A), {1, {0, 1}}), ElementsAre(Z(1, -2), Z(0, 1)));
}

TEST_P(EachFormat, PaddingIsInert) {
  const auto A = stored(csr_from_dense({{1, 1, 0}, {0, 0, 2}, {0, 0, 0}}), {.block_size = 2});
  const auto y = product_of(A, {inf, 1, 3});
  EXPECT_EQ(y[0], inf);
  EXPECT_EQ(y[2], 0);
  // The first block stores a zero in the infinite column.
  EXPECT_THAT(y[1], testing::Conditional(GetParam() == Format::bsr, IsNan(), 6));
}

TEST_P(EachFormat, ServesWhereverAMatrixDoes) {
  const auto A = stored(csr_from_dense({{4, 1}, {1, 3}}));
  Vector<> x(space(), 2), y(space(), 2);
  EXPECT_TRUE(weft::cg(A, vector_of({6, 7}), x, weft::Jacobi(A)).converged());
  EXPECT_EQ(weft::residual(A, vector_of({1, 2}), vector_of({9, 3}), y), 5);
  EXPECT_THAT(product_of(weft::tune(A), {1, 2}), ElementsAre(6, 7));
  weft::DenseMatrix<double, Space> Y(space(), {2, 2});
  weft::spmm(A, weft::convert<weft::DenseMatrix>(A), Y);
  EXPECT_THAT(to_host(Y.flat()), ElementsAre(17, 7, 7, 10));
}

TEST(Convert, RefusesPaddingWithTheFiguresAndChangesNothing) {
  weft::DynamicMatrix A = patterned(
                              70'000, 40'000, [](int row) { return row == 5 ? 40'000 : 0; },
                              [](int, int k) { return k; })
                              .on_space();
  EXPECT_ERROR(A.switch_to("ELL"), LimitError,
               "convert to ELL: 70000 rows (padded to 70048) x width 40000 is 2801920000 slots for "
               "40000 entries, "
               "past the limit of 4194304; use HYB");
  EXPECT_ERROR(A.switch_to(Format::dia), LimitError, "x 40000 diagonals");
  EXPECT_ERROR(A.switch_to(Format::bsr, {.block_size = 999}), LimitError, "41 blocks of 999 x 999");
  EXPECT_ERROR(A.switch_to(Format::sell, {.max_slots = 1'279'999}), LimitError, "1280000 slots");
  EXPECT_ERROR(A.switch_to(Format::sell, {.slice_height = 70'000}), LimitError, "32-bit offsets");
  EXPECT_ERROR(weft::convert<weft::DenseMatrix>(A), LimitError, "2800000000 slots");
  EXPECT_ERROR(A.switch_to(Format::hyb, {.ell_width = 99}), LimitError, "lower ell_width");
  EXPECT_ERROR(A.switch_to("csc"), ArgumentError, "no format is named 'csc'; there are csr, coo");
  EXPECT_ERROR(A.switch_to(Format::bsr, {.block_size = 0}), ArgumentError, "block_size is 0");
  EXPECT_EQ(weft::storage_bytes(A, Format::ell), 2'801'920'000 * 12);
  EXPECT_EQ(A.get_if<Csr>()->entries(), 40'000);
  A.switch_to(Format::sell);
  EXPECT_EQ((A.get_if<weft::SellMatrix<double, Space>>()->slots()), 1'280'000);
}

TEST(Convert, RefusesShapesPast32Bits) {
  const weft::CsrMatrix<double, Space, std::int64_t> wide(space(), 2, std::int64_t{1} << 31);
  EXPECT_ERROR(weft::convert<weft::CooMatrix>(wide), LimitError, "2147483648 columns are past");
  EXPECT_ERROR(weft::convert<Csr>(wide), LimitError, "make Index a std::int64_t");
  EXPECT_EQ(weft::DynamicMatrix(wide, Format::csr).cols(), std::int64_t{1} << 31);
}

TEST(Convert, DenseMatricesInBothLayouts) {
  for_seeded_matrices(12, [](const HostCsr<>& a, unsigned seed) {
    const auto D = weft::convert<weft::DenseMatrix>(
        a.on_space(), {.layout = static_cast<weft::Layout>(seed % 2)});
    const auto host = weft::copy_to(weft::Serial{}, D);
    EXPECT_EQ(Oracle(D.rows(), D.cols(), host.view()), Oracle(a.view()));
    const auto back = weft::convert<weft::CsrMatrix>(D);
    EXPECT_EQ(Oracle(back), Oracle(a.view()));
    EXPECT_EQ(weft::count(back.values(), 0), 0);
    const auto flipped = weft::convert<weft::SellMatrix>(D.view().transposed());
    expect_product<double>(flipped, Oracle(weft::transpose(a.view())));
  });
}

}  // namespace
}  // namespace test
