// More than 2^31 entries, with 64-bit offsets and 32-bit columns. It needs 50 GB on the device.
#include "support/support.hpp"

namespace test {
namespace {

constexpr std::int64_t length = 100;
constexpr std::int64_t rows = 21'600'000;
constexpr std::int64_t last_length = 1'000'000;
constexpr std::int64_t entries = (rows - 1) * length + last_length;
static_assert(entries > std::int64_t{1} << 31);

WEFT_HOST_DEVICE int column_of(std::int64_t k) {
  return static_cast<int>((k / length + k % length * (k / length % 3 + 2)) % rows);
}
WEFT_HOST_DEVICE float value_of(std::int64_t k) { return static_cast<float>(k % 7 - 3); }

weft::CsrMatrix<float, Space, int, std::int64_t> make_matrix() {
  Vector<std::int64_t> offsets(space(), rows + 1);
  Vector<int> columns(space(), entries, weft::uninitialized);
  Vector<float> values(space(), entries, weft::uninitialized);
  weft::iota(offsets, 0, length);
  weft::fill(offsets.view().slice(rows, 1), entries);
  int* column = columns.data();
  float* value = values.data();
  weft::for_each(space(), entries, [=] WEFT_HOST_DEVICE(std::int64_t k) {
    column[k] = column_of(k);
    value[k] = value_of(k);
  });
  return {rows, rows, std::move(offsets), std::move(columns), std::move(values)};
}

/// Each row by a loop of its own. The numbers are whole and small, so any order is exact.
std::int64_t wrong_rows(weft::VectorView<const double, Space> y) {
  return weft::transform_reduce(space(), rows, weft::Sum<std::int64_t>{},
                                [=] WEFT_HOST_DEVICE(std::int64_t row) {
                                  double sum = 0;
                                  for (std::int64_t k = row * length;
                                       k < (row + 1 < rows ? (row + 1) * length : entries); ++k) {
                                    sum += static_cast<double>(value_of(k)) * column_of(k);
                                  }
                                  return y[row] != sum;
                                });
}

TEST(Large, ProductsPast2To31Entries) {
  if (weft::memory_use(space().device()).free_bytes < 50'000'000'000)
    GTEST_SKIP() << "too little memory";
  const auto A = make_matrix();
  Vector<> x(space(), rows), y(space(), rows);
  weft::iota(x);
  weft::spmv(A, x, y);
  EXPECT_EQ(wrong_rows(y), 0);

  const weft::TunedMatrix<float, Space> tuned(weft::detail::Unchecked{}, A, {},
                                              weft::detail::Choice::sliced);
  weft::fill(y, nan);
  weft::spmv(tuned, x, y);
  EXPECT_EQ(wrong_rows(y), 0);
}

}  // namespace
}  // namespace test
