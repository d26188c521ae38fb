// The contracts on streams, graphs and memory.

#include <optional>

#include "support/matrices.hpp"
#include "support/streams.hpp"
#include "support/tuned.hpp"

namespace test {
namespace {

/// A product and reductions that all need scratch memory.
struct Work {
  explicit Work(weft::Cuda on)
      : A(weft::copy_to(on, a.view())),
        x(weft::copy_to(on, weft::view_of(hx))),
        y(on, a.rows()),
        s(on) {}

  void queue(weft::Cuda on) {
    weft::norm2(x.view().on(on), s);
    weft::spmv(s, A, x, 0, y.view().on(on));
    weft::dot(y.view().on(on), y, s);
  }

  [[nodiscard]] double expected() const {
    std::vector<double> hy(a.rows());
    weft::spmv(weft::norm2(weft::view_of(hx)), a.view(), weft::view_of(hx), 0, weft::view_of(hy));
    return weft::dot(weft::view_of(hy), weft::view_of(hy));
  }

  HostCsr<> a = random_csr({3, 90'000, 0, 5000, 200}, 50'000, 1);
  std::vector<double> hx = random_values(50'000, 2);
  weft::CsrMatrix<double, weft::Cuda> A;
  Vector<> x, y;
  weft::Scalar<double, weft::Cuda> s;
};

TEST(Streams, CallsQueueBehindTheCallersWorkAndDoNotWait) {
  const RawStream stream;
  const weft::Cuda on(stream.handle);
  const auto A = weft::copy_to(on, HostCsr<>{2, {0, 1, 2}, {0, 1}, {3, 4}}.view());
  const auto source = weft::copy_to(on, weft::copy_to(weft::Serial{}, vector_of({1, 2})));
  Vector<> x(on, 2), y(on, 2);
  space().fence();
  weft::spmv(A, x, y);  // loading a kernel may wait
  if (!pooling()) GTEST_SKIP() << "without a pool, freeing waits";

  Gate gate(on);
  weft::check_cuda(cudaMemcpyAsync(x.data(), source.data(), 16, cudaMemcpyDefault, stream.handle));
  weft::spmv(A, x, y);
  {
    const Vector<> freed(on, 2);
  }
  EXPECT_TRUE(gate.still_closed());
  gate.open();
  EXPECT_THAT(to_host(y), ElementsAre(3, 8));
}

TEST(Streams, ASolveWaitsForNeitherTheDefaultStreamNorTheDevice) {
  const RawStream stream;
  const weft::Cuda on(stream.handle);
  const auto a = tridiagonal(20000, -1.0, [](int) { return 3.0; }, -1.0);
  const auto solve = [&] {
    const auto A = weft::copy_to(on, a.view());
    Vector<> b(on, 20000), x(on, 20000);
    weft::fill(b, 1);
    return weft::cg(A, b, x, weft::Jacobi(A)).converged();
  };
  solve();
  if (!pooling()) GTEST_SKIP() << "without a pool, freeing waits";

  const Gate gate(weft::Cuda{});
  EXPECT_TRUE(solve());
  EXPECT_TRUE(gate.still_closed());
}

TEST(Streams, ATunedProductSeesWhatTheKernelBeforeItWrote) {
  for (const int longest : {4, 20'000}) {
    std::vector<int> lengths(30'000, 4);
    lengths[7] = longest;
    auto a = random_csr(lengths, 30'000, 7);
    std::ranges::fill(a.values, 1);
    const auto T = sliced(a.on_space());
    Vector<> x(space(), 30'000), y(space(), 30'000);
    for (int i = 1; i <= 200; ++i) {
      weft::fill(x, i);
      weft::spmv(1, T, x, 1, y);
    }
    std::vector<double> expected(lengths.begin(), lengths.end());
    for (double& sum : expected) sum *= 200.0 * 201 / 2;
    EXPECT_EQ(to_host(y), expected);
  }
}

TEST(Streams, SteadyStateAllocatesNothing) {
  Work work(space());
  work.queue(space());
  space().fence();
  const std::int64_t before = pool_used();
  for (int i = 0; i < 3; ++i) work.queue(space());
  EXPECT_EQ(pool_used(), before);
  EXPECT_EQ(work.s.get(), work.expected());
}

TEST(Streams, HostThreadsMayShareOneOrHaveTheirOwn) {
  const RawStream shared;
  std::vector<int> right(8);
  {
    std::vector<std::jthread> threads;
    threads.reserve(right.size());
    for (int t = 0; t < 8; ++t) {
      threads.emplace_back([&, t] {
        const RawStream own;
        const weft::Cuda on(t % 2 == 0 ? shared.handle : own.handle);
        Work work(on);
        const double expected = work.expected();
        for (int i = 0; i < 20; ++i) {
          work.queue(on);
          right[t] += work.s.get() == expected && weft::dot(work.y, work.y) == expected;
        }
      });
    }
  }
  EXPECT_THAT(right, Each(20));
}

TEST(Streams, EndlessNewOnesTakeBoundedMemory) {
  const auto x = on_space(random_values(100'000, 3));
  const double expected = weft::sum(x);
  const auto use_streams = [&] {
    for (int i = 0; i < 150; ++i) {
      const RawStream stream;
      ASSERT_EQ(weft::sum(x.view().on(weft::Cuda{stream.handle})), expected);
      weft::Cuda{stream.handle}.fence();
    }
  };
  use_streams();
  const std::int64_t before = pool_used();
  use_streams();
  EXPECT_LE(pool_used(), before);
}

TEST(Graphs, ReplayOnAnyStreamAfterTheirOwnIsGone) {
  Work work(space());
  space().fence();
  std::optional<Graph> graph;
  {
    const RawStream capturing;
    const weft::Cuda on(capturing.handle);
    graph.emplace(on, [&] { work.queue(weft::Cuda{capturing.handle}); });
  }
  EXPECT_EQ(graph->nodes, 3) << "each call is one launch";
  for (int round = 0; round < 3; ++round) {
    work.hx[7] += 100;
    weft::copy(weft::view_of(work.hx), work.x);
    graph->launch(space());
    EXPECT_EQ(work.s.get(), work.expected());
  }
}

TEST(Graphs, GiveTheirScratchMemoryBack) {
  const RawStream stream;
  const weft::Cuda on(stream.handle);
  Work work(on);
  const auto capture_and_drop = [&] {
    Graph(on, [&] { work.queue(on); }).launch(on);
    on.fence();
  };
  capture_and_drop();
  const std::int64_t before = pool_used();
  for (int i = 0; i < 100; ++i) capture_and_drop();
  // CUDA releases a graph's objects in its own time, so the last few may still be held.
  EXPECT_LE(pool_used() - before, std::int64_t{8} << 20);
}

TEST(Memory, NothingIsReadPastArraysOfExactSize) {
  const HostCsr<> a{3, {0, 1, 2, 3}, {0, 1, 2}, {1, 2, 3}};
  std::vector<void*> blocks;
  const auto exact = [&]<class T>(const std::vector<T>& host) {
    weft::check_cuda(cudaMalloc(&blocks.emplace_back(), host.size() * sizeof(T)));
    const weft::VectorView view(space(), static_cast<T*>(blocks.back()), std::ssize(host));
    weft::copy(weft::view_of(host), view);
    return view;
  };
  const weft::CsrView A(space(), 3, 3, 3, exact(a.offsets).data(), exact(a.columns).data(),
                        exact(a.values).data());
  const auto y = exact(a.values);
  weft::spmv(A, exact(a.values), y);
  EXPECT_EQ(weft::sum(y), 14);
  for (void* block : blocks) weft::check_cuda(cudaFree(block));
}

void exit_with_a_static_vector() {
  static Vector<>* late = nullptr;
  // Registered before CUDA starts, so it runs after CUDA has shut down.
  std::atexit([] { delete late; });
  static const Vector<> dependent_launch(weft::Cuda{}, 1000);
  late = new Vector<>(weft::Cuda{}, 1000);
  std::exit(0);
}

TEST(MemoryDeathTest, StaticVectorsAreDestroyedQuietly) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(exit_with_a_static_vector(), testing::ExitedWithCode(0), testing::Eq(""));
}

TEST(Cusparse, AgreesWithOurProductForAnyStrideAndFactor) {
  const auto A = random_csr<Z>({3, 0, 700, 12, 1}, 900, 4).on_space();
  const auto x = on_space(random_values<Z>(1800, 5));
  const weft::Scalar<Z, weft::Cuda> alpha(space(), {2, 1});
  for (const auto algorithm : {weft::CusparseAlgorithm::alg1, weft::CusparseAlgorithm::alg2}) {
    const weft::CusparseMatrix C(A, algorithm);
    for (const int step : {1, 2}) {
      auto ours = on_space(random_values<Z>(10, 6));
      auto theirs = weft::copy_to(space(), ours);
      const auto run = [&](const auto& M, auto& y) {
        weft::spmv(3, M, x.view().slice(0, 900, step), -1, y.view().slice(0, 5, step));
        weft::spmv(alpha, M, x.view().slice(0, 900, step), 0.5, y.view().slice(0, 5, step));
      };
      run(A, ours);
      run(C, theirs);
      weft::axpy(-1, ours, theirs);
      EXPECT_LT(weft::norm2(theirs), 1e-13 * weft::norm2(ours));
    }
  }
}

/// A x through cuSPARSE, which must print nothing.
template <class T, class Matrix>
std::vector<T> quiet_product(const Matrix& A, const Vector<T>& x) {
  Vector<T> y(space(), A.rows());
  testing::internal::CaptureStderr();
  EXPECT_NO_THROW(weft::spmv(weft::CusparseMatrix(A), x, y));
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
  return to_host(y);
}

TEST(Cusparse, TakesMoreEntriesThanPlaces) {
  const HostCsr<> a{2, {0, 3, 7}, {0, 1, 0, 1, 1, 1, 0}, {1, 2, 3, 4, 5, 6, 7}};
  EXPECT_THAT(quiet_product(a.on_space(), vector_of({1, 10})), ElementsAre(24, 157));
}

TEST(Cusparse, TakesWideOffsetsWithNarrowColumns) {
  const HostCsr<double, std::int32_t, std::int64_t> a{2, {0, 2, 3}, {0, 1, 1}, {1, 2, 3}};
  EXPECT_THAT(quiet_product(a.on_space(), vector_of({1, 10})), ElementsAre(21, 30));
}

TEST(Cusparse, FollowsComplexValuesThatAreAlignedToOnePart) {
  auto parts = vector_of({0, 1, 2, 3, 4});
  const auto offsets = vector_of<int>({0, 1, 2}), columns = vector_of<int>({0, 1});
  const weft::CsrView A(space(), 2, 2, 2, offsets.data(), columns.data(),
                        reinterpret_cast<const Z*>(parts.data() + 1));
  const auto x = vector_of<Z>({1, {0, 1}});
  EXPECT_THAT(quiet_product(A, x), ElementsAre(Z(1, 2), Z(-4, 3)));

  const weft::CusparseMatrix C(A);
  Vector<Z> y(space(), 2);
  weft::scale(2, parts);
  weft::spmv(C, x, y);
  EXPECT_THAT(to_host(y), ElementsAre(Z(2, 4), Z(-8, 6)));
}

TEST(Cusparse, AMoveLeavesAnEmptyMatrix) {
  const auto A = csr_from_dense({{4, 1}, {1, 3}});
  weft::CusparseMatrix first(A);
  const weft::CusparseMatrix second = std::move(first);
  EXPECT_EQ(first.rows(), 0);  // NOLINT(bugprone-use-after-move)
  Vector<> y(space(), 2);
  weft::spmv(second, vector_of({1, 2}), y);
  EXPECT_THAT(to_host(y), ElementsAre(6, 7));
}

TEST(Cusparse, ServesInASolveAndWithNoEntries) {
  const auto A = csr_from_dense({{4, 1}, {1, 3}});
  Vector<> x(space(), 2);
  EXPECT_TRUE(weft::cg(weft::CusparseMatrix(A), vector_of({6, 7}), x).converged());
  const weft::CsrMatrix<double, weft::Cuda> empty(space(), 2, 1);
  weft::spmv(1, weft::CusparseMatrix(empty), vector_of({1}), 2, x);
  EXPECT_THAT(to_host(x), ElementsAre(testing::DoubleEq(2), testing::DoubleEq(4)));
}

}  // namespace
}  // namespace test
