#include "mpi/ranks.hpp"

namespace test {
namespace {

TEST(DistributedMatrix, AProductHasTheUndistributedBits) {
  for (const std::int64_t cols : {3000, 1100}) {
    const auto whole = ragged(3000, cols);
    const auto x = random_values(cols, 1), y = random_values(3000, 2);
    for (const auto& of_rows : partitions_of(3000)) {
      for (const auto& of_columns : partitions_of(cols)) {
        const weft::DistributedMatrix A(space(), of_rows, of_columns, whole.rows(of_rows));
        EXPECT_EQ(A.entries(), std::ssize(whole.values));
        auto out = spread(of_rows, std::vector(3000, nan));
        weft::spmv(A, spread(of_columns, x), out);
        EXPECT_TRUE(same_bits(to_host(out.local()), part_of(of_rows, whole.times(x))));

        auto own = on_space(part_of(of_rows, y));
        weft::spmv(0.3, A, on_space(part_of(of_columns, x)),
                   weft::Scalar<double, Space>(space(), -1.7), own);
        EXPECT_TRUE(same_bits(to_host(own), part_of(of_rows, whole.times(x, 0.3, -1.7, y))));
      }
    }
  }
}

TEST(DistributedMatrix, TakesNewValuesAndGivesItsOwnBlock) {
  auto whole = grid(3);
  const auto range = weft::Partition::even(MPI_COMM_WORLD, 9);
  weft::DistributedMatrix A(space(), MPI_COMM_WORLD, weft::copy_to(space(), whole.rows(range)));
  whole.values = random_values(std::ssize(whole.values), 4);
  const auto rows = whole.rows(range);
  A.update_values(weft::convert<weft::CooMatrix>(rows));
  const auto other = is_last_rank() ? weft::sort_rows(rows) : whole.rows(range);
  EXPECT_ERROR(A.update_values(other), StructureError, "have another pattern");

  const auto x = random_values(9, 1);
  weft::DistributedVector<double, Space> y(space(), A.partition());
  weft::spmv(A, spread(range, x), y);
  EXPECT_TRUE(same_bits(to_host(y.local()), part_of(range, whole.times(x))));
  const auto block = A.local_block();
  const auto expected =
      weft::submatrix(rows, weft::all, weft::Slice{range.first(), range.local_size()});
  EXPECT_EQ(block.cols(), range.local_size());
  EXPECT_EQ(to_host(block.values()), to_host(expected.values()));
}

TEST(DistributedMatrix, MayHaveNoRowsAtAll) {
  const weft::CsrView<double, weft::Serial> none({}, 0, 0, 0, nullptr, nullptr, nullptr);
  const weft::DistributedMatrix A(space(), MPI_COMM_WORLD, none);
  weft::DistributedVector<double, Space> b(space(), A.partition()), x(space(), A.partition());
  weft::spmv(A, x, b);
  EXPECT_TRUE(weft::gmres(A, b, x).converged());
}

TEST(DistributedMatrix, BadRowsOnOneRankAreAnErrorOnAll) {
  const bool last = is_last_rank();
  const weft::Partition range(MPI_COMM_WORLD, 1);
  const auto make = [&](std::int64_t rows, std::int64_t cols, int column) {
    const int offsets[] = {0, 1, 1};
    const double value = 1;
    return weft::DistributedMatrix(
        space(), range, weft::CsrView(weft::Serial{}, rows, cols, 1, offsets, &column, &value));
  };
  const std::int64_t n = range.size();
  const std::string wrong_rows = from_last("DistributedMatrix: this rank's rows are 2 x");
  EXPECT_ERROR(make(last ? 2 : 1, n, 0), DimensionError, wrong_rows);
  EXPECT_ERROR(make(1, last ? n + 1 : n, 0), DimensionError, "with global column indices");
  EXPECT_ERROR(make(1, n, last ? 77 : 0), StructureError, "77");
  EXPECT_EQ(make(1, n, 0).entries(), n);
}

TEST(DistributedMatrix, RefusesPartitionsOverOtherRanks) {
  const weft::Partition all(MPI_COMM_WORLD, 1), alone(MPI_COMM_SELF, 1);
  if (all.size() == 1) GTEST_SKIP() << "the two are the same on one rank";
  const weft::CsrMatrix<double, weft::Serial> row(weft::Serial{}, 1, 1);
  EXPECT_ERROR(weft::DistributedMatrix(space(), all, alone, row), ArgumentError, "different ranks");
}

}  // namespace
}  // namespace test
