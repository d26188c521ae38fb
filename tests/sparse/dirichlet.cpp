#include "support/oracle.hpp"
#include "support/physical.hpp"

namespace test {
namespace {

TEST(Dirichlet, AgreesWithTheOracle) {
  for_seeded_matrices(20, [](const HostCsr<>& host, unsigned seed) {
    const std::int64_t n = host.rows();
    if (n != host.cols) return;
    auto A = weft::add(1, host.on_space(), 0.5, weft::identity_matrix<double>(space(), n));
    const Oracle a(A);
    const auto entry = [&](int i, int j) { return static_cast<double>(a(i, j).real()); };
    const bool columns = seed % 4 == 0;
    std::vector<int> rows;
    for (int i = 0; i < n; i += 3) rows.insert(rows.end(), {i, i});
    const auto values = whole_values(std::ssize(rows), seed);
    auto expected = whole_values(n, 5);
    auto b = on_space(expected);
    weft::apply_dirichlet(on_space(rows), on_space(values), A, b, {.columns = columns});

    for (int i = 0; i < n; ++i) {
      for (int j = 0; columns && j < n; j += 3) expected[i] -= entry(i, j) * values[j / 3 * 2 + 1];
      if (i % 3 == 0) expected[i] = entry(i, i) * values[i / 3 * 2 + 1];
    }
    EXPECT_EQ(to_host(b), expected);
    EXPECT_EQ(Oracle(A), Oracle(n, n, [&](auto i, auto j) {
                const bool is_cleared = i % 3 == 0 || (columns && j % 3 == 0);
                return is_cleared && i != j ? Oracle::Exact(0) : a(i, j);
              }));
  });
}

TEST(Dirichlet, KeepsTheScaleAndTheSignOfTheMatrix) {
  for (const double k : {1e-12, 1e-9, 1.0, 1e11, -1e-9, -1e12}) {
    for (const Method method : methods) {
      for (const bool columns : {true, false}) {
        SCOPED_TRACE(testing::Message() << k << " " << method << " " << columns);
        auto A = bar(50, k).on_space();
        Vector<> b(space(), 50), x(space(), 50);
        weft::apply_dirichlet(vector_of<int>({0, 49}), vector_of({0, 1e-3}), A, b, {columns});
        EXPECT_TRUE(solve(method, A, b, x).converged());
        EXPECT_THAT(to_host(x), near(straight_line(50, 0, 1e-3), 1e-8));
      }
    }
  }
}

TEST(Dirichlet, AZeroOnTheDiagonalBecomesTheLargestEntryThere) {
  auto A = HostCsr<>{2, {0, 2, 4}, {0, 1, 0, 1}, {-8, 1, 1, 0}}.on_space();
  auto b = vector_of({3, 4});
  weft::apply_dirichlet(vector_of<int>({1}), vector_of({2}), A, b, {.columns = true});
  EXPECT_THAT(to_host(A.values()), ElementsAre(-8, 0, 0, -8));
  EXPECT_THAT(to_host(b), ElementsAre(1, -16));
}

TEST(Dirichlet, AnObjectTakesNewValues) {
  auto A = bar(3).on_space();
  const weft::Dirichlet fixed(vector_of<int>({0, 2}), A, {.columns = true});
  for (const double value : {1, 2}) {
    Vector<> b(space(), 3), x(space(), 3);
    fixed.apply(vector_of({value, value}), b);
    EXPECT_TRUE(weft::cg(A, b, x).converged());
    EXPECT_THAT(to_host(x), near({value, value, value}, 1e-14));
  }
  Vector<> b(space(), 3);
  EXPECT_ERROR(fixed.apply(vector_of({1}), b), DimensionError, "values has 1");
  EXPECT_ERROR(fixed.apply(vector_of({1, 1}), vector_of({1})), DimensionError, "b has 1");
  EXPECT_ERROR(fixed.apply(b.view().slice(0, 2), b), ArgumentError, "overlaps");
}

TEST(Dirichlet, ReadsNoFreeColumn) {
  auto A = csr_from_dense({{1, 1, 0}, {2, 4, inf}, {0, inf, 4}});
  auto b = vector_of({0, 7, 9});
  weft::apply_dirichlet(vector_of<int>({0}), vector_of({3}), A, b, {.columns = true});
  EXPECT_THAT(to_host(b), ElementsAre(3, 1, 9));
}

TEST(Dirichlet, ChangesNothingIfItThrows) {
  auto A = csr_from_dense({{2, 1}, {1, 0}});
  auto b = vector_of({3, 4});
  EXPECT_ERROR(weft::apply_dirichlet(vector_of<int>({0, 1}), vector_of({7, 8}), A, b),
               StructureError, "row 1");
  EXPECT_ERROR(weft::apply_dirichlet(vector_of<int>({0, 2}), vector_of({7, 8}), A, b),
               ArgumentError, "is 2");
  EXPECT_ERROR(weft::apply_dirichlet(vector_of<int>({0}), b.view().slice(1, 1), A, b),
               ArgumentError, "overlaps");
  weft::apply_dirichlet(Vector<int>(space()), Vector<>(space()), A, b, {.columns = true});
  EXPECT_THAT(to_host(A.values()), ElementsAre(2, 1, 1));
  EXPECT_THAT(to_host(b), ElementsAre(3, 4));
}

}  // namespace
}  // namespace test
