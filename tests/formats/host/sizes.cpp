// Sizes and options that are refused before any space is involved.
#include "support/support.hpp"

namespace test {
namespace {

TEST(Sizes, ThatNoMemoryHoldsAreRefused) {
  constexpr std::int64_t vast = std::int64_t{1} << 62;
  const double value = 0;
  EXPECT_ERROR((weft::CsrMatrix<double, weft::Serial, std::int64_t>({}, vast, 1)), LimitError,
               "rows are more than any memory holds");
  EXPECT_ERROR(
      (weft::DenseMatrixView<const double, weft::Serial>({}, &value, {2, 2}, {vast / 5, vast / 5})),
      LimitError, "memory");
}

TEST(Sizes, OfAFormatAreChecked) {
  EXPECT_ERROR((weft::EllView<double, weft::Serial>({}, -1, 2, 0, 0, nullptr, nullptr)),
               DimensionError, "-1 x 2; no size may be negative");
  const auto A = weft::identity_matrix<double>(weft::Serial{}, 2);
  EXPECT_ERROR(weft::convert<weft::HdcMatrix>(A, {.min_diagonal_fill = 2}), ArgumentError,
               "min_diagonal_fill is 2, but must be from 0 to 1");
  EXPECT_ERROR(weft::DynamicMatrix(A, static_cast<weft::Format>(99)), ArgumentError,
               "no format has the number 99");
}

}  // namespace
}  // namespace test
