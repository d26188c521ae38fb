// Assembly from elements.
#include "support/arrays.hpp"
#include "support/matrices.hpp"

namespace test {
namespace {

TEST(Elements, TwoBarsWithAFixedEnd) {
  const weft::Assembler assembler(3, array_of<2, int>({2, 2}, {-1, 0, 1, 0}));
  const auto A = assembler.assemble(array_of<3>({2, 2, 2}, {nan, nan, nan, 1, 2, -3, -4, 5}));
  EXPECT_THAT(to_host(A.offsets()), ElementsAre(0, 2, 4, 4));
  EXPECT_THAT(to_host(A.columns()), ElementsAre(0, 1, 0, 1));
  EXPECT_THAT(to_host(A.values()), ElementsAre(6, -4, -3, 2));
  const auto loads = array_of<2>({2, 2}, {nan, 1, 20, 300});
  EXPECT_THAT(to_host(assembler.assemble_vector(loads)), ElementsAre(301, 20, 0));
  auto b = vector_of({nan, nan, nan});
  assembler.assemble_vector(loads, b);
  EXPECT_THAT(to_host(b), ElementsAre(301, 20, 0));
}

TEST(Elements, HaveTheBitsOfTheirTripletsInEveryLayout) {
  constexpr int count = 300, height = 4, width = 3, rows = 50, cols = 20;
  std::mt19937 engine(1);
  std::vector<std::int64_t> row_table(count * height), column_table(count * width), i, j;
  for (auto& row : row_table) row = static_cast<int>(engine() % (rows + 5)) - 5;
  for (auto& column : column_table) column = static_cast<int>(engine() % (cols + 2)) - 2;
  for (int k = 0; k < count * height * width; ++k) {
    i.push_back(row_table[k / width]);
    j.push_back(column_table[k / width / height * width + k % width]);
  }
  const auto values = random_values(std::ssize(i), 2), loads = random_values(count * height, 3);
  const auto expected = weft::csr_from_triplets(rows, cols, weft::view_of(i), weft::view_of(j),
                                                weft::view_of(values));
  std::vector<double> b(rows);
  for (int k = 0; k < count * height; ++k) {
    if (row_table[k] >= 0) b[row_table[k]] += loads[k];
  }
  for (const weft::Layout layout : layouts) {
    const auto laid_out = [&](const auto& a) { return weft::copy_to(space(), a, layout); };
    const weft::Assembler assembler(rows, cols, laid_out(array_of<2>({count, height}, row_table)),
                                    laid_out(array_of<2>({count, width}, column_table)));
    const auto A = assembler.assemble(laid_out(array_of<3>({count, height, width}, values)));
    EXPECT_EQ(to_host(A.offsets()), to_host(expected.offsets()));
    EXPECT_EQ(to_host(A.columns()), to_host(expected.columns()));
    EXPECT_TRUE(same_bits(to_host(A.values()), to_host(expected.values())));
    EXPECT_TRUE(same_bits(
        to_host(assembler.assemble_vector(laid_out(array_of<2>({count, height}, loads)))), b));
  }
}

TEST(Elements, MayBeNone) {
  const weft::Assembler assembler(2, Array<2, int>(space(), {0, 3}));
  EXPECT_EQ(assembler.assemble(Array<3>(space(), {0, 3, 3})).entries(), 0);
  EXPECT_THAT(to_host(assembler.assemble_vector(Array<2>(space(), {0, 3}))), ElementsAre(0, 0));
}

TEST(Elements, RefuseWhatDisagreesWithTheTable) {
  const auto table = array_of<2, int>({2, 2}, {0, 1, 2, 1});
  EXPECT_ERROR(weft::Assembler(2, table), StructureError,
               "unknown 0 of element 1 is 2, but the matrix has 2 rows");
  EXPECT_ERROR(weft::Assembler(3, 3, table, Array<2, int>(space(), {3, 1})), DimensionError,
               "have 2 and 3 elements");
  const weft::Assembler assembler(3, table);
  EXPECT_ERROR(assembler.assemble(Array<3>(space(), {2, 2, 3})), DimensionError,
               "axis 2 of the element matrices has extent 3, but there are 2 columns");
  EXPECT_ERROR(assembler.assemble(Vector<>(space(), 8)), ArgumentError, "an array of rank 3");
  Vector<> b(space(), 2);
  EXPECT_ERROR(assembler.assemble_vector(Array<2>(space(), {2, 2}), b), DimensionError, "b has 2");
  const weft::Assembler from_triplets(2, 2, vector_of<int>({0}), vector_of<int>({0}));
  EXPECT_ERROR(from_triplets.assemble_vector(Array<2>(space(), {1, 1}), b), ArgumentError,
               "was made from triplets");
}

}  // namespace
}  // namespace test
