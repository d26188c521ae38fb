#include "support/support.hpp"

namespace test {
namespace {

__global__ void __launch_bounds__(96) narrow_kernel(int* out) { *out = 1; }
__global__ void plain_kernel(int* out) { *out = 1; }

TEST(Occupancy, IsCudasAnswerTimesTheMultiprocessors) {
  const int multiprocessors = weft::properties(weft::Device::current()).multiprocessors;
  for (int round = 0; round < 2; ++round) {
    for (const auto& [threads, shared] :
         {std::pair{128, 0}, std::pair{1024, 0}, std::pair{128, 40000}}) {
      int each = 0;
      weft::check_cuda(
          cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, plain_kernel, threads, shared));
      EXPECT_EQ(weft::max_active_blocks(plain_kernel, threads, shared), each * multiprocessors);
    }
  }
  EXPECT_ERROR(weft::max_active_blocks(plain_kernel, 128, 1 << 20), ArgumentError, "no block");
  EXPECT_ERROR(weft::max_active_blocks(plain_kernel, 0), ArgumentError, "0 threads");
}

TEST(Occupancy, AKernelThatCannotHoldTheUsualBlockGetsASmallerOne) {
  EXPECT_EQ(weft::block_size_for(plain_kernel), 256);
  EXPECT_EQ(weft::block_size_for(narrow_kernel), 64);
}

}  // namespace
}  // namespace test
