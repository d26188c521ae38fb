#pragma once

#include <concepts>
#include <type_traits>

#include <weft/dense/detail/fold_templates.hpp>
#include <weft/dense/detail/folds.hpp>
#include <weft/primitives/index_primitives.hpp>

namespace weft::detail {

template <class T, class Space, class R>
void ScanOps<T, Space, R>::reduce_segments(const char* op, const AnySegments& segments, In x,
                                           Out out) {
  generic_reduce_segments(op, segments, x, R{}, out);
}

template <class T, class Space, class R>
void ScanOps<T, Space, R>::scan(const char* op, bool inclusive, In x, Out out) {
  // Sums of integers are exact in any order, and so may take a single pass.
  if constexpr (std::integral<T> && std::same_as<R, Sum<T>>) {
    using Count = std::make_unsigned_t<T>;
    using Exact = PrefixSum<Space, Count>;
    if (x.stride() == 1 && out.stride() == 1) {
      return (inclusive ? Exact::inclusive : Exact::exclusive)(
          out.space(), out.size(), reinterpret_cast<const Count*>(x.data()),
          reinterpret_cast<Count*>(out.data()));
    }
  }
  generic_scan(op, inclusive, x, R{}, out);
}

}  // namespace weft::detail
