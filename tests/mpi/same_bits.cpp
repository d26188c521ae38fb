// Sums, products and solves have the bits of one process, on any partition.
#include "mpi/systems.hpp"

namespace test {
namespace {

template <class T>
void expect_the_sums_of_one_process(std::int64_t n, T factor = T{1}) {
  auto x = random_values<T>(n, 1);
  const auto y = random_values<T>(n, 2);
  weft::scale(factor, weft::view_of(x));
  const auto one_x = weft::view_of(x);
  for (const auto& range : many_partitions(n, 6)) {
    const auto own_x = spread(range, x);
    EXPECT_TRUE(same_bits(weft::sum(own_x), weft::sum(one_x))) << n;
    EXPECT_TRUE(same_bits(weft::dot(own_x, spread(range, y)), weft::dot(one_x, weft::view_of(y))))
        << n;
    EXPECT_TRUE(same_bits(weft::norm1(own_x), weft::norm1(one_x))) << n;
    EXPECT_TRUE(same_bits(weft::norm2(own_x), weft::norm2(one_x))) << n;
  }
}

TEST(AnyPartition, GivesTheSumsOfOneProcess) {
  for (const std::int64_t n : {0, 1, 5, 31, 33, 255, 256, 257, 4096, 70'001})
    expect_the_sums_of_one_process<double>(n);
  expect_the_sums_of_one_process<double>(3000, 1e-200);
  expect_the_sums_of_one_process<double>(3000, 1e200);
  expect_the_sums_of_one_process<float>(9000);
  expect_the_sums_of_one_process<Z>(9000);
}

TEST(AnyPartition, GivesTheProductOfOneProcess) {
  const auto whole = ragged(3000, 3000);
  const auto x = random_values(3000, 1), y = whole.times(x);
  for (const auto& range : many_partitions(3000, 6)) {
    weft::DistributedVector<double, Space> found(space(), range);
    weft::spmv(weft::DistributedMatrix(space(), range, whole.rows(range)), spread(range, x), found);
    EXPECT_TRUE(same_bits(to_host(found.local()), part_of(range, y)));
  }
}

template <class T>
void expect_the_solves_of_one_process(
    const HostCsr<T>& a, std::initializer_list<std::pair<const char*, const char*>> pairings) {
  for (const auto& pairing : pairings) {
    SCOPED_TRACE(testing::Message() << pairing.first << " with " << pairing.second);
    const auto solve = [&](const auto& A, const auto& b, auto&& x,
                           const weft::Partition* /*range*/) {
      weft::AnySolver<T, decltype(A.space())> solver(pairing.first);
      return solver.solve(A, b, x, weft::make_preconditioner(pairing.second, A));
    };
    EXPECT_TRUE(expect_one_process_bits(a, solve).converged());
  }
}

TEST(AnyPartition, GivesTheSolvesOfOneProcess) {
  expect_the_solves_of_one_process(five_point(30, 4.2), {{"cg", "none"},
                                                         {"cg", "jacobi"},
                                                         {"fcg", "l1-jacobi"},
                                                         {"cg", "chebyshev"},
                                                         {"minres", "jacobi"}});
  expect_the_solves_of_one_process(
      five_point(30, 4.4, -1.3, -0.7),
      {{"gmres", "none"}, {"gmres", "jacobi"}, {"bicgstab", "jacobi"}});
  auto held = five_point(20, 4.2);
  held.values.front() = 1e30;
  expect_the_solves_of_one_process(held, {{"cg", "none"},
                                          {"cg", "jacobi"},
                                          {"minres", "jacobi"},
                                          {"gmres", "none"},
                                          {"bicgstab", "jacobi"}});
  expect_the_solves_of_one_process(five_point<Z>(20, 4.4), {{"cocg", "jacobi"}, {"gmres", "none"}});
  expect_the_solves_of_one_process(five_point<float>(20, 4.4), {{"cg", "jacobi"}});
}

}  // namespace
}  // namespace test
