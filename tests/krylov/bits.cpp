// Every path of a solve has the bits of Serial's.
#include "support/systems.hpp"
#include "support/tuned.hpp"

namespace test {
namespace {

template <class T>
class SolverOf : public testing::Test {};
TYPED_TEST_SUITE(SolverOf, ValueTypes);

TYPED_TEST(SolverOf, FindsAKnownSolutionWithTheBitsOfSerial) {
  using T = TypeParam;
  constexpr int n = 9000;
  const weft::SolveOptions options{.rtol = is_single<T> ? 1e-5 : 1e-11, .restart = 12};
  const auto solution = random_values<T>(n, 5);
  for (const Method method : methods) {
    SCOPED_TRACE(method);
    const auto a = method == Method::cg ? chain<T>(n) : network<T>(n, {1, 40}, 0.3);
    std::vector<T> b(n);
    weft::spmv(a.view(), weft::view_of(solution), weft::view_of(b));
    const auto serial =
        solved(method, weft::Serial{}, a.view(), b, options, weft::Jacobi(a.view()));
    EXPECT_TRUE(serial.result.converged());
    auto error = on_space(serial.x);
    weft::axpy(-1, on_space(solution), error);
    EXPECT_LT(weft::norm2(error), 100 * options.rtol * weft::norm2(weft::view_of(solution)));

    const auto A = a.on_space();
    solved(method, space(), A, b, options, weft::Jacobi(A)).expect_same_as(serial);
    solved(method, space(), sliced(A), b, options, weft::Jacobi(A)).expect_same_as(serial);
  }
}

TEST(SolverBits, FusedStepsHaveThoseOfTheCallsThatTheyReplace) {
  // Sizes around a short sum, a leaf and a block. A hub's row is too long for a resident kernel.
  for (const auto& [n, hub] : {std::pair{128, -1}, {129, -1}, {270, -1}, {2049, -1}, {1500, 700}}) {
    const auto a = network(n, {1, 2, 3, 11, 12, 50, 51, 52, 90}, 0, hub);
    const auto A = a.on_space();
    const auto tuned = sliced(A);
    const weft::Jacobi M(A);
    const auto b = random_values(n, 8);
    const auto product = [&](auto in, auto out) { weft::spmv(A, in, out); };
    const auto divide = [&](auto r, auto z) { M(r, z); };
    for (const Method method : methods) {
      SCOPED_TRACE(testing::Message() << method << " " << n);
      weft::SolveOptions options{.rtol = 1e-13, .max_iterations = 90, .restart = 9};
      const auto serial =
          solved(method, weft::Serial{}, a.view(), b, options, weft::Jacobi(a.view()));
      solved(method, space(), A, b, options, M).expect_same_as(serial);
      solved(method, space(), tuned, b, options, divide).expect_same_as(serial);
      solved(method, space(), product, b, options, M).expect_same_as(serial);
      options.capture_callables = true;
      solved(method, space(), product, b, options, divide).expect_same_as(serial);
      solved(method, space(), tuned, b, options)
          .expect_same_as(solved(method, weft::Serial{}, a.view(), b, options));
    }
  }
}

TEST(SolverBits, ALongSolveKeepsItsWholeHistory) {
  const auto a = tridiagonal<double>(700, -1, [](int) { return 2; }, -1);
  const auto b = random_values(700, 9);
  const auto found = solved(Method::cg, space(), sliced(a.on_space()), b, {});
  EXPECT_GT(found.result.iterations, 600);
  found.expect_same_as(solved(Method::cg, weft::Serial{}, a.view(), b, {}));
}

TEST(SolverBits, HoldForSystemsThatFillAGpu) {
  for (const int n : {120'000, on_cpu ? 130'000 : 4'500'000}) {
    const auto a = chain(n);
    const auto A = a.on_space();
    const auto b = random_values(n, 10);
    for (const Method method : methods) {
      const weft::SolveOptions options{.max_iterations = 5};
      solved(method, space(), weft::tune(A), b, options, weft::Jacobi(A))
          .expect_same_as(
              solved(method, weft::Serial{}, a.view(), b, options, weft::Jacobi(a.view())));
    }
  }
}

TEST(SolverBits, EveryFormatSolves) {
  const auto a = network(600, {1, 24});
  const auto b = random_values(600, 11);
  for (const weft::Format format : weft::all_formats) {
    SCOPED_TRACE(format);
    const auto found =
        solved(Method::cg, space(), weft::DynamicMatrix(a.on_space(), format), b, {});
    EXPECT_TRUE(found.result.converged());
    found.expect_same_as(
        solved(Method::cg, weft::Serial{}, weft::DynamicMatrix(a.view(), format), b, {}));
  }
  const auto A = a.on_space();
  solved(Method::cg, space(), weft::transpose_view(A), b, {})
      .expect_same_as(solved(Method::cg, space(), A, b, {}));
}

TEST(SolverBits, EachPreconditionerSavesIterationsWithThoseOfSerial) {
  constexpr int n = 3000;
  const auto a = network(n, {1, 2, 55});
  const auto A = a.on_space();
  const auto b = random_values(n, 12);
  const auto check = [&](const char* name, auto make) {
    for (const Method method : methods) {
      SCOPED_TRACE(testing::Message() << name << " " << method);
      const auto found = solved(method, space(), A, b, {.restart = 10}, make(A));
      EXPECT_TRUE(found.result.converged());
      EXPECT_LT(found.result.iterations,
                solved(method, space(), A, b, {.restart = 10}).result.iterations);
      found.expect_same_as(
          solved(method, weft::Serial{}, a.view(), b, {.restart = 10}, make(a.view())));
    }
  };
  check("block", [](const auto& B) { return weft::BlockJacobi(B, 7); });
  check("chebyshev", [](const auto& B) { return weft::Chebyshev(B); });
  check("sgs", [](const auto& B) { return weft::SymmetricGaussSeidel(B); });
  check("ilu", [](const auto& B) { return weft::Ilu0(B); });
  check("ic", [](const auto& B) { return weft::Ic0(B); });
}

}  // namespace
}  // namespace test
