#include <weft/weft.h>

#include <memory>

#include "support/physical.hpp"

namespace test {
namespace {

template <class Index>
weft_indices c_indices(const std::vector<Index>& indices) {
  return {indices.data(), 8 * sizeof(Index)};
}

/// A view of T(3), the second difference, with its indices in these types and from `base`.
template <class Offset = std::int32_t, class Index = std::int32_t>
struct CMatrix {
  explicit CMatrix(int base = 0) {
    for (auto& offset : offsets) offset += base;
    for (auto& column : columns) column += base;
    status = weft_matrix_view_csr(nullptr, 3, 3, 7, c_indices(offsets), c_indices(columns), base,
                                  WEFT_DOUBLE, values.data(), &A);
  }
  CMatrix(const CMatrix&) = delete;
  CMatrix& operator=(const CMatrix&) = delete;
  ~CMatrix() { weft_matrix_destroy(A); }

  std::vector<Offset> offsets{0, 2, 5, 7};
  std::vector<Index> columns{0, 1, 0, 1, 2, 1, 2};
  std::vector<double> values{2, -1, -1, 2, -1, -1, 2};
  weft_matrix* A = nullptr;
  weft_status status;
};

std::vector<double> c_product(const weft_matrix* A, const std::vector<double>& x) {
  std::vector<double> y(x.size());
  EXPECT_EQ(weft_multiply(nullptr, A, 1, x.data(), nullptr, y.data()), WEFT_SUCCESS);
  return y;
}

void expect_c_error(weft_status status, weft_status kind, const char* text) {
  EXPECT_EQ(status, kind);
  EXPECT_THAT(weft_last_error(), HasSubstr(text));
}

TEST(CInterface, ViewsCsrOfAnyIndicesAndBase) {
  for (const int base : {0, 1}) {
    const std::vector<double> x{1, 2, 4}, y{0, -1, 6};
    EXPECT_EQ(c_product(CMatrix(base).A, x), y);
    EXPECT_EQ(c_product(CMatrix<std::int64_t, std::int32_t>(base).A, x), y);
    EXPECT_EQ(c_product(CMatrix<std::int32_t, std::int64_t>(base).A, x), y);
    EXPECT_EQ(c_product(CMatrix<std::int64_t, std::int64_t>(base).A, x), y);
  }
}

TEST(CInterface, AViewFollowsItsValuesAndATunedMatrixDoesNot) {
  CMatrix m(1);
  weft_matrix* tuned = nullptr;
  ASSERT_EQ(weft_matrix_tune(m.A, &tuned), WEFT_SUCCESS);
  m.values[0] = 10;
  EXPECT_EQ(c_product(m.A, {1, 0, 0})[0], 10);
  const double alpha = 2, beta = -1, X[] = {1, 0, 0, 0, 0, 1};
  std::vector<double> Y(6, 1);
  EXPECT_EQ(weft_multiply(&alpha, tuned, 2, X, &beta, Y.data()), WEFT_SUCCESS);
  EXPECT_THAT(Y, ElementsAre(3, -3, -1, -1, -3, 3));
  weft_matrix_destroy(tuned);
}

TEST(CInterface, SolvesWithTheBitsOfCpp) {
  const auto a = network<Z>(300, {1, 17}, 0.3);
  const auto view = a.view();
  const auto b = random_values<Z>(300, 1);
  std::vector<Z> x(300), expected(300);
  weft_matrix* A = nullptr;
  weft_result result{};
  ASSERT_EQ(weft_matrix_view_csr(nullptr, 300, 300, view.entries(), {view.offsets().data(), 32},
                                 {view.columns().data(), 32}, 0, WEFT_COMPLEX_DOUBLE,
                                 view.values().data(), &A),
            WEFT_SUCCESS);
  EXPECT_EQ(weft_solve(A, "precond=amg", nullptr, 1, b.data(), x.data(), &result), WEFT_SUCCESS);
  const auto own = weft::solve(view, weft::view_of(b), weft::view_of(expected), "precond=amg");
  EXPECT_TRUE(same_bits(x, expected));
  EXPECT_EQ(result.iterations, own.iterations);
  EXPECT_EQ(result.reason, own.reason);
  weft_matrix_destroy(A);
}

TEST(CInterface, ASolverKeepsItsCopyUntilItIsUpdated) {
  CMatrix m;
  weft_solver* solver = nullptr;
  ASSERT_EQ(weft_solver_create(m.A, nullptr, nullptr, &solver), WEFT_SUCCESS);
  for (double& value : m.values) value *= 2;
  const double B[] = {1, 0, 1, 0, 0, 4};
  std::vector<double> X(6);
  weft_result results[2];
  EXPECT_EQ(weft_solver_solve(solver, 2, B, X.data(), results), WEFT_SUCCESS);
  EXPECT_THAT(X, near({1, 1, 1, 1, 2, 3}, 1e-14));
  EXPECT_STREQ(results[1].status, "converged");
  EXPECT_EQ(weft_solver_update_values(solver, m.A), WEFT_SUCCESS);
  EXPECT_EQ(weft_solver_solve(solver, 1, B, X.data(), nullptr), WEFT_SUCCESS);
  EXPECT_NEAR(X[1], 0.5, 1e-14);
  weft_solver_destroy(solver);
}

TEST(CInterface, TakesANullSpaceAndAMonitor) {
  CMatrix m;
  m.values.front() = m.values.back() = 1;
  const double b[] = {1, 0, 0};
  std::vector<double> x(3);
  expect_c_error(weft_solve(m.A, nullptr, nullptr, 1, b, x.data(), nullptr), WEFT_NOT_CONVERGED,
                 "singular");
  weft_hints hints{};
  hints.constant_null_space = 1;
  x.assign(3, 0);
  EXPECT_EQ(weft_solve(m.A, nullptr, &hints, 1, b, x.data(), nullptr), WEFT_SUCCESS);
  EXPECT_THAT(x, near({5 / 9.0, -1 / 9.0, -4 / 9.0}, 1e-13));
  hints.monitor = [](std::int64_t done, double, void*) { return done < 1 ? 1 : 0; };
  x.assign(3, 0);
  expect_c_error(weft_solve(m.A, nullptr, &hints, 1, b, x.data(), nullptr), WEFT_NOT_CONVERGED,
                 "cancelled");
}

TEST(CInterface, APreconditionerIsNotAppliedAfterAFailedUpdate) {
  CMatrix m;
  weft_preconditioner* M = nullptr;
  ASSERT_EQ(weft_preconditioner_create(m.A, nullptr, nullptr, &M), WEFT_SUCCESS);
  const double r[] = {1, 0, 1};
  std::vector<double> z(3);
  m.values[0] = 0;
  expect_c_error(weft_preconditioner_update_values(M, m.A), WEFT_ERROR_PIVOT, "row 0");
  expect_c_error(weft_preconditioner_apply(M, r, z.data()), WEFT_ERROR_ARGUMENT, "has failed");
  m.values[0] = 2;
  EXPECT_EQ(weft_preconditioner_update_values(M, m.A), WEFT_SUCCESS);
  EXPECT_EQ(weft_preconditioner_apply(M, r, z.data()), WEFT_SUCCESS);
  EXPECT_THAT(z, near({1, 1, 1}, 1e-5));
  weft_preconditioner_destroy(M);
}

TEST(CInterface, AssemblesElementsInEitherLayout) {
  for (const int base : {0, 1}) {
    const std::vector<std::int64_t> table{base - 1, base, base, base + 1};
    const std::vector<double> matrices{9, 9, 9, 1, 2, 3, 4, 5}, vectors{9, 1, 2, 3};
    weft_assembler* assembler = nullptr;
    weft_matrix* A = nullptr;
    ASSERT_EQ(
        weft_assembler_from_elements(nullptr, 2, 2, 2, c_indices(table), base,
                                     base == 1 ? WEFT_ROW_MAJOR : WEFT_COLUMN_MAJOR, &assembler),
        WEFT_SUCCESS);
    for (int pass = 0; pass < 2; ++pass)
      EXPECT_EQ(weft_assemble(assembler, 8, WEFT_DOUBLE, matrices.data(), &A), WEFT_SUCCESS);
    EXPECT_THAT(c_product(A, {1, 0}), ElementsAre(3, base == 1 ? 4 : 3));
    std::vector<double> b(2);
    EXPECT_EQ(weft_assemble_vector(assembler, 4, WEFT_DOUBLE, vectors.data(), b.data()),
              WEFT_SUCCESS);
    EXPECT_THAT(b, ElementsAre(3, 3));
    expect_c_error(weft_assemble(assembler, 7, WEFT_DOUBLE, matrices.data(), &A),
                   WEFT_ERROR_DIMENSION, "needs 8");
    weft_matrix_destroy(A);
    weft_assembler_destroy(assembler);
  }
}

TEST(CInterface, FindsEigenvalues) {
  const CMatrix m;
  std::vector<double> values(2), X(6);
  EXPECT_EQ(weft_eigs(m.A, nullptr, 1, "rtol=1e-9", nullptr, 2, values.data(), X.data(), nullptr),
            WEFT_SUCCESS);
  EXPECT_THAT(values, near({2, 2 + std::sqrt(2.0)}, 1e-12));
  expect_c_error(weft_eigs(m.A, nullptr, 0, "fill=1", nullptr, 2, values.data(), X.data(), nullptr),
                 WEFT_ERROR_ARGUMENT, "rtol, max-iters");
}

TEST(CInterface, NamesTheCauseOfBadInput) {
  CMatrix m;
  weft_matrix* A = m.A;
  const auto view = [&](int base, weft_indices columns) {
    return weft_matrix_view_csr(nullptr, 3, 3, 7, c_indices(m.offsets), columns, base, WEFT_DOUBLE,
                                m.values.data(), &A);
  };
  expect_c_error(view(1, c_indices(m.columns)), WEFT_ERROR_STRUCTURE,
                 "the first offset is 0, but with one-based indices");
  EXPECT_EQ(A, nullptr);
  expect_c_error(view(0, {m.columns.data(), 16}), WEFT_ERROR_ARGUMENT, "16 bits");
  expect_c_error(view(0, {nullptr, 32}), WEFT_ERROR_ARGUMENT, "null");
  const std::vector<std::int64_t> huge(7, std::int64_t{1} << 32);
  EXPECT_EQ(view(0, c_indices(huge)), WEFT_ERROR_STRUCTURE);
  expect_c_error(weft_solve(nullptr, "", nullptr, 0, nullptr, nullptr, nullptr),
                 WEFT_ERROR_ARGUMENT, "A is NULL");
  weft_solver* solver = nullptr;
  weft_hints hints{};
  hints.axes = 3;
  expect_c_error(weft_solver_create(m.A, "", &hints, &solver), WEFT_ERROR_ARGUMENT,
                 "no coordinates");
  expect_c_error(weft_solver_create(m.A, "tol=1", nullptr, &solver), WEFT_ERROR_ARGUMENT, "rtol");
  weft_space* space = nullptr;
  expect_c_error(weft_space_create("gpu", &space), WEFT_ERROR_ARGUMENT, "serial, openmp, cuda");
}

TEST(CInterface, HasMemoryOnASpace) {
  weft_space* serial = nullptr;
  void* data = nullptr;
  const double sent = 1.5;
  double back = 0;
  ASSERT_EQ(weft_space_create("serial", &serial), WEFT_SUCCESS);
  ASSERT_EQ(weft_allocate(serial, 8, &data), WEFT_SUCCESS);
  EXPECT_EQ(weft_copy_from_host(serial, 8, &sent, data), WEFT_SUCCESS);
  EXPECT_EQ(weft_copy_to_host(serial, 8, data, &back), WEFT_SUCCESS);
  EXPECT_EQ(back, sent);
  weft_free(serial, data);
  weft_space_destroy(serial);
}

}  // namespace
}  // namespace test
