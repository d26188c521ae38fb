// Owned streams, and objects that are released after a stream's work.

#include <cstdio>
#include <future>
#include <memory>

#include "support/streams.hpp"

namespace test {
namespace {

using namespace std::chrono_literals;

static_assert(!std::is_copy_constructible_v<weft::Stream>);
static_assert(std::is_nothrow_move_constructible_v<weft::Stream>);

/// Tells when its token, which is to be released, has been destroyed.
class Witness {
 public:
  [[nodiscard]] std::shared_ptr<void> token() {
    return {nullptr, [promise = promise_](void* /*nothing*/) { promise->set_value(); }};
  }
  [[nodiscard]] bool sees_release(std::chrono::milliseconds patience = 20s) const {
    return gone_.wait_for(patience) == std::future_status::ready;
  }

 private:
  std::shared_ptr<std::promise<void>> promise_ = std::make_shared<std::promise<void>>();
  std::future<void> gone_ = promise_->get_future();
};

TEST(Stream, IsANonBlockingStreamOfItsOwn) {
  const weft::Stream first, second(weft::Device::current());
  EXPECT_NE(first.space(), second.space());
  EXPECT_EQ(first.space().device(), weft::Device::current());
  unsigned flags = 0;
  weft::check_cuda(cudaStreamGetFlags(first.space().stream(), &flags));
  EXPECT_EQ(flags, cudaStreamNonBlocking);
  EXPECT_ERROR(weft::Stream(weft::Device{weft::Device::count()}), NoDeviceError, "no GPU");
}

TEST(Stream, KeepsItsOwnersValidWhenItMoves) {
  weft::Stream first, second;
  Vector<> x(first.space(), 3);
  second = std::move(first);
  EXPECT_EQ(second.space(), x.space());
  weft::fill(x, 2);
  EXPECT_EQ(weft::sum(x), 6);
  EXPECT_ERROR(first.space(), ArgumentError, "moved away");  // NOLINT(bugprone-use-after-move)
}

TEST(Stream, CanBeOrderedAfterAnother) {
  const weft::Stream producer, consumer;
  Vector<> x(producer.space(), 4), y(consumer.space(), 4);
  weft::fill(x, 1);  // loading a kernel may wait
  producer.space().fence();
  weft::copy(x, y);
  consumer.space().fence();

  Gate gate(producer.space());
  weft::fill(x, 7);
  consumer.space().order_after(producer.space());
  weft::copy(x, y);
  EXPECT_EQ(cudaStreamQuery(consumer.space().stream()), cudaErrorNotReady);
  EXPECT_TRUE(gate.still_closed());
  gate.open();
  EXPECT_THAT(to_host(y), Each(7));
}

TEST(ReleaseAfter, KeepsObjectsUntilTheWorkEndsAndDoesNotWait) {
  const weft::Stream stream;
  const weft::Cuda on = stream.space();
  auto pinned = weft::pinned_vector<double>(weft::Serial{}, 3);
  weft::fill(pinned, 5);
  Vector<> x(on, 3);
  Witness witness;
  on.fence();

  Gate gate(on);
  weft::check_cuda(cudaMemcpyAsync(x.data(), pinned.data(), 24, cudaMemcpyDefault, on.stream()));
  weft::release_after(on, std::move(pinned), witness.token());
  EXPECT_FALSE(witness.sees_release(20ms));
  EXPECT_TRUE(gate.still_closed());
  gate.open();
  EXPECT_TRUE(witness.sees_release());
  EXPECT_THAT(to_host(x), Each(5));
}

TEST(ReleaseAfter, WaitsForNeitherLaterWorkNorOtherStreams) {
  const weft::Stream slow, quick;
  Witness before, behind, beside;
  weft::release_after(slow.space(), before.token());
  Gate gate(slow.space());
  weft::release_after(slow.space(), behind.token());
  weft::release_after(quick.space(), beside.token());
  EXPECT_TRUE(before.sees_release());
  EXPECT_TRUE(beside.sees_release());
  EXPECT_FALSE(behind.sees_release(0ms));
  gate.open();
  EXPECT_TRUE(behind.sees_release());
}

TEST(ReleaseAfter, FreesVectorsWhoseStreamIsGone) {
  const std::int64_t before = pool_used();
  for (int round = 0; round < 20; ++round) {
    weft::Stream owned, along;
    const RawStream borrowed;
    const weft::Cuda raw(borrowed.handle);
    Vector<> x(owned.space(), 100'000), y(along.space(), 100'000), z(raw, 100'000);
    weft::release_after(raw, std::move(x));
    weft::release_after(raw, std::move(z));
    const weft::Cuda last = along.space();
    weft::release_after(last, std::move(along), std::move(y));
  }
  weft::check_cuda(cudaDeviceSynchronize());
  for (int i = 0; i < 20'000 && pool_used() > before; ++i) {
    std::this_thread::sleep_for(1ms);
    weft::check_cuda(cudaDeviceSynchronize());
  }
  EXPECT_LE(pool_used(), before);
}

TEST(ReleaseAfter, RefusesDuringCaptureAndLeavesItsArguments) {
  const weft::Stream stream;
  const weft::Cuda on = stream.space();
  Vector<> x(on, 2);
  const Graph graph(on, [&] {
    EXPECT_ERROR(weft::release_after(on, std::move(x)), ArgumentError, "capturing a graph");
    weft::fill(x, 3);  // NOLINT(bugprone-use-after-move)
  });
  graph.launch(on);
  EXPECT_THAT(to_host(x), ElementsAre(3, 3));
}

TEST(ReleaseAfter, DoesNotSpoilALaterCapture) {
  const weft::Stream stream;
  const weft::Cuda on = stream.space();
  Vector<> x(on, 2);
  weft::fill(x, 1);
  if (!pooling()) GTEST_SKIP() << "without a pool, freeing waits";

  std::promise<void> capturing;
  std::shared_ptr<void> delay(
      nullptr, [begun = capturing.get_future().share()](void* /*nothing*/) { begun.wait(); });
  Witness witness;
  weft::release_after(on, std::move(delay), Vector<>(on, 1000), witness.token());
  on.fence();

  const Graph graph(on, [&] {
    capturing.set_value();
    EXPECT_TRUE(witness.sees_release());
    weft::fill(x, 3);
  });
  EXPECT_EQ(graph.nodes, 1);
  graph.launch(on);
  EXPECT_THAT(to_host(x), ElementsAre(3, 3));
}

void exit_with_releases_pending() {
  weft::Stream stream;
  const weft::Cuda on = stream.space();
  weft::release_after(on,
                      std::shared_ptr<void>(nullptr, [](void*) { std::fputs("gone", stderr); }));
  on.fence();
  weft::release_after(on, Vector<>(on, 1 << 20), std::move(stream));
  std::exit(0);
}

TEST(ReleaseAfterDeathTest, ExitIsQuietAndDestroysWhatIsDue) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(exit_with_releases_pending(), testing::ExitedWithCode(0), testing::Eq("gone"));
}

}  // namespace
}  // namespace test
