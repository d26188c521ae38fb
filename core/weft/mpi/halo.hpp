#pragma once

#include <cstdint>
#include <memory>

#include <weft/dense/copy.hpp>
#include <weft/distributed/detail/exchange.hpp>
#include <weft/mpi/partition.hpp>
#include <weft/mpi/vector.hpp>

namespace weft {

/// Fetches the same elements of distributed vectors again and again. It is planned once, and then
/// allocates nothing. A device's buffers go straight to an MPI that takes them, and otherwise
/// through host memory, which for `Cuda` is pinned. It is move-only.
template <Element T, ExecutionSpace Space>
class HaloExchange {
 public:
  /// Collective. `wanted` holds 32-bit or 64-bit global indices, on any space and in any
  /// order. They may repeat, and be this rank's own. One that is out of range throws
  /// ArgumentError on all ranks.
  template <VectorLike Indices>
  HaloExchange(Space space, const Partition& partition, const Indices& wanted) {
    static_assert(detail::IndexType<detail::ValueOf<Indices>>,
                  "weft: indices are int32_t or int64_t");
    plan_ = collectively(partition, [&] {
      const auto on_host = copy_to<std::int64_t>(Serial{}, wanted);
      return std::make_unique<Plan>(space, partition, on_host.view());
    });
  }

  /// The count of wanted elements.
  [[nodiscard]] std::int64_t size() const noexcept { return plan_->size(); }
  /// Whether MPI gets pointers into a device's memory.
  [[nodiscard]] bool uses_device_buffers() const noexcept {
    return !HostSpace<Space> && !plan_->is_staged();
  }

  /// Collective. Reads `x`, a `DistributedVector` or this rank's part of one, and sends what the
  /// others want. Before it sends, it waits for x's space, and for the ranks to agree that none has
  /// an error. Work that is queued next overlaps the messages, and may change x. Throws
  /// ArgumentError if an exchange is under way.
  template <detail::mpi::VectorPart X>
  void start(const X& x) {
    detail::assert_same_type<T, detail::ValueOf<X>>();
    const auto& partition = plan_->partition();
    together(&partition, [&] {
      plan_->pack(detail::input(
          detail::mpi::local_of(op, "indices of the plan", partition, "elements of x", x)));
    });
    plan_->post_at_once();
  }

  /// Waits for the messages, and returns the wanted elements in their order, for work on x's space.
  /// They last until the next `start`. Throws ArgumentError unless an exchange is under way.
  VectorView<const T, Space> finish() { return plan_->finish(); }

 private:
  using Plan = detail::mpi::Exchange<T, Space>;
  static constexpr const char* op = Plan::op;

  std::unique_ptr<Plan> plan_;
};

}  // namespace weft
