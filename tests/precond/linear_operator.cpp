#include "support/physical.hpp"
#include "support/tuned.hpp"

namespace test {
namespace {

using Erased = weft::LinearOperator<double, Space>;

TEST(LinearOperator, AppliesWhatItHolds) {
  const auto A = csr_from_dense({{4, 1}, {1, 2}});
  const auto applied_by = [](const Erased& any) {
    Vector<> out(space(), 2);
    const auto in = vector_of({4, 6});
    any(in, out);
    return to_host(out);
  };
  EXPECT_THAT(applied_by({}), ElementsAre(4, 6));
  EXPECT_THAT(applied_by(A.view()), ElementsAre(22, 16));
  EXPECT_THAT(applied_by(std::ref(A)), ElementsAre(22, 16));
  EXPECT_THAT(applied_by(weft::copy_to<float>(space(), A)), ElementsAre(22, 16));
  EXPECT_THAT(applied_by(weft::Jacobi(A)), ElementsAre(1, 3));
  EXPECT_THAT(applied_by([](auto in, auto out) { weft::axpby(2, in, 0, out); }),
              ElementsAre(8, 12));

  weft::Ic0 M(A);
  EXPECT_EQ(Erased(std::ref(M)).target<decltype(M)>(), &M);
  EXPECT_NE(Erased(weft::Ic0(A)).target<decltype(M)>(), nullptr);
  EXPECT_EQ(Erased(weft::Ilu0(A)).target<decltype(M)>(), nullptr);
}

TEST(LinearOperator, IsCheckedAsWhatItHolds) {
  Vector<> x(space(), 2);
  EXPECT_ERROR(weft::cg(Erased(csr_from_dense({{1}})), vector_of({1, 2}), x), DimensionError,
               "A is 1 x 1, but x has 2");
  EXPECT_EQ(weft::cg(Erased(), vector_of({1, 2}), x).iterations, 1);
  EXPECT_THAT(to_host(x), ElementsAre(1, 2));
}

TEST(LinearOperator, ASingleFactorPreconditionsASolveInDouble) {
  const auto a = five_point(20);
  const auto A = a.on_space();
  const auto x = straight_line(400, 1, 2);
  const Erased M = weft::Ic0(weft::copy_to<float>(space(), A));
  const auto found = solved(Method::cg, space(), A, times(a, x), {.rtol = 1e-13}, M);
  EXPECT_THAT(found.x, near(x, 1e-11));
  EXPECT_LE(found.result.iterations,
            5 + solved(Method::cg, space(), A, times(a, x), {.rtol = 1e-13}, weft::Ic0(A))
                    .result.iterations);
}

TEST(Registry, EachNameHasTheBitsOfItsType) {
  const auto A = network(700, {1, 2, 26}).on_space();
  const Erased tuned = sliced(A);
  const auto b = random_values(700, 1);
  std::vector<std::string_view> tried;
  const auto check = [&](std::string_view name, auto&&... M) {
    tried.push_back(name);
    for (const Method method : methods) {
      SCOPED_TRACE(testing::Message() << name << " " << method);
      weft::AnySolver<double, Space> solver(testing::PrintToString(method));
      Vector<> x(space(), 700);
      const auto any = weft::make_preconditioner(name, A, {.block_size = 3, .shift = 0.5});
      const auto result = solver.solve(tuned, on_space(b), x, any, {.history = true});
      Solved<double>{result, to_host(x)}.expect_same_as(solved(method, space(), A, b, {}, M...));
    }
  };
  check("none");
  check("jacobi", weft::Jacobi(A));
  check("l1-jacobi", weft::L1Jacobi(A));
  check("block-jacobi", weft::BlockJacobi(A, 3));
  check("chebyshev", weft::Chebyshev(A));
  check("sgs", weft::SymmetricGaussSeidel(A));
  check("ilu0", weft::Ilu0(A, {.shift = 0.5}));
  check("ic0", weft::Ic0(A, {.shift = 0.5}));
  check("ilu", weft::Ilu(A, {.shift = 0.5}));
  check("ic", weft::Ic(A, {.shift = 0.5}));
  check("amg", weft::Multigrid(A));
  tried.insert(tried.end(), {"field-split", "direct"});  // tests/solver takes these by name
  EXPECT_THAT(tried, ElementsAreArray(weft::preconditioner_names()));
}

TEST(Registry, AWrongNameGetsTheRightOnes) {
  EXPECT_ERROR((weft::AnySolver<double, Space>("CG")), ArgumentError,
               "'CG' is none of cg, bicgstab, gmres");
  EXPECT_ERROR(weft::make_preconditioner("ilut", csr_from_dense({{1}})), ArgumentError,
               "ilu0, ic0");
}

TEST(Registry, ASolverPreconditionsAnother) {
  const auto A = network(600, {1, 25}, 0.5).on_space();
  const auto M =
      weft::inner_solve<double, Space>("bicgstab", A.view(), weft::Jacobi(A), {.rtol = 0.1});
  const auto found = solved(Method::gmres, space(), A, random_values(600, 6), {}, M).result;
  EXPECT_TRUE(found.converged());
  EXPECT_LE(found.iterations, 8);
}

}  // namespace
}  // namespace test
