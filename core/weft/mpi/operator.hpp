#pragma once

#include <concepts>
#include <utility>

#include <weft/mpi/partition.hpp>

namespace weft {

/// A callable `f(x, y)` as a square matrix whose rows are spread by a partition. It makes `lobpcg`
/// and the Krylov methods other than `lsmr` collective, as a `DistributedMatrix` does. `f` gets
/// this rank's parts, and fetches whatever else it needs, as by a `HaloExchange`. It keeps a copy
/// of `f`.
template <std::move_constructible F>
class DistributedOperator {
 public:
  using partition_type = Partition;

  DistributedOperator(const Partition& partition, F f) : partition_(partition), f_(std::move(f)) {}

  [[nodiscard]] const Partition& partition() const noexcept { return partition_; }

  template <class In, class Out>
    requires std::invocable<F&, In&, Out&>
  void operator()(In&& x, Out&& y) const {
    f_(x, y);
  }

 private:
  Partition partition_;
  mutable F f_;  // as in a `std::function`
};

}  // namespace weft
