// The symbolic phase of ILU(k) and IC(k). Each row depends on those before it, so the host runs it.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <weft/impl/generic/precond/host_pattern.hpp>

namespace weft::detail {

/// The part of A that is read. A triangle stands for a Hermitian matrix.
enum class Stored : std::uint8_t { whole, lower, upper };

/// The reordered A with its fill and its diagonal, in sorted rows. Of a Hermitian matrix, it is the
/// lower triangle.
struct FilledPattern {
  std::vector<std::int32_t> offsets = {0};
  std::vector<std::int32_t> columns = {};
  /// k + 1 for A's entry k, minus that for its conjugate, and 0 for fill.
  std::vector<std::int32_t> origins = {};
};

/// `order[i]` is the row of the canonical A that becomes row i. An entry of A has level 0, and one
/// that the elimination makes of two others has the sum of their levels plus 1.
[[nodiscard]] FilledPattern with_fill(const char* op, const HostPattern& A, Stored stored,
                                      std::span<const std::int32_t> order, std::int64_t max_level);

}  // namespace weft::detail
