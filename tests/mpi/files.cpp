#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "mpi/ranks.hpp"
#include "support/files.hpp"

namespace test {
namespace {

/// A folder of rank 0's that all the ranks can see.
class DistributedFiles : public testing::Test {
 protected:
  DistributedFiles() {
    int process = getpid();
    MPI_Bcast(&process, 1, MPI_INT, 0, MPI_COMM_WORLD);
    folder_ = std::filesystem::temp_directory_path() / ("weft-mpi-" + std::to_string(process));
    on_first([&] { std::filesystem::create_directory(folder_); });
  }
  void TearDown() override {
    on_first([&] { std::filesystem::remove_all(folder_); });
  }

  template <class Work>
  static void on_first(const Work& work) {
    MPI_Barrier(MPI_COMM_WORLD);
    if (my_rank() == 0) work();
    MPI_Barrier(MPI_COMM_WORLD);
  }
  [[nodiscard]] std::string path(const char* name) const { return folder_ / name; }
  [[nodiscard]] std::string file_with(const std::string& text) const {
    on_first([&] { std::ofstream(path("given.mtx")) << text; });
    return path("given.mtx");
  }

 private:
  std::filesystem::path folder_;
};

TEST_F(DistributedFiles, HaveTheBytesAndTheResultsOfOneRank) {
  constexpr std::int64_t rows = 30'000, cols = 20'000;  // several pieces and blocks
  const auto whole = ragged(rows, cols);
  const auto x = random_values(rows, 1);
  const auto one = path("one.mtx"), one_x = path("x.mtx"), all = path("all.mtx");
  on_first([&] {
    weft::write_matrix_market(one, whole.rows(0, rows));
    weft::write_matrix_market(one_x, weft::view_of(x));
  });
  const auto summed = weft::read_matrix_market(one);
  EXPECT_TRUE(is_spread_of(weft::read_matrix_market(space(), MPI_COMM_WORLD, one), summed));

  const auto range = partitions_of(rows)[1];
  const auto A = weft::read_matrix_market(space(), range, one);
  EXPECT_TRUE(A.partition() == range);
  EXPECT_TRUE(is_spread_of(A, summed));
  weft::write_matrix_market(
      all, weft::DistributedMatrix(space(), range, A.column_partition(), whole.rows(range)));
  EXPECT_TRUE(contents(all) == contents(one));

  const auto read = weft::read_matrix_market_vector(space(), range, one_x);
  EXPECT_TRUE(same_bits(to_host(read.local()), part_of(range, x)));
  weft::write_matrix_market(all, read);
  EXPECT_TRUE(contents(all) == contents(one_x));
}

TEST_F(DistributedFiles, TakeEachKindOfFile) {
  for (const char* text :
       {"coordinate real symmetric\n3 3 4\n3 1 0.1\n1 1 2\n3 1 0.2\n3 2 -0\n",
        "coordinate pattern general\n2 5 2\n2 5\n1 1\n", "array real general\n2 2\n1\n2\n3\n4\n",
        "coordinate real skew-symmetric\n4 4 2\n4 4 1e-9\n4 1 7\n",
        "coordinate real general\n0 0 0\n"}) {
    const auto name = file_with(std::string("%%MatrixMarket matrix ") + text);
    EXPECT_TRUE(is_spread_of(weft::read_matrix_market(space(), MPI_COMM_WORLD, name),
                             weft::read_matrix_market(name)))
        << text;
  }
  const auto range = weft::Partition::even(MPI_COMM_WORLD, 3);
  for (const char* text :
       {"load\n1.5\n0\n-2\n",
        "%%MatrixMarket matrix coordinate real general\n1 3 3\n1 3 -2\n1 1 1\n1 1 .5\n"}) {
    const auto x = weft::read_matrix_market_vector(space(), range, file_with(text));
    EXPECT_EQ(to_host(x.local()), part_of(range, std::vector{1.5, 0.0, -2.0}));
  }
}

TEST_F(DistributedFiles, AFaultReachesAllRanks) {
  const auto range = weft::Partition::even(MPI_COMM_WORLD, 4);
  const auto matrix = [&](const std::string& text) {
    (void)weft::read_matrix_market(space(), range, file_with("%%MatrixMarket matrix " + text));
  };
  EXPECT_ERROR(weft::read_matrix_market(space(), range, path("none")), FileError, "none");
  EXPECT_ERROR(matrix("coordinate real general\n4 4 2\n1 1 1\n"), FileError, "2 entries expected");
  EXPECT_ERROR(matrix("coordinate real general\n5 5 0\n"), DimensionError, "the partition");
  EXPECT_ERROR(matrix("coordinate real general\n4 4 2\n4 1 1e308\n4 1 1e308\n"), FileError,
               "row 4, column 1 overflows");
  EXPECT_ERROR(matrix("coordinate real skew-symmetric\n4 4 2\n4 4 1\n4 1 7\n"), FileError,
               "must be zero");
  std::string late = "coordinate real general\n4 4 200001\n";
  for (int k = 0; k < 200'000; ++k) late += "4 2 1\n";
  EXPECT_ERROR(matrix(late + "5 1 1\n"), FileError, ":200003: ");
  EXPECT_ERROR(weft::read_matrix_market(space(), MPI_COMM_WORLD, file_with("1\n2\n")), FileError,
               "a bare column");
  for (const char* column : {"1\n2\n3\n", "1\n2\n3\n4\n5\n"}) {
    EXPECT_ERROR(weft::read_matrix_market_vector(space(), range, file_with(column)), DimensionError,
                 "but the partition 4");
  }
  const weft::DistributedVector<double, Space> x(space(), range);
  EXPECT_ERROR(weft::write_matrix_market(path("no/folder"), x), FileError, "no/folder");
  EXPECT_EQ(weft::sum(x), 0);
}

}  // namespace
}  // namespace test
