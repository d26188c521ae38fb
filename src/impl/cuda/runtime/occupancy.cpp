#include <weft/impl/cuda/runtime/occupancy.hpp>

#include <bit>
#include <cstdint>
#include <map>
#include <mutex>
#include <tuple>

#include <weft/detail/message.hpp>
#include <weft/error.hpp>
#include <weft/impl/cuda/runtime/operation.hpp>
#include <weft/space/check.hpp>
#include <weft/space/device.hpp>

namespace weft::detail::gpu {
namespace {

/// Keeps one answer for each kernel, device, block size and amount of shared memory.
class Cache {
 public:
  template <class Query>
  int get(Kernel kernel, Device device, int block_size, std::size_t shared_bytes, Query query) {
    const Key key{reinterpret_cast<std::uintptr_t>(kernel.address), device.ordinal(), block_size,
                  shared_bytes};
    {
      const std::lock_guard lock(mutex_);
      if (const auto found = answers_.find(key); found != answers_.end()) return found->second;
    }
    // A first query loads the kernel, which can be slow, so it runs unlocked.
    const int answer = query();
    const std::lock_guard lock(mutex_);
    return answers_[key] = answer;
  }

 private:
  using Key = std::tuple<std::uintptr_t, int, int, std::size_t>;
  std::mutex mutex_;
  std::map<Key, int> answers_;
};

void check_block_size(const char* op, int block_size) {
  if (block_size < 1) fail<ArgumentError>(op, ": a block of ", block_size, " threads");
}

}  // namespace

int max_active_blocks(Device device, Kernel kernel, int block_size,
                      std::size_t dynamic_shared_bytes) {
  static auto& cache = never_destroyed<Cache>();
  return cache.get(kernel, device, block_size, dynamic_shared_bytes, [&] {
    const char* op = "max_active_blocks";
    check_block_size(op, block_size);
    int blocks = 0;
    check_cuda(kernel.occupancy(&blocks, kernel.address, block_size, dynamic_shared_bytes), op);
    if (blocks == 0) {
      fail<ArgumentError>(op, ": no block of ", block_size, " threads with ", dynamic_shared_bytes,
                          " bytes of dynamic shared memory fits on ", properties(device).name);
    }
    return blocks * properties(device).multiprocessors;
  });
}

int block_size_for(Device device, Kernel kernel, int preferred) {
  static auto& cache = never_destroyed<Cache>();
  return cache.get(kernel, device, preferred, 0, [&] {
    check_block_size("block_size_for", preferred);
    cudaFuncAttributes attributes{};
    check_cuda(kernel.attributes(&attributes, kernel.address), "block_size_for");
    const int most = attributes.maxThreadsPerBlock;
    return preferred <= most ? preferred
                             : static_cast<int>(std::bit_floor(static_cast<unsigned>(most)));
  });
}

bool supports_dependent_launch(Device device, Kernel kernel) {
  static auto& cache = never_destroyed<Cache>();
  return cache.get(kernel, device, 0, 0, [&] {
    cudaFuncAttributes attributes{};
    check_cuda(kernel.attributes(&attributes, kernel.address), "cudaFuncGetAttributes");
    return attributes.ptxVersion;
  }) >= 90;
}

}  // namespace weft::detail::gpu
