// The factorisations inside a kernel have the bits of the batched calls.
#include <weft/batched/small.hpp>

#include "support/dense.hpp"

namespace test {

enum class Small : std::uint8_t { solve, lu, inverse, cholesky, qr, least_squares, eigh };

/// Leaves what the call makes of A and b in their place.
template <class T, int N>
struct SmallCall {
  Small call;
  weft::ArrayView<T, 3, Space> A;
  weft::ArrayView<T, 2, Space> b;
  weft::VectorView<int, Space> status;

  WEFT_HOST_DEVICE void operator()(std::int64_t s) const {
    T a[N][N], x[N], upper[N][N];
    weft::RealOf<T> values[N];
    int pivots[N];
    for (int e = 0; e < N * N; ++e) a[e / N][e % N] = A(s, e / N, e % N);
    for (int i = 0; i < N; ++i) x[i] = b(s, i);
    switch (call) {
      case Small::solve: status[s] = weft::small_solve(a, x); break;
      case Small::lu:
        status[s] = weft::small_lu(a, pivots);
        weft::small_lu_solve(a, pivots, x);
        break;
      case Small::inverse: status[s] = weft::small_inverse(a); break;
      case Small::cholesky:
        status[s] = weft::small_cholesky(a);
        weft::small_cholesky_solve(a, x);
        break;
      case Small::qr: weft::small_qr(a, upper); break;
      case Small::least_squares: status[s] = weft::small_least_squares(a, x); break;
      case Small::eigh: status[s] = weft::small_eigh(a, values); break;
    }
    for (int e = 0; e < N * N; ++e) A(s, e / N, e % N) = a[e / N][e % N];
    for (int i = 0; i < N; ++i) b(s, i) = x[i];
  }
};

template <class T, int N>
void expect_the_bits_of_batches() {
  constexpr int count = 20;
  const auto general = random_array<T, 3>({count, N, N}, 1);
  const auto definite = batch_of<T>(random_definite<T>(count, N, 2));
  const auto b = random_array<T, 2>({count, N}, 3);
  auto A = weft::zeros_like(general), M = weft::zeros_like(general), R = weft::zeros_like(general);
  auto x = weft::zeros_like(b), y = weft::zeros_like(b);
  Vector<int> status(space(), count);
  const auto run = [&](Small call, const Array<3, T>& matrices) {
    weft::copy(matrices, A);
    weft::copy(b, x);
    weft::for_each(space(), count, SmallCall<T, N>{call, A, x, status});
    EXPECT_THAT(to_host(status), Each(0));
  };

  weft::batched_solve(general, b, y, status);
  for (const Small call : {Small::solve, Small::lu}) {
    run(call, general);
    EXPECT_TRUE(same_bits(by_rows(x), by_rows(y)));
  }
  run(Small::inverse, general);
  weft::batched_inverse(general, M, status);
  EXPECT_TRUE(same_bits(by_rows(A), by_rows(M)));

  run(Small::cholesky, definite);
  weft::copy(definite, M);
  weft::batched_cholesky(M, status);
  weft::batched_cholesky_solve(M, b, y);
  EXPECT_TRUE(same_bits(by_rows(x), by_rows(y)));

  run(Small::qr, general);
  weft::batched_qr(general, M, R);
  EXPECT_TRUE(same_bits(by_rows(A), by_rows(M)));

  run(Small::least_squares, general);
  weft::batched_least_squares(general, b, y, status);
  EXPECT_TRUE(same_bits(by_rows(x), by_rows(y)));

  run(Small::eigh, definite);
  Array<2, weft::RealOf<T>> values(space(), {count, N});
  weft::batched_eigh(definite, values, M, status);
  EXPECT_TRUE(same_bits(by_rows(A), by_rows(M)));
}

TEST(BatchedInAKernel, RealMatricesHaveTheBitsOfBatches) {
  expect_the_bits_of_batches<double, 4>();
}

TEST(BatchedInAKernel, ComplexMatricesHaveTheBitsOfBatches) {
  expect_the_bits_of_batches<weft::Complex<float>, 3>();
}

TEST(BatchedInAKernel, ASingularMatrixGivesItsStepAndNan) {
  float A[2][2] = {{49, 49}, {49, 49}}, B[2][3] = {{1, 2, 3}, {4, 5, 6}};
  EXPECT_EQ(weft::small_solve(A, B), 2);
  EXPECT_THAT(B, Each(Each(IsNan())));

  double LU[2][2] = {{1, 1}, {0, inf}}, b[2] = {1, 2};
  int pivots[2];
  EXPECT_EQ(weft::small_lu(LU, pivots), 2);
  weft::small_lu_solve(LU, pivots, b);
  EXPECT_THAT(b, Each(IsNan()));
}

}  // namespace test
