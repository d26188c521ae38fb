#pragma once

#include <cstdint>

#include <weft/dense/detail/index_checks.hpp>
#include <weft/impl/generic/dense/find.hpp>
#include <weft/primitives/any_indices.hpp>
#include <weft/space/detail/deferred_error.hpp>

namespace weft::detail {

template <class Space>
void IndexChecks<Space>::below(const char* op, Space space, AnyIndices indices,
                               std::int64_t bound) {
  const std::int64_t bad = first_outside(op, space, indices, bound);
  if (bad == indices.size) return;
  fail_input(op, {BadInput::Kind::index, bad, fetch(space, indices, bad), bound});
}

template <class Space>
void IndexChecks<Space>::rising(const char* op, Space space, AnyIndices offsets,
                                std::int64_t bound) {
  const std::int64_t bad = first_not_rising(op, space, offsets, 0, bound);
  if (bad == offsets.size) return;
  fail_input(op, {BadInput::Kind::offset, bad, fetch(space, offsets, bad), bound});
}

}  // namespace weft::detail
