// What weft offers inside and around a user's own kernels.

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <numeric>

#include "support/support.hpp"

namespace test {
namespace {

template <class T>
struct Seen {
  T warp[3];  // sum, min, max
  T block[3];
};

template <class T>
__global__ void collect(const T* values, int warp_count, int block_count, Seen<T>* seen) {
  const unsigned rank = threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
  const T own = values[rank];
  seen[rank] = {{weft::warp_sum(own, warp_count), weft::warp_min(own, warp_count),
                 weft::warp_max(own, warp_count)},
                {weft::block_sum(own, block_count), weft::block_min(own, block_count),
                 weft::block_max(own, block_count)}};
}

template <class T>
std::vector<Seen<T>> run_block(dim3 block, const std::vector<T>& values, int warp_count = 32,
                               int block_count = 1024) {
  const auto in = on_space(values);
  Vector<Seen<T>> seen(space(), in.size());
  collect<<<1, block>>>(in.data(), warp_count, block_count, seen.data());
  weft::check_cuda(cudaGetLastError());
  return to_host(seen);
}

template <class T>
std::vector<T> sum_min_max(const std::vector<T>& values, int first, int count) {
  const auto begin = values.begin() + first;
  const auto end = begin + std::min<std::ptrdiff_t>(count, values.end() - begin);
  return {std::accumulate(begin, end, T{}), *std::min_element(begin, end),
          *std::max_element(begin, end)};
}

template <class T>
void expect_every_thread_right(dim3 block, int warp_count, int block_count) {
  const int threads = static_cast<int>(block.x * block.y * block.z);
  for (const int sign : {1, -1}) {  // so that a stray zero would win a min, and then a max
    std::vector<T> values(threads);
    for (std::int64_t i = 0; i < threads; ++i)
      values[i] = static_cast<T>(sign * (1 + (i + 5) * 7919 % 1031));
    const auto seen = run_block(block, values, warp_count, block_count);
    for (int i = 0; i < threads; ++i) {
      ASSERT_THAT(seen[i].warp, ElementsAreArray(sum_min_max(values, i / 32 * 32, warp_count)))
          << "thread " << i << " of " << threads;
      ASSERT_THAT(seen[i].block, ElementsAreArray(sum_min_max(values, 0, block_count)))
          << "thread " << i << " of " << threads;
    }
  }
}

TEST(Collectives, WorkForAnyBlockShapeAndCount) {
  for (const dim3 block : {dim3(1), dim3(5), dim3(32), dim3(33), dim3(100), dim3(993), dim3(1024),
                           dim3(7, 9), dim3(3, 5, 11), dim3(1, 1, 64)}) {
    expect_every_thread_right<float>(block, 32, 1024);
    expect_every_thread_right<double>(block, 19, 45);
    expect_every_thread_right<int>(block, 1, 1);
    expect_every_thread_right<std::int64_t>(block, 32, 1000);
  }
}

TEST(Collectives, ANaNWinsFromAnyThreadThatTakesPart) {
  for (const int place : {0, 17, 31, 32, 69}) {
    std::vector<double> values(70, 1);
    values[place] = nan;
    const auto seen = run_block(70, values);
    EXPECT_THAT(seen[place - place % 32].warp, Each(IsNan()));
    EXPECT_THAT(seen[3].block, Each(IsNan()));
    const auto without = run_block(70, values, 32, place);
    EXPECT_THAT(without[3].block, ElementsAre(place, place > 0 ? 1 : inf, place > 0 ? 1 : -inf));
  }
}

__global__ void sum_products(const double* a, const double* b, double* sums, Z* twice) {
  sums[0] = weft::warp_sum(a[threadIdx.x] * b[threadIdx.x]);
  sums[1] = weft::block_sum(a[threadIdx.x] * b[threadIdx.x]);
  *twice = weft::block_sum(weft::block_sum(Z(1, threadIdx.x)));
}

TEST(Collectives, NeverFuseAProductIntoTheSumAndTakeComplexValues) {
  // The product rounds to 1, and a fused add would leave -2^-60 of it.
  const auto a = vector_of({1 + 0x1p-30, -1}), b = vector_of({1 - 0x1p-30, 1});
  Vector<> sums(space(), 2);
  weft::Scalar<Z, weft::Cuda> twice(space());
  sum_products<<<1, 2>>>(a.data(), b.data(), sums.data(), twice.data());
  weft::check_cuda(cudaGetLastError());
  EXPECT_THAT(to_host(sums), ElementsAre(0, 0));
  EXPECT_EQ(twice.get(), Z(4, 2));
}

__global__ void count_visits(std::int64_t n, std::int64_t far, int* visits) {
  for (const std::int64_t i : weft::grid_stride(n)) weft::atomic_add(visits + i, 1);
  for (const std::int64_t i : weft::grid_stride(far, far + n)) {
    weft::atomic_add(visits + (i - far), 10);
  }
}

TEST(GridStride, VisitsEachIndexOnceFromAnyGrid) {
  for (const int n : {0, 1, 1000, 10'007}) {
    for (const dim3 shape : {dim3(1), dim3(37), dim3(2, 3, 5)}) {
      Vector<int> visits(space(), n + 1);
      count_visits<<<shape, shape>>>(n, std::int64_t{1} << 40, visits.data());
      weft::check_cuda(cudaGetLastError());
      std::vector<int> expected(n, 11);
      expected.push_back(0);
      EXPECT_EQ(to_host(visits), expected);
    }
  }
}

struct Trap {
  __device__ void operator()(std::int64_t /*i*/) const { __trap(); }
};

/// A fault spoils the process's CUDA context, so this runs in one of its own.
void report_a_fault(const char* debug_sync) {
  setenv("WEFT_DEBUG_SYNC", debug_sync, 1);
  const std::string error = message_of<weft::CudaError>([] {
    weft::for_each(space(), 1, Trap{});
    space().fence();
  });
  std::fputs(error.c_str(), stderr);
  std::_Exit(0);
}

TEST(DebugSyncDeathTest, MakesAFaultNameItsKernel) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(report_a_fault("1"), testing::ExitedWithCode(0), HasSubstr("for_each: "));
  EXPECT_EXIT(report_a_fault("0"), testing::ExitedWithCode(0), HasSubstr("fence: "));
}

TEST(Checks, ReportARealFailureOnce) {
  EXPECT_ERROR(weft::check_cuda(cudaSetDevice(-1)), NoDeviceError, "own_kernels.cu:");
  EXPECT_EQ(cudaGetLastError(), cudaSuccess);
}

}  // namespace
}  // namespace test
