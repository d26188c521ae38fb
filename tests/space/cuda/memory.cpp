// A device's limits, its pool, and pinned and managed memory.

#include "support/streams.hpp"

namespace test {
namespace {

int attribute(cudaDeviceAttr which) {
  int value = 0;
  weft::check_cuda(cudaDeviceGetAttribute(&value, which, weft::Device::current().ordinal()));
  return value;
}

cudaMemoryType kind_of(const void* data) {
  cudaPointerAttributes attributes{};
  weft::check_cuda(cudaPointerGetAttributes(&attributes, data));
  return attributes.type;
}

int range_attribute(const Vector<>& x, cudaMemRangeAttribute which) {
  int value = 0;
  x.space().fence();
  weft::check_cuda(
      cudaMemRangeGetAttribute(&value, sizeof(value), which, x.data(), x.size() * sizeof(double)));
  return value;
}

TEST(Device, PropertiesAreCudasAttributes) {
  const weft::DeviceProperties& has = weft::properties(weft::Device::current());
  EXPECT_FALSE(has.name.empty());
  EXPECT_EQ(has.compute_major, attribute(cudaDevAttrComputeCapabilityMajor));
  EXPECT_EQ(has.compute_minor, attribute(cudaDevAttrComputeCapabilityMinor));
  EXPECT_EQ(has.multiprocessors, attribute(cudaDevAttrMultiProcessorCount));
  EXPECT_EQ(has.max_threads_per_block, attribute(cudaDevAttrMaxThreadsPerBlock));
  EXPECT_EQ(has.max_threads_per_multiprocessor, attribute(cudaDevAttrMaxThreadsPerMultiProcessor));
  EXPECT_EQ(has.shared_bytes_per_block, attribute(cudaDevAttrMaxSharedMemoryPerBlock));
  EXPECT_EQ(has.shared_bytes_per_block_opt_in, attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin));
  EXPECT_EQ(has.shared_bytes_per_multiprocessor,
            attribute(cudaDevAttrMaxSharedMemoryPerMultiprocessor));
  EXPECT_EQ(has.l2_bytes, attribute(cudaDevAttrL2CacheSize));
}

TEST(Device, ThePoolKeepsFreedMemoryUntilItIsTrimmed) {
  constexpr std::int64_t bytes = std::int64_t{256} << 20;
  const weft::Device device = weft::Device::current();
  space().fence();
  weft::trim_pool(device);
  const weft::MemoryUse before = weft::memory_use(device);
  EXPECT_GT(before.free_bytes, 0);
  EXPECT_LT(before.free_bytes, before.total_bytes);
  {
    const Vector<char> x(space(), bytes);
    space().fence();
    if (!pooling()) GTEST_SKIP() << "there is no pool";
    EXPECT_GE(pool_used(), bytes);
  }
  space().fence();
  const weft::MemoryUse freed = weft::memory_use(device);
  EXPECT_LE(freed.pool_used_bytes, before.pool_used_bytes);
  EXPECT_GE(freed.pool_reserved_bytes, bytes);

  weft::trim_pool(device, freed.pool_reserved_bytes);
  EXPECT_EQ(weft::memory_use(device).pool_reserved_bytes, freed.pool_reserved_bytes);
  weft::trim_pool(device);
  EXPECT_LT(weft::memory_use(device).pool_reserved_bytes, freed.pool_reserved_bytes);
  EXPECT_ERROR(weft::trim_pool(device, -1), ArgumentError, "keep_bytes is -1");
}

TEST(PinnedVector, IsAHostVectorThatKernelsCanReach) {
  auto x = weft::pinned_vector<double>(weft::Serial{}, 1000);
  EXPECT_EQ(kind_of(x.data()), cudaMemoryTypeHost);
  EXPECT_THAT(to_host(x), Each(0));
  x[999] = 4;
  EXPECT_EQ(weft::sum(weft::copy_to(space(), x)), 4);

  weft::scale(2, weft::VectorView(space(), x.data(), x.size()));
  space().fence();
  EXPECT_EQ(x[999], 8);
}

TEST(ManagedVector, IsADeviceVectorThatTheHostCanReach) {
  auto x = weft::managed_vector<double>(space(), 512);
  EXPECT_EQ(kind_of(x.data()), cudaMemoryTypeManaged);
  space().fence();
  const weft::VectorView on_host(weft::Serial{}, x.data(), x.size());
  EXPECT_THAT(to_host(on_host), Each(0));
  on_host[511] = 4;
  weft::scale(2, x);
  space().fence();
  EXPECT_EQ(on_host[511], 8);
}

TEST(ManagedVector, TakesPrefetchesAndAdvice) {
  if (attribute(cudaDevAttrConcurrentManagedAccess) == 0) GTEST_SKIP() << "hints are ignored here";
  auto x = weft::managed_vector<double>(space(), 512);
  weft::fill(x, 1);
  weft::prefetch_to_host(x);
  EXPECT_EQ(range_attribute(x, cudaMemRangeAttributeLastPrefetchLocation), cudaCpuDeviceId);
  weft::prefetch(x.view().slice(1, 256, 2));
  EXPECT_EQ(range_attribute(x, cudaMemRangeAttributeLastPrefetchLocation),
            space().device().ordinal());
  weft::advise_read_mostly(x);
  EXPECT_EQ(range_attribute(x, cudaMemRangeAttributeReadMostly), 1);
  weft::advise_read_mostly(x, false);
  EXPECT_EQ(range_attribute(x, cudaMemRangeAttributeReadMostly), 0);
  EXPECT_EQ(weft::sum(x), 512);
}

TEST(ManagedVector, AndPinnedOnesMayBeEmptyAndRefuseBadArguments) {
  const auto none = weft::managed_vector<double>(space(), 0);
  weft::prefetch(none);
  EXPECT_TRUE(none.empty());
  EXPECT_TRUE(weft::pinned_vector<double>(weft::Serial{}, 0).empty());
  EXPECT_ERROR(weft::managed_vector<double>(space(), -1), DimensionError, "the size is -1");
  EXPECT_ERROR(weft::pinned_vector<double>(weft::Serial{}, std::int64_t{1} << 61), LimitError,
               "pinned_vector");
  EXPECT_ERROR(weft::prefetch(vector_of({1})), ArgumentError, "isn't in managed memory");
  EXPECT_ERROR(weft::advise_read_mostly(vector_of({1})), ArgumentError, "isn't in managed memory");
}

}  // namespace
}  // namespace test
