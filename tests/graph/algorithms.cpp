// The graph algorithms, against their definitions and against Serial.
#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "support/physical.hpp"

namespace test {
namespace {

using Adjacency = std::vector<std::set<int>>;

Adjacency adjacency_of(const HostCsr<>& a) {
  Adjacency around(a.rows());
  for (int i = 0; i < a.rows(); ++i) {
    for (int k = a.offsets[i]; k < a.offsets[i + 1]; ++k) {
      if (a.columns[k] != i) around[i].insert(a.columns[k]), around[a.columns[k]].insert(i);
    }
  }
  return around;
}

/// Each edge is stored in one direction only.
HostCsr<> with_edges(int vertices, const std::multimap<int, int>& edges) {
  HostCsr<> a{.cols = vertices};
  for (int i = 0; i < vertices; ++i) {
    for (auto [edge, end] = edges.equal_range(i); edge != end; ++edge) a.add(edge->second, 0);
    a.end_row();
  }
  return a;
}

/// Empty ones, a grid, many small components, and a hub. The last two are unsymmetric and unsorted.
std::vector<HostCsr<>> sample_graphs() {
  std::vector<int> sparse(900), hub(700, 3);
  for (int i = 0; i < 900; ++i) sparse[i] = i % 5 < 2 ? 1 : 0;
  hub[300] = 400;
  return {with_edges(0, {}), with_edges(3, {}), five_point(40), random_csr(sparse, 900, 1),
          random_csr(hub, 700, 2)};
}

int bandwidth_after(const HostCsr<>& a, const std::vector<int>& order) {
  const auto found = weft::statistics(weft::permute(a.view(), weft::view_of(order)));
  return static_cast<int>(std::max(found.lower_bandwidth, found.upper_bandwidth));
}

TEST(IndependentSet, IsIndependentAndMaximalAtEitherDistance) {
  for (const auto& a : sample_graphs()) {
    const Adjacency around = adjacency_of(a);
    for (const int distance : {1, 2}) {
      const auto set = to_host(weft::maximal_independent_set(a.on_space(), distance));
      EXPECT_EQ(set, to_host(weft::maximal_independent_set(a.view(), distance)));
      EXPECT_TRUE(std::ranges::is_sorted(set));
      std::vector<int> members_near(a.rows());
      for (const int v : set) {
        std::set<int> near = around[v];
        for (const int u : distance == 2 ? around[v] : std::set<int>{})
          near.insert(around[u].begin(), around[u].end());
        near.insert(v);
        for (const int u : near) ++members_near[u];
      }
      for (const int v : set) ASSERT_EQ(members_near[v], 1) << "vertex " << v;
      EXPECT_EQ(std::ranges::count(members_near, 0), 0);
    }
  }
}

TEST(Components, AreNotJoinedByFill) {
  const auto A = csr_from_dense({{2, 1, 0, 0}, {1, 2, 0, 0}, {0, 0, 2, 1}, {0, 0, 1, 2}});
  const auto expect_two = [](const auto& M) {
    EXPECT_THAT(to_host(weft::connected_components(M).labels), ElementsAre(0, 0, 1, 1));
  };
  const weft::ConvertOptions options{.min_diagonal_fill = 0.1, .block_size = 3};
  for (const char* format : {"dia", "hdc", "bsr"}) {
    SCOPED_TRACE(format);
    const weft::DynamicMatrix M(A, format, options);
    expect_two(M);
    expect_two(weft::transpose_view(M));
  }
  const auto D = weft::convert<weft::DiaMatrix>(A);
  expect_two(D);
  expect_two(D.view());
}

TEST(Colouring, IsGreedy) {
  for (const auto& a : sample_graphs()) {
    std::vector<int> expected;
    for (const auto& neighbours : adjacency_of(a)) {
      std::set<int> taken;
      for (const int u : neighbours) {
        if (u < std::ssize(expected)) taken.insert(expected[u]);
      }
      int colour = 0;
      while (taken.contains(colour)) ++colour;
      expected.push_back(colour);
    }
    const auto [colours, count] = weft::colouring(a.on_space());
    EXPECT_EQ(to_host(colours), expected);
    EXPECT_EQ(count, std::set(expected.begin(), expected.end()).size());
  }
}

TEST(Components, AreNumberedByTheirFirstVertices) {
  for (const auto& a : sample_graphs()) {
    const Adjacency around = adjacency_of(a);
    std::vector<int> expected(a.rows(), -1);
    int found = 0;
    for (int first = 0; first < a.rows(); ++first) {
      if (expected[first] >= 0) continue;
      for (std::vector stack{first}; !stack.empty();) {
        const int v = stack.back();
        stack.pop_back();
        if (std::exchange(expected[v], found) < 0)
          stack.insert(stack.end(), around[v].begin(), around[v].end());
      }
      ++found;
    }
    const auto [labels, count] = weft::connected_components(a.on_space());
    EXPECT_EQ(to_host(labels), expected);
    EXPECT_EQ(count, found);
  }
}

TEST(Rcm, IsAPermutationAndThatOfSerial) {
  for (const auto& a : sample_graphs()) {
    auto order = to_host(weft::rcm(a.on_space()));
    EXPECT_EQ(order, to_host(weft::rcm(a.view())));
    std::vector<int> all(a.rows());
    std::iota(all.begin(), all.end(), 0);
    std::ranges::sort(order);
    EXPECT_EQ(order, all);
  }
}

TEST(Rcm, LaysOutEachComponentOnItsOwn) {
  const auto a = with_edges(7, {{0, 5}, {5, 2}, {1, 6}});
  const auto order = to_host(weft::rcm(a.on_space()));
  EXPECT_THAT(order, ElementsAre(4, 3, 6, 1, 2, 5, 0));
  EXPECT_EQ(bandwidth_after(a, order), 1);
}

TEST(Rcm, StartsFromAFarVertexIfThatIsBetter) {
  // A path with a spur at its middle, which is the first vertex of least degree.
  std::multimap<int, int> edges{{0, 10}};
  for (int v = 1; v < 20; ++v) edges.emplace(v, v + 1);
  const auto order = to_host(weft::rcm(with_edges(21, edges).on_space()));
  EXPECT_EQ(order.size(), 21);
  EXPECT_LE(bandwidth_after(with_edges(21, edges), order), 2);

  std::vector<int> scrambled(1600);
  std::iota(scrambled.begin(), scrambled.end(), 0);
  std::ranges::shuffle(scrambled, std::mt19937(1));
  const auto grid = weft::permute(five_point(40).on_space(), on_space(scrambled));
  EXPECT_EQ(weft::statistics(weft::permute(grid, weft::rcm(grid))).lower_bandwidth, 40);
}

TEST(Graph, TakesAnyFormatAndIndexType) {
  const auto a = five_point(9);
  const auto expected = to_host(weft::rcm(a.on_space()));
  EXPECT_EQ(to_host(weft::rcm(weft::convert<weft::CooMatrix>(a.on_space()))), expected);
  const HostCsr<double, std::int64_t> wide{
      a.cols, {a.offsets.begin(), a.offsets.end()}, {a.columns.begin(), a.columns.end()}, a.values};
  EXPECT_EQ(to_host(weft::rcm(wide.on_space())), expected);
  EXPECT_ERROR(weft::rcm(csr_from_dense({{1, 2}})), DimensionError, "1 x 2, but must be square");
  EXPECT_ERROR(weft::maximal_independent_set(a.on_space(), 3), ArgumentError, "the distance is 3");
}

}  // namespace
}  // namespace test
