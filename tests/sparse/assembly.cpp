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

}  // namespace
}  // namespace test
