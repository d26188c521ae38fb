// The C interface on distributed matrices.
#include <weft/weft_mpi.h>

#include "mpi/systems.hpp"

namespace test {
namespace {

using Matrix = std::unique_ptr<weft_matrix, decltype(&weft_matrix_destroy)>;

template <class Rows>
Matrix view_in_c(const Rows& rows) {
  weft_matrix* A = nullptr;
  weft_matrix_view_csr(nullptr, rows.rows(), rows.cols(), rows.entries(),
                       {rows.offsets().data(), 64}, {rows.columns().data(), 64}, 0, WEFT_DOUBLE,
                       rows.values().data(), &A);
  return {A, weft_matrix_destroy};
}

Matrix distribute(const weft_matrix* own, weft_status expected = WEFT_SUCCESS) {
  weft_matrix* A = nullptr;
  EXPECT_EQ(weft_matrix_distribute(weft_ranks_of(MPI_COMM_WORLD), own, &A), expected)
      << weft_last_error();
  return {A, weft_matrix_destroy};
}

TEST(DistributedFromC, HasTheBitsOfOneProcess) {
  const auto whole = grid(30);
  const auto all_rows = whole.rows(0, 900);
  const auto b = random_values(900, 1);
  std::vector<double> x(900), lowest(1), vector(900);
  ASSERT_EQ(
      weft_solve(view_in_c(all_rows).get(), "precond=amg", nullptr, 1, b.data(), x.data(), nullptr),
      WEFT_SUCCESS);
  weft_eigs(view_in_c(all_rows).get(), nullptr, 0, nullptr, nullptr, 1, lowest.data(),
            vector.data(), nullptr);

  for (const auto& range : partitions_of(900)) {
    const auto rows = whole.rows(range);
    const Matrix A = distribute(view_in_c(rows).get());
    const auto own_b = part_of(range, b);
    std::vector<double> found(own_b.size());
    EXPECT_EQ(weft_multiply(nullptr, A.get(), 1, own_b.data(), nullptr, found.data()),
              WEFT_SUCCESS);
    EXPECT_TRUE(same_bits(found, part_of(range, whole.times(b))));

    weft_solver* solver = nullptr;
    EXPECT_EQ(weft_solver_create(A.get(), "precond=amg", nullptr, &solver), WEFT_SUCCESS);
    EXPECT_EQ(weft_solver_update_values(solver, A.get()), WEFT_SUCCESS);
    std::ranges::fill(found, 0);
    EXPECT_EQ(weft_solver_solve(solver, 1, own_b.data(), found.data(), nullptr), WEFT_SUCCESS);
    EXPECT_TRUE(same_bits(found, part_of(range, x)));
    weft_solver_destroy(solver);

    double value = 0;
    EXPECT_EQ(weft_eigs(A.get(), nullptr, 0, nullptr, nullptr, 1, &value, found.data(), nullptr),
              WEFT_SUCCESS);
    EXPECT_NEAR(value, lowest[0], 1e-9);
  }
}

TEST(DistributedFromC, FailsOnAllRanksOrNone) {
  const auto range = weft::Partition::even(MPI_COMM_WORLD, 100);
  const auto rows = grid(10).rows(range);
  const bool last = is_last_rank();
  EXPECT_EQ(weft_ranks_of(MPI_COMM_NULL), nullptr);
  EXPECT_THAT(weft_last_error(), testing::HasSubstr("MPI_COMM_NULL"));
  distribute(last ? nullptr : view_in_c(rows).get(), WEFT_ERROR_ARGUMENT);
  distribute(view_in_c(grid(11).rows(range)).get(), WEFT_ERROR_DIMENSION);

  const Matrix A = distribute(view_in_c(rows).get());
  std::vector<double> b(range.local_size(), 1), x(b.size());
  EXPECT_EQ(weft_solve(A.get(), last ? "rtol=x" : "", nullptr, 1, b.data(), x.data(), nullptr),
            WEFT_ERROR_ARGUMENT);
  EXPECT_EQ(weft_solve(A.get(), "", nullptr, 1, last ? nullptr : b.data(), x.data(), nullptr),
            WEFT_ERROR_ARGUMENT);
  weft_preconditioner* M = nullptr;
  EXPECT_EQ(weft_preconditioner_create(A.get(), nullptr, nullptr, &M), WEFT_SUCCESS);
  EXPECT_EQ(weft_preconditioner_apply(M, last ? nullptr : b.data(), x.data()), WEFT_ERROR_ARGUMENT);
  weft_preconditioner_destroy(M);
  EXPECT_EQ(weft_agree(weft_ranks_of(MPI_COMM_WORLD), last ? WEFT_ERROR_DIMENSION : WEFT_SUCCESS),
            WEFT_ERROR_DIMENSION);
  EXPECT_EQ(weft_solve(A.get(), "", nullptr, 1, b.data(), x.data(), nullptr), WEFT_SUCCESS);
}

}  // namespace
}  // namespace test
