// Searches data that may be on a device, so that an error can name the first bad element.
#pragma once

#include <cstdint>

#include <weft/dense/scalar.hpp>
#include <weft/impl/generic/lambda.hpp>
#include <weft/primitives/any_indices.hpp>
#include <weft/primitives/backend.hpp>
#include <weft/space/detail/await.hpp>
#include <weft/space/launch_size.hpp>

namespace weft::detail {

template <class Test>
struct IndexIf {
  Test test;
  WEFT_HOST_DEVICE std::int64_t operator()(std::int64_t i) const {
    return test(i) ? i : highest<std::int64_t>;
  }
};

/// The first `i` below `n` that passes `test`, or `n`. Waits.
template <class Space, class Test>
std::int64_t find_first(const char* name, Space space, std::int64_t n, Test test) {
  const auto first = await<std::int64_t>(space, [&](std::int64_t* result) {
    Backend<Space>::reduce(name, space, n, Min<std::int64_t>{}, IndexIf<Test>{test},
                           StoreTo<std::int64_t>{result});
  });
  return min(first, n);
}

/// The first of `indices` that is negative or reaches `bound`, or their count. Waits.
template <class Space>
std::int64_t first_outside(const char* name, Space space, AnyIndices indices, std::int64_t bound) {
  return find_first(
      name, space, indices.size,
      WEFT_LAMBDA(std::int64_t i) { return indices[i] < 0 || indices[i] >= bound; });
}

/// The first index at which `offsets` fail to rise from `first` to `last` by multiples of `step`,
/// or their count if there is none. Waits.
template <class Space>
std::int64_t first_not_rising(const char* name, Space space, AnyIndices offsets, std::int64_t first,
                              std::int64_t last, std::int64_t step = 1) {
  return find_first(
      name, space, offsets.size, WEFT_LAMBDA(std::int64_t i) {
        return is_bad_offset(offsets, i, first, last) || (step > 1 && offsets[i] % step != 0);
      });
}

/// x[i], on the host. Waits.
template <class T, class Space>
std::remove_const_t<T> fetch(VectorView<T, Space> x, std::int64_t i) {
  return ScalarView<T, Space>(x.space(), x.data() + i * x.stride()).get();
}

template <class Space>
std::int64_t fetch(Space space, AnyIndices indices, std::int64_t i) {
  const void* at = static_cast<const char*>(indices.data) + i * indices.stride_bytes;
  if (indices.element_bytes == 4)
    return ScalarView(space, static_cast<const std::int32_t*>(at)).get();
  return ScalarView(space, static_cast<const std::int64_t*>(at)).get();
}

}  // namespace weft::detail
