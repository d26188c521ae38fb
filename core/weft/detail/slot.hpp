#pragma once

#include <weft/macros.hpp>

namespace weft::detail {

/// Uninitialised storage for a `T`, which needs no default constructor.
template <class T>
union Slot {
  WEFT_HOST_DEVICE Slot() {}  // NOLINT(modernize-use-equals-default): that would be deleted
  WEFT_HOST_DEVICE Slot(const T& initial) : value(initial) {}
  T value;
};

}  // namespace weft::detail
