// Radix sort and prefix sum through CUB's device algorithms, which are slow to compile and so are
// kept to this one file. On integers their results are exact, and so equal the host's.
#include <weft/primitives/index_primitives.hpp>

#include <cstddef>
#include <cstdint>

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>

#include <weft/impl/cuda/runtime/operation.hpp>
#include <weft/impl/cuda/runtime/scratch.hpp>
#include <weft/space/check.hpp>
#include <weft/space/cuda.hpp>
#include <weft/space/detail/buffer.hpp>

namespace weft::detail {
namespace {

/// `call(storage, bytes)` is a CUB algorithm, which is called once to size its storage.
template <class Call>
void run_cub(const gpu::Operation& op, Call call) {
  std::size_t bytes = 0;
  check_cuda(call(nullptr, bytes), op.name());
  const gpu::Scratch scratch(op, bytes + 1, 0);
  op.queued(call(scratch.data(), bytes));
}

template <class T>
void copy_back(Cuda space, std::int64_t n, const T* sorted, T* destination) {
  if (sorted != destination)
    Memory<Cuda>::copy(space, sorted, destination, static_cast<std::size_t>(n) * sizeof(T));
}

}  // namespace

template <class Space, std::unsigned_integral Key, std::unsigned_integral Payload>
void RadixSort<Space, Key, Payload>::sort(Space space, std::int64_t n, Key* keys, Payload* payloads,
                                          int bits) {
  if (n < 2 || bits == 0) return;
  const gpu::Operation op("sort", space);
  const Buffer<Key, Space> spare_keys("sort", space, n);
  const Buffer<Payload, Space> spare_payloads("sort", space, payloads != nullptr ? n : 0);
  cub::DoubleBuffer<Key> key_buffers(keys, spare_keys.data());
  cub::DoubleBuffer<Payload> payload_buffers(payloads, spare_payloads.data());
  run_cub(op, [&](void* storage, std::size_t& bytes) {
    if (payloads == nullptr) {
      return cub::DeviceRadixSort::SortKeys(storage, bytes, key_buffers, n, 0, bits, op.stream());
    }
    return cub::DeviceRadixSort::SortPairs(storage, bytes, key_buffers, payload_buffers, n, 0, bits,
                                           op.stream());
  });
  copy_back(space, n, key_buffers.Current(), keys);
  copy_back(space, n, payload_buffers.Current(), payloads);
}

template <class Space, std::unsigned_integral Key, std::unsigned_integral Payload>
void RadixSort<Space, Key, Payload>::sort_into(Space space, std::int64_t n, const Key* keys,
                                               const Payload* payloads, Key* sorted_keys,
                                               Payload* sorted_payloads, int bits) {
  if (n == 0) return;
  const gpu::Operation op("sort", space);
  std::size_t bytes = 0;
  const auto call = [&](void* storage) {
    return cub::DeviceRadixSort::SortPairs(storage, bytes, keys, sorted_keys, payloads,
                                           sorted_payloads, n, 0, bits, op.stream());
  };
  check_cuda(call(nullptr), op.name());
  // CUB's temporary storage holds a copy of the arrays here. That is too much to keep in the
  // stream's scratch memory.
  const Buffer<std::byte, Space> storage("sort", space, static_cast<std::int64_t>(bytes) + 1);
  op.queued(call(storage.data()));
}

template <class Space, std::unsigned_integral Count>
void PrefixSum<Space, Count>::inclusive(Space space, std::int64_t n, const Count* in, Count* out) {
  if (n == 0) return;
  const gpu::Operation op("inclusive_scan", space);
  run_cub(op, [&](void* storage, std::size_t& bytes) {
    return cub::DeviceScan::InclusiveSum(storage, bytes, in, out, n, op.stream());
  });
}

template <class Space, std::unsigned_integral Count>
void PrefixSum<Space, Count>::exclusive(Space space, std::int64_t n, const Count* in, Count* out) {
  if (n == 0) return;
  const gpu::Operation op("exclusive_scan", space);
  run_cub(op, [&](void* storage, std::size_t& bytes) {
    return cub::DeviceScan::ExclusiveSum(storage, bytes, in, out, n, op.stream());
  });
}

template struct RadixSort<Cuda, std::uint32_t, std::uint32_t>;
template struct RadixSort<Cuda, std::uint32_t, std::uint64_t>;
template struct RadixSort<Cuda, std::uint64_t, std::uint32_t>;
template struct RadixSort<Cuda, std::uint64_t, std::uint64_t>;
template struct PrefixSum<Cuda, std::uint32_t>;
template struct PrefixSum<Cuda, std::uint64_t>;

}  // namespace weft::detail
