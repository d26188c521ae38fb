#include "mpi/systems.hpp"

namespace test {
namespace {

std::vector<std::int64_t> shape_of(const weft::MultigridDescription& described) {
  std::vector<std::int64_t> counts{described.block_size, described.is_hermitian,
                                   described.is_single};
  for (const auto& level : described.levels)
    counts.insert(counts.end(), {level.rows, level.entries, level.prolongator_entries});
  return counts;
}

/// Returns the number of levels.
template <class T>
std::size_t expect_one_hierarchy(const HostCsr<T>& a, const weft::MultigridOptions& options = {},
                                 const weft::DenseMatrix<double, weft::Serial>* modes = nullptr) {
  weft::MultigridDescription alone;
  const auto solve = [&](const auto& A, const auto& b, auto&& x, const weft::Partition* range) {
    auto M = modes == nullptr   ? weft::Multigrid(A, options)
             : range == nullptr ? weft::Multigrid(A, *modes, options)
                                : weft::Multigrid(A, rows_of(*range, *modes), options);
    if (range == nullptr) alone = M.describe();
    EXPECT_EQ(shape_of(M.describe()), shape_of(alone));
    return alone.is_hermitian ? weft::cg(A, b, x, M) : weft::bicgstab(A, b, x, M);
  };
  EXPECT_TRUE(expect_one_process_bits(a, solve).converged());
  return alone.levels.size();
}

TEST(DistributedMultigrid, HasTheHierarchyAndTheBitsOfOneProcess) {
  EXPECT_GE(expect_one_hierarchy(five_point(130)), 4);
  EXPECT_GE(expect_one_hierarchy(jumps(60)), 3);
  EXPECT_GE(expect_one_hierarchy(five_point(50, 4, -1.6, -0.4)), 3);
  EXPECT_GE(expect_one_hierarchy(neumann(40)), 3);
  EXPECT_GE(expect_one_hierarchy(network<Z>(900, {1, 30})), 1);
  EXPECT_GE(expect_one_hierarchy(five_point<Z>(30, 4, -1.2, -0.8)), 2);
  EXPECT_GE(expect_one_hierarchy(five_point<float>(30)), 2);
  EXPECT_GE(expect_one_hierarchy(network<double>(3000, {1, 47, 601}, 0, 5)), 1);
}

TEST(DistributedMultigrid, TakesEveryOption) {
  const auto a = five_point(30);
  EXPECT_EQ(expect_one_hierarchy(five_point(12), {.coarsest_rows = 144}), 1);
  EXPECT_EQ(expect_one_hierarchy(a, {.sweeps = 1, .coarsest_rows = 1, .max_levels = 2}), 2);
  EXPECT_GE(expect_one_hierarchy(a, {.sweeps = 4,
                                     .smooth_prolongator = false,
                                     .coarsest_rows = 2,
                                     .precision = weft::CyclePrecision::full}),
            4);
}

// Each node's strongest link leads the same way, so long chains of leaders cross the ranks.
TEST(DistributedMultigrid, FollowsLinksThatRunOneWay) {
  HostCsr<> a{.cols = 600};
  for (int i = 0; i < 600; ++i) {
    if (i > 0) a.add(i - 1, -std::pow(5.0, 50 - (i - 1) % 50));
    a.add(i, std::pow(5.0, 50 - (i + 49) % 50) + std::pow(5.0, 50 - i % 50));
    if (i < 599) a.add(i + 1, -std::pow(5.0, 50 - i % 50));
    a.end_row();
  }
  weft::Multigrid alone(a.view(), {.coarsest_rows = 4});
  auto z = random_values(600, 1);
  const auto r = z;
  alone(weft::view_of(r), weft::view_of(z));
  for (const auto& range : many_partitions(600, 6)) {
    weft::Multigrid M(spread(range, a), {.coarsest_rows = 4});
    EXPECT_EQ(shape_of(M.describe()), shape_of(alone.describe()));
    auto found = spread(range, r);
    M(found.local(), found.local());
    EXPECT_TRUE(same_bits(to_host(found.local()), part_of(range, z)));
  }
}

TEST(DistributedMultigrid, TakesNodesThatThePartitionCuts) {
  for (const Truss& truss : {Truss(3, 12, 6), Truss(2, 40, 20)}) {
    const auto modes = weft::rigid_body_modes(truss.coordinates);
    EXPECT_GE(expect_one_hierarchy(truss.a, {}, &modes), 2);
    EXPECT_GE(expect_one_hierarchy(truss.a, {.block_size = truss.coordinates.cols()}), 2);
  }
}

TEST(DistributedMultigrid, TakesRanksWithNoRows) {
  const auto a = five_point(16);
  const std::vector<double> b(256, 1);
  std::vector<double> x(256);
  weft::cg(a.view(), weft::view_of(b), weft::view_of(x), weft::Multigrid(a.view()));
  const int ends = (my_rank() == 0 ? 128 : 0) + (is_last_rank() ? 128 : 0);
  for (const weft::Partition& range :
       {weft::Partition(MPI_COMM_WORLD, ends), partitions_of(256)[2]}) {
    const auto A = spread(range, a);
    weft::DistributedVector<double, Space> found(space(), range);
    EXPECT_TRUE(weft::cg(A, spread(range, b), found, weft::Multigrid(A)).converged());
    EXPECT_TRUE(same_bits(to_host(found.local()), part_of(range, x)));
  }
  const weft::Partition none(MPI_COMM_WORLD, 0);
  const auto empty = spread(none, HostCsr<>{});
  weft::DistributedVector<double, Space> nothing(space(), none);
  EXPECT_TRUE(weft::cg(empty, spread(none, std::vector<double>{}), nothing, weft::Multigrid(empty))
                  .converged());
}

TEST(DistributedMultigrid, UpdatesItsValuesAsOneProcessDoes) {
  const Truss truss(2, 30, 12);
  for (const auto& [first, options] :
       {std::pair{five_point(40, 4, -1.2, -0.8), weft::MultigridOptions{}},
        {truss.a, {.block_size = 2}}}) {
    auto second = first;
    for (double& value : second.values) value *= value > 0 ? 1.25 : 1;
    weft::Multigrid alone(first.view(), options);
    alone.update_values(second.view());
    const auto r = random_values(first.rows(), 1);
    auto z = r;
    alone(weft::view_of(r), weft::view_of(z));
    for (const auto& range : many_partitions(first.rows())) {
      weft::Multigrid M(spread(range, first), options);
      auto found = spread(range, r);
      M(found.local(), found.local());
      M.update_values(spread(range, second));
      const auto own_r = spread(range, r);
      M(own_r.local(), found.local());
      EXPECT_TRUE(same_bits(to_host(found.local()), part_of(range, z)));
    }
  }
}

TEST(DistributedMultigrid, BadInputOnOneRankIsAnErrorOnAll) {
  auto a = five_point(20);
  const auto range = weft::Partition::even(MPI_COMM_WORLD, 400);
  const auto A = spread(range, a);
  const bool last = is_last_rank();
  EXPECT_ERROR(weft::Multigrid(A, {.sweeps = last ? 0 : 1}), ArgumentError, "sweeps is 0");
  if (range.ranks() > 1) {
    EXPECT_ERROR(weft::Multigrid(A, {.sweeps = last ? 3 : 1}), ArgumentError,
                 "sweeps is 1 on one rank and 3");
  }
  Vector<> wrong(space(), range.local_size() + (last ? 1 : 0));
  EXPECT_ERROR(weft::Multigrid(A, wrong), DimensionError, "rows on this rank");

  weft::Multigrid M(A);
  EXPECT_ERROR(M(wrong, wrong), DimensionError, from_last("Multigrid: its matrix has"));
  EXPECT_ERROR(M.update_values(spread(range, bar(400))), StructureError, "make a new one");
  a.values.back() = 0;
  EXPECT_ERROR(weft::Multigrid(spread(range, a)), PivotError, "diagonal entry of row 399");
  EXPECT_ERROR(M.update_values(spread(range, a)), PivotError, "diagonal entry of row 399");
  weft::DistributedVector<double, Space> x(space(), range);
  EXPECT_TRUE(weft::cg(A, spread(range, random_values(400, 1)), x, M).converged());
}

}  // namespace
}  // namespace test
