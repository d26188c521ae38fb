#include "support/oracle.hpp"

namespace test {
namespace {

TEST(Assembler, AddsInInputOrderAndSkipsNegativeIndices) {
  const weft::Assembler assembler(2, 3, vector_of<int>({1, 0, -1, 1, 1, 0}),
                                  vector_of<int>({2, 1, 99, 2, 2, -1}));
  auto A = assembler.assemble(vector_of({1e16, 5, nan, 1, -1e16, nan}));
  EXPECT_THAT(to_host(A.offsets()), ElementsAre(0, 1, 2));
  EXPECT_THAT(to_host(A.columns()), ElementsAre(1, 2));
  EXPECT_THAT(to_host(A.values()), ElementsAre(5, 0));
  assembler.assemble(vector_of({1e16, 6, 0, -1e16, 1, 0}), A);
  EXPECT_THAT(to_host(A.values()), ElementsAre(6, 1));
  EXPECT_ERROR(assembler.assemble(vector_of({1}), A), DimensionError, "values has 1 elements");
  auto other = weft::identity_matrix<double>(space(), 2);
  EXPECT_ERROR(assembler.assemble(Vector<>(space(), 6), other), DimensionError,
               "must be 2 x 3 with 2");
  EXPECT_ERROR(weft::Assembler(1, 1, vector_of<int>({0}), vector_of<int>({1})), StructureError,
               "triplet 0 is at (0, 1)");
}

TEST(Assembler, RefusesAnotherPatternOfTheSameSizes) {
  const weft::Assembler assembler(2, 2, vector_of<int>({0, 1}), vector_of<int>({0, 1}));
  const auto values = vector_of({5, 6});
  auto other_columns = csr_from_dense({{0, 1}, {1, 0}}),
       other_offsets = csr_from_dense({{1, 1}, {0, 0}});
  for (auto* A : {&other_columns, &other_offsets}) {
    EXPECT_ERROR_BY_FENCE(assembler.assemble(values, *A), StructureError,
                          "Assembler: the offsets or columns of A differ");
  }
  auto wide = HostCsr<double, std::int32_t, std::int64_t>{2, {0, 1, 2}, {0, 1}, {0, 0}}.on_space();
  assembler.assemble(values, wide);
  EXPECT_THAT(to_host(wide.values()), ElementsAre(5, 6));
}

TEST(Assembler, AgreesWithTheOracleAndHasTheBitsOfSerial) {
  for_seeded_matrices(16, [](const HostCsr<>& a, unsigned seed) {
    std::vector<std::int64_t> rows, columns(a.columns.rbegin(), a.columns.rend());
    for (auto i = a.rows(); i > 0; --i)
      rows.insert(rows.end(), a.offsets[i] - a.offsets[i - 1], i - 1);
    const weft::Assembler assembler(a.rows(), a.cols, on_space(rows), on_space(columns));
    auto A = assembler.assemble(on_space(std::vector(a.values.rbegin(), a.values.rend())));
    EXPECT_EQ(Oracle(A), Oracle(a.view()));
    const auto values = random_values(assembler.triplets(), seed);
    assembler.assemble(on_space(values), A);
    const auto serial = weft::csr_from_triplets(a.rows(), a.cols, weft::view_of(rows),
                                                weft::view_of(columns), weft::view_of(values));
    EXPECT_TRUE(same_bits(to_host(A.values()), to_host(serial.values())));
  });
}

TEST(Dirichlet, AgreesWithTheOracle) {
  for_seeded_matrices(20, [](const HostCsr<>& host, unsigned seed) {
    const std::int64_t n = host.rows();
    if (n != host.cols) return;
    auto A = weft::add(1, host.on_space(), 1, weft::identity_matrix<double>(space(), n));
    const Oracle a(A);
    const bool columns = seed % 4 == 0;
    std::vector<int> rows;
    for (int i = 0; i < n; i += 3) rows.insert(rows.end(), {i, i});
    const auto values = whole_values(std::ssize(rows), seed);
    auto expected = whole_values(n, 5);
    auto b = on_space(expected);
    weft::apply_dirichlet(on_space(rows), on_space(values), A, b, {.columns = columns});

    for (int i = 0; i < n; ++i) {
      for (int j = 0; columns && j < n; j += 3)
        expected[i] -= static_cast<double>(a(i, j).real()) * values[j / 3 * 2 + 1];
      if (i % 3 == 0) expected[i] = values[i / 3 * 2 + 1];
    }
    EXPECT_EQ(to_host(b), expected);
    EXPECT_EQ(Oracle(A), Oracle(n, n, [&](auto i, auto j) {
                return i % 3 == 0 || (columns && j % 3 == 0) ? Oracle::Exact(i == j) : a(i, j);
              }));
  });
}

TEST(Dirichlet, ChangesNothingIfARowIsBad) {
  auto A = csr_from_dense({{2, 1}, {1, 0}});
  auto b = vector_of({3, 4});
  EXPECT_ERROR(weft::apply_dirichlet(vector_of<int>({0, 1}), vector_of({7, 8}), A, b),
               StructureError, "row 1");
  EXPECT_ERROR(weft::apply_dirichlet(vector_of<int>({0, 2}), vector_of({7, 8}), A, b),
               ArgumentError, "is 2");
  EXPECT_THAT(to_host(A.values()), ElementsAre(2, 1, 1));
  EXPECT_THAT(to_host(b), ElementsAre(3, 4));
}

}  // namespace
}  // namespace test
