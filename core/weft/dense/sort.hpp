// Stable radix sorts, in place and ascending. Keys are floats, doubles, or signed or unsigned
// integers of 32 or 64 bits. The two zeros are equal, and NaNs come last. Each call is queued on
// the keys' space, allocates, and doesn't wait.
#pragma once

#include <cstdint>

#include <weft/dense/detail/operands.hpp>
#include <weft/dense/vector.hpp>
#include <weft/dense/vector_view.hpp>

namespace weft {

namespace detail {

template <class K, class Space>
struct KeyOps {
  /// `values` may be empty.
  static void sort(const char* op, VectorView<K, Space> keys, const Footprint& values);
  /// Where each run of equal keys begins, followed by `keys.size()`. Waits.
  static Vector<std::int64_t, Space> runs(const char* op, VectorView<const K, Space> keys);
};

template <class Keys>
auto key_ops() {
  using K = ValueOf<Keys>;
  static_assert(Real<K> || IndexType<K> || OneOf<K, std::uint32_t, std::uint64_t>,
                "weft: keys are float, double, int32_t, int64_t, uint32_t or uint64_t");
  return KeyOps<K, SpaceOf<Keys>>{};
}

}  // namespace detail

template <VectorLike Keys>
void sort(Keys&& keys) {
  detail::key_ops<Keys>().sort("sort", detail::output(keys), {});
}

/// Moves `values`, of any type, along with their keys. Throws DimensionError if the sizes disagree,
/// and ArgumentError if the two overlap.
template <VectorLike Keys, VectorLike Values>
void sort_by_key(Keys&& keys, Values&& values) {
  const char* op = "sort_by_key";
  const detail::Footprint moved = detail::footprint(detail::output(values));
  detail::check_conform(op, "keys", keys.view(), "values", values.view());
  detail::check_disjoint(op, "keys", detail::footprint(keys.view()), "values", moved);
  detail::key_ops<Keys>().sort(op, detail::output(keys), moved);
}

}  // namespace weft
