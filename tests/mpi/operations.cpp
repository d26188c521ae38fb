// Transposes and products of distributed matrices, and additive Schwarz.
#include "mpi/ranks.hpp"

namespace test {
namespace {

template <class T>
auto distributed(const Whole<T>& whole, const weft::Partition& rows,
                 const weft::Partition& columns) {
  return weft::DistributedMatrix(space(), rows, columns, whole.rows(rows));
}

TEST(DistributedOperations, HaveTheUndistributedBits) {
  const auto whole_A = ragged(300, 300), whole_P = ragged(300, 70);
  const auto one_A = whole_A.rows(0, 300), one_P = whole_P.rows(0, 300);
  const auto product = weft::spgemm(one_A, one_P), coarse = weft::galerkin_product(one_A, one_P);
  for (const auto& fine : partitions_of(300)) {
    for (const auto& few : partitions_of(70)) {
      const auto A = distributed(whole_A, fine, fine), P = distributed(whole_P, fine, few);
      EXPECT_TRUE(is_spread_of(P, one_P));
      const auto R = weft::transpose(P);
      EXPECT_TRUE(R.partition() == few && R.column_partition() == fine);
      EXPECT_TRUE(is_spread_of(R, weft::transpose(one_P)));
      EXPECT_TRUE(is_spread_of(weft::spgemm(A, P), product));
      EXPECT_TRUE(is_spread_of(weft::triple_product(R, A, P), coarse));
      EXPECT_TRUE(is_spread_of(weft::galerkin_product(A, P), coarse));
    }
  }
}

#ifndef WEFT_TEST_KOKKOS  // which would compile every operation once more
TEST(DistributedOperations, AnAdjointConjugates) {
  const auto whole = ragged<weft::Complex<float>>(40, 40);
  const auto one = whole.rows(0, 40);
  const auto range = weft::Partition::even(MPI_COMM_WORLD, 40);
  const auto A = distributed(whole, range, range);
  EXPECT_TRUE(is_spread_of(weft::adjoint(A), weft::adjoint(one)));
  EXPECT_TRUE(is_spread_of(weft::transpose(A), weft::transpose(one)));
  EXPECT_TRUE(is_spread_of(weft::galerkin_product(A, A), weft::galerkin_product(one, one)));
}
#endif

TEST(DistributedOperations, RefuseFactorsThatDoNotFit) {
  const auto nine = weft::Partition::even(MPI_COMM_WORLD, 9);
  const auto four = weft::Partition::even(MPI_COMM_WORLD, 4);
  const auto A = distributed(grid(3), nine, nine), B = distributed(grid(2), four, four);
  EXPECT_ERROR(weft::spgemm(A, B), DimensionError, "9 columns of A, but 4 rows of B");
  EXPECT_ERROR(weft::triple_product(A, A, B), DimensionError, "4 rows of P");
  EXPECT_ERROR(weft::triple_product(B, A, A), DimensionError, "4 columns of R");
  EXPECT_ERROR(weft::galerkin_product(A, B), DimensionError, "4 rows of P");
  const auto before = duplicates;
  EXPECT_EQ(weft::spgemm(A, A).entries(), 61);
  EXPECT_EQ(duplicates, before);
}

// With Jacobi inside, each row's result is multiplied by the number of subdomains that have it.
TEST(Schwarz, AddsTheSubdomainsThatReachARow) {
  constexpr std::int64_t side = 6, n = side * side;
  auto whole = grid(side);
  const auto r = random_values(n, 3);
  for (const auto& range : partitions_of(n)) {
    auto A = distributed(whole, range, range);
    for (const int overlap : {0, 1, 2, 20}) {
      const auto reaches = [&](int rank, std::int64_t row) {
        for (std::int64_t own = range.first_of(rank); own < range.first_of(rank + 1); ++own) {
          if (std::abs(own / side - row / side) + std::abs(own % side - row % side) <= overlap)
            return true;
        }
        return false;
      };
      for (const bool restricted : {false, true}) {
        const auto M = weft::schwarz<weft::Jacobi>(A, {overlap, restricted});
        auto z = spread(range, r);
        M(z.local(), z.local());
        const auto found = to_host(z.local());
        for (std::int64_t row = range.first(); range.owns(row); ++row) {
          int count = 0;
          for (int rank = 0; rank < range.ranks(); ++rank) count += reaches(rank, row) ? 1 : 0;
          EXPECT_NEAR(found[row - range.first()],
                      (restricted ? 1 : count) * r[row] / whole.values[whole.offsets[row]], 1e-12);
        }
      }
    }
  }
}

TEST(Schwarz, PreconditionsASolveAndTakesNewValues) {
  auto whole = grid(12);
  const auto solution = random_values(whole.cols, 1);
  const auto range = weft::Partition::even(MPI_COMM_WORLD, whole.cols);
  auto A = distributed(whole, range, range);
  const auto iterations = [&](const auto& solve) {
    weft::DistributedVector<double, Space> x(space(), range);
    const weft::SolveResult result = solve(spread(range, whole.times(solution)), x);
    EXPECT_TRUE(result.converged());
    weft::axpy(-1, spread(range, solution), x);
    EXPECT_LT(weft::norm2(x), 1e-6 * weft::norm2(weft::view_of(solution)));
    return result.iterations;
  };
  const auto gmres_with = [&](const auto& M) {
    return iterations([&](const auto& b, auto& x) { return weft::gmres(A, b, x, M); });
  };
  const auto symmetric = weft::schwarz<weft::Ilu0>(A);
  iterations([&](const auto& b, auto& x) { return weft::cg(A, b, x, symmetric); });
  iterations([&](const auto& b, auto& x) { return weft::minres(A, b, x, symmetric); });

  // Each subdomain is then the whole, and so the preconditioner that of one rank.
  auto M = weft::schwarz<weft::Ilu0>(A, {.overlap = 22, .restricted = true});
  for (double& value : whole.values) value *= value > 0 ? 3 : 2.9;
  A.update_values(whole.rows(range));
  M.update_values(A);
  auto z = spread(range, solution);
  M(z.local(), z.local());
  std::vector<double> expected(solution.size());
  weft::Ilu0(whole.rows(0, whole.cols))(weft::view_of(solution), weft::view_of(expected));
  EXPECT_TRUE(same_bits(to_host(z.local()), part_of(range, expected)));
  EXPECT_LE(gmres_with(M), gmres_with(weft::local_preconditioner<weft::Ilu0>(A)));
}

TEST(Schwarz, AFailureInASolveReachesAllRanks) {
  const auto whole = grid(12);
  const auto range = weft::Partition::even(MPI_COMM_WORLD, whole.cols);
  const auto A = distributed(whole, range, range);
  const auto M = weft::schwarz<weft::Jacobi>(A);
  const auto b = spread(range, random_values(whole.cols, 1));
  const bool is_last = is_last_rank();
  for (const int limit : {0, 1, 2, 3, 1000}) {
    int steps = 0;
    const auto step = [&] {
      if (is_last && steps++ == limit) throw weft::ArgumentError("given up");
    };
    const auto failing = [&](auto r, auto z) {
      step();
      M(r, z);
      step();
    };
    weft::DistributedVector<double, Space> x(space(), range);
    if (limit < 1000) {
      EXPECT_ERROR(weft::cg(A, b, x, failing), ArgumentError, from_last("given up"));
    } else {
      EXPECT_TRUE(weft::cg(A, b, x, failing).converged());
    }
  }
}

TEST(Schwarz, ABadPivotOrOptionReachesAllRanks) {
  auto whole = grid(4);
  const auto range = weft::Partition::even(MPI_COMM_WORLD, 16);
  const auto A = distributed(whole, range, range);
  EXPECT_ERROR(weft::schwarz<weft::Jacobi>(A, {.overlap = -1}), ArgumentError, "overlap");
  whole.values[whole.offsets[15]] = 0;
  const auto singular = distributed(whole, range, range);
  EXPECT_ERROR(weft::schwarz<weft::Jacobi>(singular), PivotError, "global row 15");
  for (const bool restricted : {false, true}) {
    const auto M = weft::schwarz<weft::Jacobi>(A, {.restricted = restricted});
    Vector<> r(space(), range.local_size()), z(space(), r.size() + (is_last_rank() ? 1 : 0));
    EXPECT_ERROR(M(r, z), DimensionError, from_last("Schwarz: "));
  }
}

TEST(Placement, RanksCountWithinTheirNode) {
  EXPECT_EQ(weft::rank_on_node(MPI_COMM_WORLD), my_rank());
  EXPECT_EQ(weft::rank_on_node(MPI_COMM_SELF), 0);
#if WEFT_HAS_CUDA
  if (const int count = weft::Device::count(); count > 0) {
    const weft::Device before = weft::Device::current();
    EXPECT_EQ(weft::cuda_for_rank(MPI_COMM_WORLD).device().ordinal(), my_rank() % count);
    before.make_current();
  } else {
    EXPECT_ERROR(weft::cuda_for_rank(MPI_COMM_WORLD), NoDeviceError, "rank 0: ");
  }
#endif
}

}  // namespace
}  // namespace test
