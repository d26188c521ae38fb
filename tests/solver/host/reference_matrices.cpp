// Public matrices from the folder WEFT_MATRIX_DIR, on which one method or another fails.
#include <cstdlib>
#include <string>

#include "support/support.hpp"

namespace test {
namespace {

template <class T>
void expect_solved_with_no_options(const std::string& path) {
  const auto A = weft::read_matrix_market<T>(path);
  weft::Vector<T, weft::Serial> b({}, A.rows()), x({}, A.cols());
  weft::fill(x, T{1});
  weft::spmv(A, x, b);
  weft::set_zero(x);
  const auto result = weft::solve(A, b, x);
  EXPECT_TRUE(result.converged()) << path << ": " << result.reason;
  EXPECT_LE(weft::residual(A, x, b, weft::Vector<T, weft::Serial>({}, A.rows())),
            1e-8 * weft::norm2(b));
}

TEST(ReferenceMatrices, GeneralSystemsSolveWithNoOptions) {
  const char* folder = std::getenv("WEFT_MATRIX_DIR");
  if (folder == nullptr || *folder == '\0') GTEST_SKIP() << "WEFT_MATRIX_DIR is not set";
  if (!weft::has_direct_solver()) GTEST_SKIP() << "SuiteSparse is missing";
  const auto path = [&](const char* name) {
    return folder + ("/real/" + std::string(name)) + ".mtx.gz";
  };
  for (const char* name : {"cavity14", "ex6", "bips98_606", "s3rmt3m3", "bcsstk18", "memplus"})
    expect_solved_with_no_options<double>(path(name));
  expect_solved_with_no_options<weft::Complex<double>>(path("dwg961b"));
}

}  // namespace
}  // namespace test
