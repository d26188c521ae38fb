// `SolveOptions::reorder`
#include "support/systems.hpp"

namespace test {
namespace {

struct Reorder : testing::Test {
  static constexpr int n = 900;

  /// A Laplacian plus `shift`, in a scattered order.
  template <class T = double>
  static weft::CsrMatrix<T, Space> shuffled(T shift) {
    auto a = network<T>(n, {1, 30});
    std::vector<int> order(n);
    for (int i = 0; i < n; ++i) {
      order[i] = i * 371 % n;
      const auto is_diagonal = [&](int k) { return a.columns[k] == i; };
      for (int k = a.offsets[i]; k < a.offsets[i + 1]; ++k)
        a.values[k] = is_diagonal(k) ? T(a.offsets[i + 1] - a.offsets[i] - 1) + shift : -1;
    }
    return weft::permute(a.on_space(), on_space(order));
  }

  weft::CsrMatrix<double, Space> A = shuffled(0.01);
  Vector<> b = on_space(random_values(n, 1)), x{space(), n}, r{space(), n};
};

TEST_F(Reorder, IsTheSolveOfThePermutedSystemOnSerial) {
  const auto guess = random_values(n, 2);
  const auto host = weft::copy_to(weft::Serial{}, A);
  const auto order = weft::rcm(host);
  const auto B = weft::permute(host, order);
  weft::Vector<double, weft::Serial> c({}, n), y({}, n), expected({}, n);
  weft::gather(weft::copy_to(weft::Serial{}, b), order, c);
  for (const char* method : {"cg", "bicgstab", "gmres"}) {
    weft::gather(weft::view_of(guess), order, y);
    const auto plain =
        weft::AnySolver<double, weft::Serial>(method).solve(B, c, y, weft::Jacobi(B));
    weft::scatter(y, order, expected);

    x = on_space(guess);
    const auto result =
        weft::AnySolver<double, Space>(method).solve(A, b, x, weft::Jacobi(A), {.reorder = true});
    EXPECT_TRUE(result.converged()) << method;
    EXPECT_EQ(result.iterations, plain.iterations) << method;
    EXPECT_TRUE(same_bits(to_host(x), to_host(expected))) << method;
  }
}

TEST_F(Reorder, AppliesAnyOtherPreconditionerInTheOldNumbering) {
  const weft::Ic0 M(A);
  const auto plain = weft::cg(A, b, x, M);
  Vector<> spaced(space(), std::int64_t{2} * n);
  const auto strided = spaced.view().slice(0, n, 2);
  const auto result = weft::cg(weft::tune(A), b, strided, M, {.reorder = true});
  EXPECT_NEAR(result.iterations, plain.iterations, 1);
  EXPECT_LE(weft::residual(A, strided, b, r), 1e-8 * weft::norm2(b));
}

TEST_F(Reorder, TakesASinglePrecisionMatrix) {
  const auto single = shuffled(0.01F);
  EXPECT_TRUE(weft::cg(single, b, x, {.reorder = true}).converged());
  EXPECT_LE(weft::residual(single, x, b, r), 1e-8 * weft::norm2(b));
}

TEST_F(Reorder, TakesANullSpace) {
  A = shuffled(0.0);
  const weft::NullSpace constants = weft::constant_null_space(A);
  ASSERT_EQ(constants.dimension, 1);
  ASSERT_TRUE(weft::cg(A, b, r, {.rtol = 1e-11, .null_space = constants}).converged());
  ASSERT_TRUE(
      weft::cg(A, b, x, {.rtol = 1e-11, .null_space = constants, .reorder = true}).converged());
  weft::axpy(-1, x, r);
  EXPECT_LE(weft::norm2(r), 1e-7 * weft::norm2(x));
}

TEST_F(Reorder, RefusesACallable) {
  const auto product = [&](auto in, auto out) { weft::spmv(A, in, out); };
  EXPECT_ERROR(weft::cg(product, b, x, {.reorder = true}), ArgumentError, "A must be a matrix");
}

}  // namespace
}  // namespace test
