#include "multigrid/problems.hpp"
#include "support/streams.hpp"

namespace test {
namespace {

TEST(CudaMultigrid, ACycleNeitherAllocatesNorWaitsAndCanBeCaptured) {
  const weft::Stream own, other;
  const auto a = five_point(300);
  const auto host_r = random_values(a.rows(), 1);
  std::vector<double> expected(host_r.size());
  weft::Multigrid(a.view())(weft::view_of(host_r), weft::view_of(expected));

  weft::Multigrid M(weft::copy_to(own.space(), a.view()));
  const auto r = weft::copy_to(own.space(), weft::view_of(host_r));
  Vector<> z(own.space(), r.size());
  const auto expect_result = [&] {
    EXPECT_TRUE(same_bits(to_host(z), expected));
    weft::set_zero(z);
  };
  M(r, z);
  expect_result();

  const std::int64_t before = pool_used();
  Gate gate(own.space());
  M(r, z);
  EXPECT_TRUE(gate.still_closed());
  gate.open();
  expect_result();
  EXPECT_EQ(pool_used(), before);

  const Graph graph(own.space(), [&] { M(r, z); });
  graph.launch(own.space());
  expect_result();

  own.space().fence();
  M(r, z.view().on(other.space()));
  other.space().fence();
  expect_result();
}

}  // namespace
}  // namespace test
