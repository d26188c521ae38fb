// What the host spaces promise beyond the shared suite, and what a missing GPU looks like.
#include <atomic>
#include <stdexcept>

#include "support/matrices.hpp"

namespace test {
namespace {

#if WEFT_HAS_OPENMP

TEST(OpenMP, TheThreadCountChangesNoBit) {
  const auto a = random_csr({5, 400'000, 0, 300, 90'000, 17, 17, 20'000}, 1000, 1);
  const auto x = random_values(1000, 2);
  std::vector<double> expected(8), y(8);
  weft::spmv(a.view(), weft::view_of(x), weft::view_of(expected));
  for (const int threads : {1, 2, 5, 16, 61}) {
    const weft::OpenMP team(threads);
    weft::spmv(a.view().on(team), weft::view_of(x).on(team), weft::view_of(y).on(team));
    EXPECT_TRUE(same_bits(y, expected)) << threads;
    EXPECT_TRUE(same_bits(weft::sum(a.view().values().on(team)), weft::sum(a.view().values())));
  }
  EXPECT_ERROR(weft::OpenMP(0), ArgumentError, "0 threads");
}

TEST(OpenMP, AFunctorsExceptionReachesTheCaller) {
  const auto body = [](std::int64_t i) {
    if (i >= 700) throw std::out_of_range(std::to_string(i));
  };
  EXPECT_EQ(message_of<std::out_of_range>([&] { weft::for_each(weft::OpenMP(4), 1000, body); }),
            "700");
}

TEST(OpenMP, WorksInsideAParallelRegion) {
  const std::vector<double> ones(100'000, 1);
  std::vector<double> sums(4);
  weft::for_each(weft::OpenMP(4), 4, [&](std::int64_t i) {
    sums[i] = weft::sum(weft::view_of(ones).on(weft::OpenMP(3)));
  });
  EXPECT_THAT(sums, Each(100'000));
}

#endif
#if WEFT_HAS_CUDA

static_assert(!std::is_constructible_v<weft::Cuda, int>);

TEST(Cuda, AMissingDeviceIsATypedError) {
  EXPECT_ERROR(weft::Cuda(weft::Device{weft::Device::count()}), NoDeviceError, "no GPU");
  EXPECT_ERROR(weft::properties(weft::Device{-1}), NoDeviceError, "no GPU");
  if (!weft::Cuda::available()) {
    EXPECT_ERROR(weft::Cuda(), NoDeviceError, "no GPU");
  }
}

TEST(Cuda, StatusChecksNameTheCallAndTheCause) {
  weft::check_cuda(0);
  EXPECT_ERROR(weft::check_cuda(1), CudaError, "spaces.cpp:");
  EXPECT_ERROR(weft::check_cuda(1, "my call"), CudaError, "my call: invalid argument");
  EXPECT_ERROR(weft::check_cuda(2), OutOfMemoryError, "out of memory");
  EXPECT_ERROR(weft::check_cublas(7), CudaError, "cuBLAS: invalid value");
  EXPECT_ERROR(weft::check_cusparse(2), OutOfMemoryError, "cuSPARSE");
}

#endif

}  // namespace
}  // namespace test
