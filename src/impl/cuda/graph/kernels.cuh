// Finds the levels or colours of all rows in one synchronisation-free kernel.
#pragma once

#include <cstdint>

#include <weft/impl/cuda/graph/sync_free.cuh>
#include <weft/impl/cuda/runtime/scratch.hpp>
#include <weft/impl/cuda/sparse/kernels.cuh>
#include <weft/impl/generic/graph/kernels.hpp>

namespace weft::detail {

namespace gpu {

template <class Rule>
__global__ void __launch_bounds__(wave_threads)
    label_kernel(std::int64_t n, bool up, Rule rule, PolledValue<std::int32_t>* labels,
                 unsigned* ticket) {
  const std::int64_t i = start_order(ticket) * wave_threads + thread_rank();
  if (i >= n) return;
  const std::int64_t row = up ? n - 1 - i : i;
  labels[row].publish(rule(row, [&](std::int64_t other) { return labels[other].wait(); }));
}

}  // namespace gpu

template <>
struct GraphKernels<Cuda> : GenericGraphKernels<Cuda> {
  static constexpr bool has_teams = true;
  static bool uses_levels(std::int64_t /*rows*/, std::int64_t /*levels*/) { return true; }

  template <class Rule>
  static void label(const char* name, VectorView<std::int32_t, Cuda> labels, Direction direction,
                    const Rule& rule) {
    using namespace gpu;
    const Operation op(name, labels.space());
    const Scratch scratch(op, 0, 1);
    launch(op, label_kernel<Rule>, grid_for(div_up(labels.size(), wave_threads), wave_threads),
           labels.size(), direction == Direction::up, rule,
           make_pending<std::int32_t>(op, labels.data(), labels.size()), scratch.tickets());
  }
};

}  // namespace weft::detail
