// The batched calls are about as accurate as LAPACK, or on a GPU cuSOLVER, on hard matrices too.
#include "support/dense.hpp"

#ifndef WEFT_TEST_NO_LAPACK

namespace test {
namespace {

/// Definite matrices: plain, ill-conditioned, graded over 24 orders of magnitude, and Hilbert's.
std::vector<Dense> hard_definite(int n, int kind) {
  auto all = random_definite<double>(12, n, n);
  for (Dense& a : all) {
    const Dense plain = a;
    const auto grade = [&](int i) { return std::pow(10.0L, 12.0L * (i * 7 % n) / n); };
    a = Dense::of(n, n, [&](int i, int j) -> Exact {
      if (kind == 1) return plain(i, j) + 1e10L * plain(i, 0) * plain(0, j) / plain(0, 0);
      if (kind == 2) return grade(i) * plain(i, j) * grade(j);
      if (kind == 3) return 1.0L / (i + j + 1) + 1e-13L * plain(i, j) / plain(0, 0);
      return plain(i, j);
    });
  }
  return matrices_of(batch_of<double>(all));
}

TEST(BatchedAccuracy, BackwardErrorsAreWithinFourTimesTheLibrarys) {
  for (int trial = 0; trial < 12; ++trial) {
    const int n = std::array{4, 12, 40}[trial / 4];
    SCOPED_TRACE(trial);
    const auto a = hard_definite(n, trial % 4);
    const auto A = batch_of<double>(a);
    const auto B = random_array<double, 3>({12, n, 1}, 1);
    const auto b = matrices_of(B);
    auto L = weft::copy_to(space(), A), V = weft::zeros_like(A);
    auto X = weft::zeros_like(B);
    Array<2> values(space(), {12, n});
    Vector<int> status(space(), 12);
    const auto of = [](auto& batch, int s) { return batch.view().slice(s, weft::all, weft::all); };
    const auto worst = [&](const auto& error_of) {
      long double error = 0;
      for (int s = 0; s < 12; ++s) {
        const long double own = error_of(s);
        EXPECT_FALSE(std::isnan(own));
        error = std::max(error, own);
      }
      return error;
    };
    const auto solution_error = [&](int s) {
      return backward_error<double>(a[s], matrix_of(of(X, s)), b[s]);
    };
    const auto pair_error = [&](int s, const Dense& v, const std::vector<double>& w) {
      const Dense scaled = Dense::of(n, n, [&](int i, int j) { return v(i, j) * exact(w[j]); });
      return (a[s] * v - scaled).norm() / a[s].norm() / eps<double> +
             loss_of_orthogonality<double>(v);
    };

    weft::batched_solve(A, B, X, status);
    const long double by_lu = worst(solution_error);
    EXPECT_LE(by_lu, 4 * worst([&](int s) {
                       weft::lu(of(A, s)).solve(of(B, s), of(X, s));
                       return solution_error(s);
                     }));

    weft::batched_cholesky(L, status);
    weft::batched_cholesky_solve(L, B, X);
    const long double by_cholesky = worst(solution_error);
    EXPECT_LE(by_cholesky, 4 * worst([&](int s) {
                             weft::cholesky(of(A, s)).solve(of(B, s), of(X, s));
                             return solution_error(s);
                           }));

    weft::batched_eigh(A, values, V, status);
    EXPECT_LE(worst([&](int s) {
                return pair_error(s, matrix_of(of(V, s)),
                                  to_host(values.view().slice(s, weft::all)));
              }),
              4 * worst([&](int s) {
                const auto pairs = weft::eigh(of(A, s));
                return pair_error(s, matrix_of(pairs.vectors), to_host(pairs.values));
              }));
  }
}

}  // namespace
}  // namespace test

#endif
