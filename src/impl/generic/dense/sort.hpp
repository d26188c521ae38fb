// Sorting and grouping by keys, over `RadixSort`.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>

#include <weft/dense/gather.hpp>
#include <weft/dense/reduce_groups.hpp>
#include <weft/dense/sort.hpp>
#include <weft/impl/generic/dense/runs.hpp>
#include <weft/impl/generic/lambda.hpp>
#include <weft/primitives/backend.hpp>
#include <weft/primitives/index_primitives.hpp>

namespace weft::detail {

template <class K>
using Radix = std::conditional_t<sizeof(K) == 4, std::uint32_t, std::uint64_t>;

/// An unsigned integer that sorts as `key` does. For an integer, it is its own inverse.
template <class K>
WEFT_HOST_DEVICE Radix<K> radix_of(K key) {
  constexpr Radix<K> sign = Radix<K>{1} << (8 * sizeof(K) - 1);
  if constexpr (std::integral<K>) {
    return static_cast<Radix<K>>(key) ^ (std::is_signed_v<K> ? sign : 0);
  } else {
    if (is_nan(key)) return ~Radix<K>{0};
    Radix<K> bits = 0;
    memcpy(&bits, &key, sizeof(K));
    return key < 0 ? ~bits : bits | sign;
  }
}

template <class K, class Space>
void KeyOps<K, Space>::sort(const char* op, VectorView<K, Space> keys, const Footprint& values) {
  constexpr int bits = 8 * sizeof(K);
  const Space space = keys.space();
  const std::int64_t n = keys.size();
  if (n < 2) return;
  Vector<Radix<K>, Space> storage(space, n, uninitialized);
  const VectorView<Radix<K>, Space> radices = storage;
  assign(op, radices, WEFT_LAMBDA(std::int64_t i) { return radix_of(keys[i]); });

  // A float's radix loses the sign of a zero and the payload of a NaN. So float keys are permuted
  // like the values, and not rebuilt from their radices.
  if (Real<K> || values.size > 0) {
    const Buffer<std::byte, Space> spare(
        op, space, n * max<std::int64_t>(values.element_bytes, Real<K> ? sizeof(K) : 0));
    const auto permute = [&](const auto& order) {
      for (const Footprint& array : {values, Real<K> ? footprint(keys) : Footprint{}}) {
        if (array.size == 0) continue;
        const Footprint packed{spare.data(), n, array.element_bytes, array.element_bytes};
        GatherOps<Space>::move(op, space, Indexed::source, footprint(order.view()), array, packed);
        RegionOps<Space>::copy(space, region(packed), region(array));
      }
    };
    n <= std::numeric_limits<std::int32_t>::max()
        ? permute(sorting_order<std::int32_t>(op, radices, bits))
        : permute(sorting_order<std::int64_t>(op, radices, bits));
  } else {
    RadixSort<Space, Radix<K>, std::uint32_t>::sort(space, n, radices.data(), nullptr, bits);
  }
  if (!Real<K>) {
    assign(
        op, keys, WEFT_LAMBDA(std::int64_t i) {
          return static_cast<K>(radix_of(static_cast<K>(radices[i])));
        });
  }
}

template <class K, class Space>
Vector<std::int64_t, Space> KeyOps<K, Space>::runs(const char* op,
                                                   VectorView<const K, Space> keys) {
  return find_runs<std::int64_t>(
      op, keys.space(), keys.size(),
      WEFT_LAMBDA(std::int64_t i) { return radix_of(keys[i]) != radix_of(keys[i - 1]); });
}

template <class Space>
Binned<Space> BinOps<Space>::sort(const char* op, Space space, AnyIndices bins,
                                  std::int64_t count) {
  const std::int64_t n = bins.size;
  Vector<std::uint64_t, Space> storage(space, n, uninitialized);
  const VectorView<std::uint64_t, Space> keys = storage;
  assign(
      op, keys, WEFT_LAMBDA(std::int64_t i) {
        return min(static_cast<std::uint64_t>(bins[i]), static_cast<std::uint64_t>(count));
      });
  const auto bits = static_cast<int>(std::bit_width(static_cast<std::uint64_t>(count)));
  Binned<Space> binned{sorting_order<std::int64_t>(op, keys, bits),
                       {space, count + 1, uninitialized}};
  assign(
      op, binned.offsets.view(), WEFT_LAMBDA(std::int64_t bin) {
        return partition_point(
            n, [&](std::int64_t i) { return keys[i] >= static_cast<std::uint64_t>(bin); });
      });
  return binned;
}

}  // namespace weft::detail
