#include <map>

#include "support/matrices.hpp"

namespace test {
namespace {

using Csr = weft::CsrMatrix<double, Space>;

static_assert(!std::is_copy_constructible_v<Csr>);
static_assert(std::is_convertible_v<Csr&, Csr::ConstView>);
static_assert(!std::is_convertible_v<Csr, Csr::ConstView>);

Csr two_by_three(const std::vector<int>& offsets, const std::vector<int>& columns) {
  return {2, 3, on_space(offsets), on_space(columns), Vector<>(space(), std::ssize(columns))};
}

TEST(CsrMatrix, NamesTheFirstFaultInItsArrays) {
  EXPECT_ERROR(two_by_three({0, 1}, {0}), DimensionError, "2 rows need 3 offsets, but there are 2");
  EXPECT_ERROR(two_by_three({1, 2, 3}, {1, 2}), StructureError, "offsets[0] is 1");
  EXPECT_ERROR(two_by_three({0, 5, 2}, {0, 1}), StructureError, "offsets[2] is 2, which is less");
  EXPECT_ERROR(two_by_three({0, 1, 1}, {0, 1}), StructureError,
               "last offset is 1, but there are 2");
  EXPECT_ERROR(two_by_three({0, 1, 3}, {0, 3, 9}), StructureError, "columns[1], in row 1, is 3");
  EXPECT_ERROR(two_by_three({0, 1, 2}, {-1, 0}), StructureError, "in row 0, is -1");
  EXPECT_EQ(two_by_three({0, 0, 3}, {2, 0, 2}).entries(), 3);
}

TEST(CsrMatrix, LeavesRefusedArraysWithTheCaller) {
  auto offsets = vector_of<int>({0, 1});
  auto columns = vector_of<int>({4});
  auto values = vector_of({2.5});
  EXPECT_THROW(Csr(1, 1, std::move(offsets), std::move(columns), std::move(values)),
               weft::StructureError);
  EXPECT_THAT(to_host(values), ElementsAre(2.5));  // NOLINT(bugprone-use-after-move)
}

TEST(CsrMatrix, RefusesSizesPastItsIndexTypesBeforeAllocating) {
  constexpr std::int64_t big = std::int64_t{1} << 31;
  EXPECT_ERROR(Csr(space(), big, 1), LimitError, "make Index a std::int64_t");
  EXPECT_ERROR(Csr(space(), 1, -1), DimensionError, "1 x -1");
  EXPECT_ERROR(Csr::View(space(), 1, 1, big, nullptr, nullptr, nullptr), LimitError, "make Offset");
  EXPECT_EQ((weft::CsrMatrix<double, Space, std::int64_t>(space(), 1, big).cols()), big);
}

TEST(CsrView, IsValidatedOnRequestAndWhenCopied) {
  const auto offsets = vector_of<int>({0, 1});
  const auto columns = vector_of<int>({4});
  const auto values = vector_of({2.5});
  const weft::CsrView A(space(), 1, 2, 1, offsets.data(), columns.data(), values.data());
  EXPECT_ERROR(weft::validate(A), StructureError, "validate: columns[0]");
  EXPECT_ERROR(weft::copy_to(weft::Serial{}, A), StructureError, "columns[0]");
}

TEST(CsrMatrix, CopyTakesPatternAndValues) {
  auto B = csr_from_dense({{1, 2}, {0, 0}});
  weft::copy(weft::copy_to(weft::Serial{}, csr_from_dense({{0, 3}, {4, 0}})), B);
  EXPECT_THAT(to_host(B.offsets()), ElementsAre(0, 1, 2));
  EXPECT_THAT(to_host(B.columns()), ElementsAre(1, 0));
  EXPECT_THAT(to_host(B.values()), ElementsAre(3, 4));
  EXPECT_ERROR(weft::copy(csr_from_dense({{1}}), B), DimensionError, "1 x 1 with 1 entries");
}

TEST(Triplets, MayComeInAnyOrder) {
  const auto A =
      weft::csr_from_triplets(3, 3, vector_of<int>({2, 0, 1, 0, 2}),
                              vector_of<int>({0, 0, 1, 2, 2}), vector_of({5, 1, 2, 4, 3}));
  Vector<> y(space(), 3);
  weft::spmv(A, vector_of({1, 10, 100}), y);
  EXPECT_THAT(to_host(y), ElementsAre(401, 20, 305));
}

TEST(Triplets, OutsideTheShapeAreNamed) {
  EXPECT_ERROR(weft::csr_from_triplets(2, 3, vector_of<int>({0, 1}), vector_of<int>({0, 3}),
                                       vector_of({1, 2})),
               StructureError, "triplet 1 is at (1, 3), outside the 2 x 3 matrix");
  EXPECT_ERROR(
      weft::csr_from_triplets(2, 3, vector_of<int>({0}), vector_of<int>({0, 1}), vector_of({1, 2})),
      DimensionError, "row_indices has 1");
}

TEST(Triplets, NoneGiveAnEmptyMatrixOfTheShape) {
  const Vector<int> none(space());
  for (const auto& [rows, cols] : {std::pair{0, 0}, {0, 3}, {3, 0}, {3, 2}}) {
    const auto A = weft::csr_from_triplets(rows, cols, none, none, Vector<>(space()));
    EXPECT_EQ(A.cols(), cols);
    EXPECT_EQ(to_host(A.offsets()), std::vector<int>(rows + 1));
  }
}

template <class Index, class Offset>
void expect_sums_in_input_order(std::int64_t column_spacing) {
  constexpr int n = 60000, rows = 700, cols = 40;
  std::mt19937 engine(11);
  const auto values = random_values(n, 12);
  std::vector<Index> row_of, column_of;
  std::map<std::pair<Index, Index>, double> sums;
  for (const double value : values) {
    row_of.push_back(static_cast<Index>(engine() % 600) - 1);
    column_of.push_back(
        static_cast<Index>((static_cast<Index>(engine() % cols) - 1) * column_spacing));
    if (row_of.back() >= 0 && column_of.back() >= 0)
      sums[{row_of.back(), column_of.back()}] += value;
  }
  HostCsr<double, Index, Offset> expected;
  for (const auto& [place, sum] : sums) {
    while (expected.rows() < place.first) expected.end_row();
    expected.add(place.second, sum);
  }
  while (expected.rows() < rows) expected.end_row();

  const auto A = weft::csr_from_triplets<Index, Offset>(
      rows, cols * column_spacing, on_space(row_of), on_space(column_of), on_space(values));
  EXPECT_EQ(to_host(A.offsets()), expected.offsets);
  EXPECT_EQ(to_host(A.columns()), expected.columns);
  EXPECT_TRUE(same_bits(to_host(A.values()), expected.values));
}

TEST(Triplets, DuplicatesSumInInputOrderAndNegativeIndicesAreSkipped) {
  expect_sums_in_input_order<std::int32_t, std::int32_t>(1);
  expect_sums_in_input_order<std::int32_t, std::int64_t>(50'000'000);
  expect_sums_in_input_order<std::int64_t, std::int64_t>(std::int64_t{1} << 55);
}

}  // namespace
}  // namespace test
