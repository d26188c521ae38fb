// Assembly into any rank's rows, and Dirichlet conditions.
#include "mpi/ranks.hpp"

namespace test {
namespace {

using DistributedAssembler = weft::DistributedAssembler<double, Space>;

/// From -1, which is skipped, up to below `bound`.
std::vector<std::int64_t> some_indices(std::size_t count, std::int64_t bound, unsigned seed) {
  std::mt19937 engine(seed);
  std::vector<std::int64_t> indices(count);
  for (std::int64_t& index : indices) index = static_cast<std::int64_t>(engine() % (bound + 1)) - 1;
  return indices;
}

TEST(DistributedAssembly, TripletsHaveTheBitsOfOneRank) {
  constexpr std::int64_t count = 3000;
  auto i = some_indices(count, 31, 1), j = some_indices(count, 17, 2);
  i[5] = j[6] = -3;
  j[5] = i[6] = 99;
  const auto of_one = [&](const std::vector<double>& values) {
    return weft::csr_from_triplets(31, 17, weft::view_of(i), weft::view_of(j),
                                   weft::view_of(values));
  };
  const auto first = random_values(count, 1), second = random_values(count, 2);
  const auto columns = weft::Partition::even(MPI_COMM_WORLD, 17);
  for (const auto& rows : partitions_of(31)) {
    for (const auto& list : partitions_of(count)) {
      DistributedAssembler assembler(space(), rows, columns, on_space(part_of(list, i)),
                                     on_space(part_of(list, j)));
      auto A = assembler.assemble(on_space(part_of(list, first)));
      EXPECT_TRUE(is_spread_of(A, of_one(first)));
      const auto on_host = part_of(list, second);
      assembler.assemble(weft::view_of(on_host), A);
      EXPECT_TRUE(is_spread_of(A, of_one(second)));
    }
  }
}

TEST(DistributedAssembly, ElementsHaveTheBitsOfOneRank) {
  constexpr std::int64_t elements = 90, n = 40;
  const weft::Serial host;
  const auto indices = some_indices(3 * elements, n, 3);
  const auto values = random_values(9 * elements, 4);
  const weft::DenseMatrixView<const std::int64_t, weft::Serial> table(host, indices.data(),
                                                                      {elements, 3});
  const weft::ArrayView<const double, 3, weft::Serial> matrices(host, values.data(),
                                                                {elements, 3, 3});
  const weft::DenseMatrixView<const double, weft::Serial> loads(host, values.data(), {elements, 3});
  const weft::Assembler one(n, table);
  for (const auto& range : partitions_of(n)) {
    for (const auto& mesh : partitions_of(elements)) {
      const auto own = [&](auto array) {
        auto shape = array.shape();
        shape[0] = mesh.local_size();
        const decltype(array) part(host, array.data() + mesh.first() * array.stride(0), shape);
        return weft::copy_to(space(), part, weft::Layout::column_major);
      };
      DistributedAssembler assembler(space(), range, own(table));
      EXPECT_TRUE(is_spread_of(assembler.assemble(own(matrices)), one.assemble(matrices)));
      const auto b = assembler.assemble_vector(own(loads));
      EXPECT_TRUE(
          same_bits(to_host(b.local()), part_of(range, to_host(one.assemble_vector(loads)))));
    }
  }
}

// Each rank adds two entries to one row, which on three ranks are 2^32 columns apart.
TEST(DistributedAssembly, IndicesPass32Bits) {
  const auto rows = weft::Partition::even(MPI_COMM_WORLD, 1);
  const weft::Partition columns(MPI_COMM_WORLD, std::int64_t{3} << 29);
  const std::vector<std::int64_t> i{0, 0}, j{columns.first(), columns.first() + (1 << 30)};
  DistributedAssembler assembler(space(), rows, columns, weft::view_of(i), weft::view_of(j));
  EXPECT_EQ(assembler.assemble(vector_of({1, 1})).entries(), 2 * rows.ranks());
}

TEST(DistributedAssembly, BadInputOnOneRankReachesAll) {
  const auto range = weft::Partition::even(MPI_COMM_WORLD, 9);
  const std::vector<int> good{0, 8}, bad{0, is_last_rank() ? 9 : 8};
  EXPECT_ERROR(DistributedAssembler(space(), range, weft::view_of(good), weft::view_of(bad)),
               StructureError, from_last("DistributedAssembler: the indices (8, 9) are outside"));
  DistributedAssembler assembler(space(), range, weft::view_of(good), weft::view_of(good));
  auto A = assembler.assemble(on_space(std::vector{1.0, 2.0}));
  EXPECT_ERROR(assembler.assemble(on_space(std::vector(is_last_rank() ? 3 : 2, 1.0)), A),
               DimensionError, from_last("DistributedAssembler: "));
  EXPECT_ERROR(assembler.assemble_vector(weft::DenseMatrix<double, Space>(space(), {2, 1})),
               ArgumentError, "from triplets");
  weft::DistributedMatrix other(space(), range, grid(3).rows(range));
  EXPECT_ERROR(assembler.assemble(on_space(std::vector{1.0, 2.0}), other), StructureError,
               "another pattern");
  EXPECT_EQ(weft::collectively(range, [&] { return A.entries(); }), 2);
}

TEST(DistributedDirichlet, HasTheBitsOfOneRank) {
  constexpr std::int64_t n = 49;
  auto whole = grid(7, 0.25);
  // A fixed row's zero gives way to the first of the largest on the diagonal.
  whole.values[whole.offsets[45]] = 0;
  whole.values[whole.offsets[3]] = -9;
  whole.values[whole.offsets[43]] = 9;
  const std::vector<std::int64_t> rows{45, 0, 24, 13, 24, 48, 30, 0, 17};
  const auto b = random_values(n, 1), values = random_values(9, 2), later = random_values(9, 3);
  for (const bool columns : {false, true}) {
    auto one = whole.rows(0, n);
    const weft::Dirichlet fixed(weft::view_of(rows), one, {columns});
    const auto of_one = [&](const weft::Partition& range, const std::vector<double>& given) {
      auto changed = b;
      fixed.apply(weft::view_of(given), weft::view_of(changed));
      return part_of(range, changed);
    };
    for (const auto& range : partitions_of(n)) {
      for (const auto& list : partitions_of(9)) {
        weft::DistributedMatrix A(space(), range, whole.rows(range));
        auto rhs = spread(range, b);
        weft::apply_dirichlet(on_space(part_of(list, rows)), on_space(part_of(list, values)), A,
                              rhs, {columns});
        EXPECT_TRUE(is_spread_of(A, one));
        EXPECT_TRUE(same_bits(to_host(rhs.local()), of_one(range, values)));

        A.update_values(whole.rows(range));
        weft::DistributedDirichlet kept(on_space(part_of(list, rows)), A, {columns});
        for (const auto& given : {values, later}) {
          rhs = spread(range, b);
          kept.apply(on_space(part_of(list, given)), rhs);
          EXPECT_TRUE(same_bits(to_host(rhs.local()), of_one(range, given)));
        }
      }
    }
  }
}

TEST(DistributedDirichlet, ARefusalChangesNothing) {
  auto whole = grid(3);
  whole.columns[whole.offsets[8]] = 0;
  const auto range = weft::Partition::even(MPI_COMM_WORLD, 9);
  weft::DistributedMatrix A(space(), range, whole.rows(range));
  const auto before = random_values(9, 1);
  auto b = spread(range, before);
  const auto fix = [&](int row, std::size_t values) {
    weft::apply_dirichlet(on_space(std::vector{1, is_last_rank() ? row : 2}),
                          on_space(std::vector(is_last_rank() ? values : 2, 1.0)), A, b);
  };
  EXPECT_ERROR(fix(9, 2), ArgumentError, "is 9");
  EXPECT_ERROR(fix(8, 2), StructureError, "row 8 has no diagonal entry");
  EXPECT_ERROR(fix(3, 1), DimensionError, from_last("apply_dirichlet"));
  EXPECT_TRUE(is_spread_of(A, whole.rows(0, 9)));
  EXPECT_TRUE(same_bits(to_host(b.local()), part_of(range, before)));
}

}  // namespace
}  // namespace test
