// The graph kernels of both host spaces.
#pragma once

#include <cstdint>

#include <weft/impl/generic/graph/kernels.hpp>
#include <weft/impl/serial/sparse/kernels.hpp>

namespace weft::detail {

template <HostSpace Space>
struct GraphKernels<Space> : GenericGraphKernels<Space> {
  /// Level order has poor cache locality, so it pays only with several threads and wide levels.
  static constexpr int least_threads = 4;
  static constexpr std::int64_t wide_level = highest<std::int64_t>;

  static bool may_use_levels(Space space) {
    return Backend<Space>::threads(space) >= least_threads;
  }
  static bool uses_levels(std::int64_t rows, std::int64_t levels) { return rows >= 1024 * levels; }
  static bool levels_pay_now(Space space) {
    return Backend<Space>::available_threads(space) >= least_threads;
  }

  template <class Rule>
  static void label(const char* /*op*/, VectorView<std::int32_t, Space> labels, Direction direction,
                    const Rule& rule) {
    const std::int64_t n = labels.size();
    for (std::int64_t i = 0; i < n; ++i) {
      const std::int64_t row = direction == Direction::up ? n - 1 - i : i;
      labels[row] = rule(row, ReadFrom{labels.data()});
    }
  }
};

}  // namespace weft::detail
