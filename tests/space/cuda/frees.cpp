// Owners that are destroyed on another thread, or during a capture.

#include <functional>
#include <future>
#include <memory>
#include <optional>

#include "support/matrices.hpp"
#include "support/streams.hpp"

namespace test {
namespace {

using namespace std::chrono_literals;

constexpr std::int64_t large = 1 << 20;

/// Whether the pool's use comes down to `bytes`. CUDA lets go of a graph in its own time.
bool pool_returns_to(std::int64_t bytes) {
  for (int i = 0; i < 5000 && pool_used() > bytes; ++i) {
    std::this_thread::sleep_for(1ms);
    weft::check_cuda(cudaDeviceSynchronize());
  }
  return pool_used() <= bytes;
}

TEST(Free, OnAnotherThreadFollowsThePerThreadStreamOfTheFirst) {
  const weft::Cuda on(cudaStreamPerThread);
  std::optional<Vector<>> x(std::in_place, on, large);
  weft::fill(*x, 1);  // loading a kernel may wait
  on.fence();
  if (!pooling()) GTEST_SKIP() << "without a pool, freeing waits";

  Gate gate(on);
  weft::fill(*x, 2);
  std::promise<void> queued, finished;
  std::jthread other([&] {
    x.reset();
    Vector<> next(on, large);
    weft::fill(next, 3);
    queued.set_value();
    finished.get_future().wait();
    EXPECT_EQ(weft::min(next), 3);
  });
  queued.get_future().wait();
  EXPECT_TRUE(gate.still_closed());
  std::this_thread::sleep_for(50ms);  // for the other stream to run ahead, if it can
  gate.open();
  on.fence();
  finished.set_value();
}

TEST(Free, DuringACaptureLeavesTheMemoryToTheGraph) {
  const RawStream own;
  for (const weft::Cuda on : {weft::Cuda{own.handle}, weft::Cuda{cudaStreamPerThread}}) {
    Vector<> y(on, large);
    EXPECT_EQ(weft::max(y), 0);
    const std::int64_t before = pool_used();
    {
      std::optional<Vector<>> x(std::in_place, on, large);
      weft::fill(*x, 2);
      const Graph graph(on, [&] {
        weft::axpy(1, *x, y);
        x.reset();
      });
      EXPECT_EQ(graph.nodes, 1);
      for (int launches = 1; launches <= 2; ++launches) {
        Vector<> next(on, large);
        weft::fill(next, 100);
        graph.launch(on);
        EXPECT_EQ(weft::max(y), 2 * launches);
      }
    }
    EXPECT_TRUE(pool_returns_to(before));
  }
}

TEST(Free, OfWhatACaptureAllocatedIsPartOfTheGraph) {
  const weft::Stream stream;
  const weft::Cuda on = stream.space();
  Vector<> y(on, 3);
  weft::fill(y, 1);
  if (!pooling()) GTEST_SKIP() << "without a pool, a graph allocates nothing";
  const Graph graph(on, [&] { weft::axpy(1, weft::copy_to(on, y), y); });
  graph.launch(on);
  graph.launch(on);
  EXPECT_THAT(to_host(y), Each(4));
}

template <class T>
std::shared_ptr<void> boxed(T owner) {
  return std::make_shared<T>(std::move(owner));
}

TEST(Free, OfAnyOwnerSpoilsNoCapture) {
  const weft::Stream stream, other;
  const auto A = tridiagonal(900, -1.0, [](int) { return 2.0; }, -1.0).on_space();
  const auto b = on_space(random_values(900, 1));
  for (const weft::Cuda on : {stream.space(), weft::Cuda{cudaStreamPerThread}}) {
    const std::pair<const char*, std::function<std::shared_ptr<void>()>> owners[] = {
        {"another stream's", [&] { return boxed(Vector<>(other.space(), large)); }},
        {"the default stream's", [&] { return boxed(Vector<>(space(), large)); }},
        {"pinned", [&] { return boxed(weft::pinned_vector<double>(weft::Serial{}, 9)); }},
        {"managed", [&] { return boxed(weft::managed_vector<double>(on, 9)); }},
        {"another's managed",
         [&] { return boxed(weft::managed_vector<double>(other.space(), 9)); }},
        {"a stream", [&] { return boxed(weft::Stream()); }},
        {"cuSPARSE's", [&] { return boxed(weft::CusparseMatrix(A)); }},
        {"a solver with a graph", [&] {
           weft::CgSolver<double, Space> solver;
           Vector<> x(space(), 900);
           solver.solve(A, b, x, weft::BlockJacobi(A, 2));
           return boxed(std::move(solver));
         }}};
    for (const auto& [name, make] : owners) {
      Vector<> y(on, 2);
      auto owner = make();
      const auto capture = [&] {
        const Graph graph(on, [&] {
          weft::fill(y, 3);
          owner.reset();
        });
        graph.launch(on);
        EXPECT_THAT(to_host(y), Each(3)) << name;
      };
      EXPECT_NO_THROW(capture()) << name;
    }
  }
}

}  // namespace
}  // namespace test
