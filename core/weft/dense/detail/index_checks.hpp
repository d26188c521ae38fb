// Indices and offsets as the operands of a public function.
#pragma once

#include <cstdint>

#include <weft/dense/detail/operands.hpp>
#include <weft/dense/vector_view.hpp>
#include <weft/primitives/any_indices.hpp>

namespace weft::detail {

/// `indices` as an operand of work on `space`.
template <VectorLike X, class Space>
AnyIndices any_indices(const char* op, const char* name, const X& indices, Space space) {
  static_assert(IndexType<ValueOf<X>>, "weft: indices and offsets are int32_t or int64_t");
  check_same_device(op, name, indices.space(), "the output", space);
  return footprint(indices.view());
}

/// `below` checks that all indices lie in `[0, bound)`, and `rising` that offsets rise from 0 to
/// `bound`. Both wait, and throw ArgumentError for the first bad element.
template <class Space>
struct IndexChecks {
  static void below(const char* op, Space space, AnyIndices indices, std::int64_t bound);
  static void rising(const char* op, Space space, AnyIndices offsets, std::int64_t bound);
};

}  // namespace weft::detail
