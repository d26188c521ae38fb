// Dense products on streams and in graphs.

#include "support/arrays.hpp"
#include "support/streams.hpp"

namespace test {
namespace {

/// y = s * (A * A) * ones, for an n x n matrix of ones, so that each element is s * n * n.
struct Products {
  static constexpr int n = 100;

  Products(weft::Cuda on, double factor)
      : A(on, {n, n}), C(on, {n, n}), x(on, n), y(on, n), s(on, factor) {
    weft::fill(A, 1);
    weft::fill(x, 1);
  }
  void queue() {
    weft::gemm(A, A, C);
    weft::gemv(s, C, x, 0, y);
  }

  Array<2> A, C;
  Vector<> x, y;
  weft::Scalar<double, weft::Cuda> s;
};

TEST(Cublas, QueuesOnTheOutputsStreamAndNeitherWaitsNorAllocates) {
  const weft::Stream stream;
  Products work(stream.space(), 1);
  work.queue();  // loading cuBLAS and its kernels may wait
  stream.space().fence();
  const std::int64_t before = pool_used();

  Gate gate(stream.space());
  work.s.set(3);
  work.queue();
  EXPECT_TRUE(gate.still_closed());
  gate.open();
  EXPECT_THAT(to_host(work.y), Each(30'000));
  EXPECT_LE(pool_used(), before);
}

TEST(Cublas, CanBeCapturedAndReadsAScalarAtEachReplay) {
  const weft::Stream stream;
  Products work(stream.space(), 1);
  work.queue();
  const Graph graph(stream.space(), [&] { work.queue(); });
  for (const double factor : {2, 5}) {
    work.s.set(factor);
    weft::set_zero(work.C);
    graph.launch(stream.space());
    EXPECT_THAT(to_host(work.y), Each(factor * 10'000));
  }
}

TEST(Cublas, ServesHostThreadsOnSharedAndOwnStreams) {
  const weft::Stream shared;
  std::vector<int> right(6);
  {
    std::vector<std::jthread> threads;
    threads.reserve(right.size());
    for (int t = 0; t < 6; ++t) {
      threads.emplace_back([&, t] {
        const weft::Stream own;
        Products work(t % 2 == 0 ? shared.space() : own.space(), t + 1);
        for (int i = 0; i < 20; ++i) {
          weft::set_zero(work.y);
          work.queue();
          right[t] += to_host(work.y) == std::vector<double>(Products::n, (t + 1) * 10'000);
        }
      });
    }
  }
  EXPECT_THAT(right, Each(20));
}

TEST(Cublas, TakesSizesPast32Bits) {
  constexpr std::int64_t n = (std::int64_t{1} << 31) + 5;
  const weft::Device device = weft::Device::current();
  if (weft::memory_use(device).free_bytes < 10 * n) GTEST_SKIP() << "it needs 22 GB";
  {
    Array<2, float> A(space(), {n, 1});
    Vector<float> y(space(), n);
    weft::fill(A.flat().slice(n - 2, 2), 3);
    weft::gemv(A, vector_of<float>({2}), y);
    EXPECT_THAT(to_host(y.view().slice(n - 3, 3)), ElementsAre(0, 6, 6));

    const weft::DenseMatrixView<float, Space> ends(space(), y.data(), {2, 2}, {n - 2, 1});
    Array<2, float> C(space(), {2, 2});
    weft::gemm(ends, array_of<2, float>({2, 2}, {1, 2, 3, 4}), C);
    EXPECT_THAT(by_rows(C), ElementsAre(0, 0, 24, 36));
  }
  space().fence();
  weft::trim_pool(device);
}

}  // namespace
}  // namespace test
