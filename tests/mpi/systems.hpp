// The suite's matrices, spread over the ranks.
#pragma once

#include "mpi/ranks.hpp"
#include "multigrid/problems.hpp"

namespace test {

template <class T>
Whole<T> whole_of(const HostCsr<T>& a) {
  return {
      a.cols, {a.offsets.begin(), a.offsets.end()}, {a.columns.begin(), a.columns.end()}, a.values};
}

template <class T>
weft::DistributedMatrix<T, Space> spread(const weft::Partition& range, const HostCsr<T>& a) {
  return {space(), range, whole_of(a).rows(range)};
}

template <class T>
auto rows_of(const weft::Partition& range, const weft::DenseMatrix<T, weft::Serial>& X) {
  return X.view().slice(weft::Slice{range.first(), range.local_size()}, weft::all);
}

/// `solve(A, b, x, range)` must give on every partition what it gives in one process, where the
/// range is null.
template <class T, class Solve>
weft::SolveResult expect_one_process_bits(const HostCsr<T>& a, const Solve& solve) {
  const auto b = times(a, random_values<T>(a.rows(), 3));
  std::vector<T> x(b.size());
  const weft::SolveResult alone = solve(a.view(), weft::view_of(b), weft::view_of(x), nullptr);
  for (const auto& range : many_partitions(a.rows())) {
    SCOPED_TRACE(testing::Message() << range.local_size() << " rows from " << range.first());
    weft::DistributedVector<T, Space> found(space(), range);
    const weft::SolveResult result = solve(spread(range, a), spread(range, b), found, &range);
    EXPECT_EQ(result.status, alone.status);
    EXPECT_EQ(result.iterations, alone.iterations);
    EXPECT_EQ(result.precond, alone.precond);
    EXPECT_TRUE(same_bits(result.residual, alone.residual));
    EXPECT_TRUE(same_bits(to_host(found.local()), part_of(range, x)));
  }
  return alone;
}

inline HostCsr<> jumps(int side) {
  return diffusion(side, [](int i, int j) { return (i / 7 + j / 5) % 2 == 0 ? 1e-3 : 1e3; });
}

}  // namespace test
