// The caller's index arrays, as weft's operations take them.
#pragma once

#include <cstdint>
#include <type_traits>

#include <weft/dense/copy.hpp>

#include "handles.hpp"

namespace weft::capi {

inline void check_base(int base) {
  if (base != 0 && base != 1) detail::fail<ArgumentError>("base is ", base, ", but must be 0 or 1");
}

/// Returns `use(view)` for a view of the indices in their own type.
template <class Space, class Use>
auto on_indices(const char* name, Space space, weft_indices indices, std::int64_t size,
                const Use& use) {
  if (indices.bits == 32)
    return use(VectorView(space, static_cast<const std::int32_t*>(indices.data), size));
  if (indices.bits != 64)
    detail::fail<ArgumentError>(name, " have ", indices.bits, " bits, but must have 32 or 64");
  return use(VectorView(space, static_cast<const std::int64_t*>(indices.data), size));
}

/// A zero-based copy. One that is too large for an `Index` saturates, and so stays out of range.
template <class Index, class Space>
Vector<Index, Space> zero_based(const char* name, Space space, weft_indices indices,
                                std::int64_t size, int base) {
  auto host = on_indices(name, space, indices, size,
                         [](auto view) { return copy_to<std::int64_t>(Serial{}, view); });
  for (std::int64_t& index : host)
    index = index < base ? -1 : detail::min<std::int64_t>(index - base, detail::highest<Index>);
  return copy_to<Index>(space, host);
}

}  // namespace weft::capi
