// The current device, and weft's state across a reset of it.

#include <cuda.h>
#include <dlfcn.h>

#include <cstdlib>
#include <memory>

#include "support/matrices.hpp"
#include "support/streams.hpp"

namespace test {
namespace {

TEST(Device, CanBeMadeCurrentOnAThread) {
  const weft::Device before = weft::Device::current(), last{weft::Device::count() - 1};
  std::jthread([&] {
    last.make_current();
    EXPECT_EQ(weft::Cuda{}.device(), last);
  }).join();
  EXPECT_EQ(weft::Device::current(), before);
  EXPECT_ERROR(weft::Device{weft::Device::count()}.make_current(), NoDeviceError, "no GPU");
}

[[noreturn]] void exit_with_the_verdict() { std::exit(testing::Test::HasFailure() ? 1 : 0); }

/// Uses every kind of state that weft keeps: the pool, scratch, pinned memory, streams and handles.
void use_everything(weft::Device device) {
  const weft::Stream stream(device);
  for (const weft::Cuda on : {weft::Cuda{device}, stream.space()}) {
    const auto A = weft::copy_to(on, tridiagonal(5000, -1.0, [](int) { return 3.0; }, -1.0).view());
    Vector<> b(on, 5000), x(on, 5000);
    weft::fill(b, 1);
    EXPECT_EQ(weft::sum(b), 5000);
    EXPECT_TRUE(weft::cg(A, b, x, weft::BlockJacobi(A, 2)).converged());

    weft::DenseMatrix<double, weft::Cuda> M(on, {2, 5000});
    weft::fill(M.flat(), 2);
    Vector<> two(on, 2);
    weft::gemv(1, M, b, 0, two);
    EXPECT_THAT(to_host(two), Each(10'000));

    Vector<int> indices(on, 2);
    weft::iota(indices, 4999);
    weft::gather(b, indices, two);
    EXPECT_ERROR(on.fence(), ArgumentError, "indices[1] is 5000");

    const auto token = std::make_shared<int>();
    weft::release_after(on, std::move(x), std::shared_ptr(token));
    while (token.use_count() > 1) std::this_thread::yield();
  }
}

void work_on_the_second_device() {
  use_everything(weft::Device{1});
  const auto state_of = reinterpret_cast<decltype(&cuDevicePrimaryCtxGetState)>(
      dlsym(dlopen("libcuda.so.1", RTLD_NOW), "cuDevicePrimaryCtxGetState"));
  unsigned flags = 0;
  int is_active = 1;
  EXPECT_EQ(state_of(0, &flags, &is_active), CUDA_SUCCESS);
  EXPECT_EQ(is_active, 0);
  EXPECT_EQ(weft::Device::current(), weft::Device{0});
  exit_with_the_verdict();
}

TEST(DeviceDeathTest, WorkOnAnotherCreatesNoContextOnTheFirst) {
  if (weft::Device::count() < 2) GTEST_SKIP() << "there is one GPU";
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(work_on_the_second_device(), testing::ExitedWithCode(0), "");
}

void work_between_resets() {
  std::vector<std::int64_t> used;
  for (int round = 0; round < 3; ++round) {
    use_everything(weft::Device::current());
    weft::check_cuda(cudaDeviceSynchronize());
    used.push_back(pool_used());
    weft::check_cuda(cudaDeviceReset());
  }
  EXPECT_THAT(used, Each(used.front()));
  exit_with_the_verdict();
}

TEST(DeviceDeathTest, WorkGoesOnAfterAReset) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(work_between_resets(), testing::ExitedWithCode(0), "");
}

}  // namespace
}  // namespace test
