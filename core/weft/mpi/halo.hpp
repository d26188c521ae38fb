#pragma once

#include <cstdint>
#include <memory>
#include <utility>

#include <weft/dense/copy.hpp>
#include <weft/dense/gather.hpp>
#include <weft/dense/pinned_managed.hpp>
#include <weft/dense/vector.hpp>
#include <weft/impl/cuda/shareable.hpp>
#include <weft/impl/mpi/routes.hpp>
#include <weft/mpi/partition.hpp>
#include <weft/mpi/vector.hpp>
#include <weft/view_of.hpp>

namespace weft {

/// Fetches the same elements of distributed vectors again and again. It is planned once, and then
/// allocates nothing. A device's buffers go straight to an MPI that takes them, and otherwise
/// through host memory, which for `Cuda` is pinned. It is move-only.
template <Element T, ExecutionSpace Space>
class HaloExchange {
 public:
  /// Collective. `wanted` holds 32-bit or 64-bit global indices, on any space and in any order.
  /// They may repeat, and be this rank's own. One that is out of range throws ArgumentError on all
  /// ranks.
  template <VectorLike Indices>
  HaloExchange(Space space, const Partition& partition, const Indices& wanted) {
    auto routes = detail::mpi::plan_routes(op, partition, sizeof(T), [&] {
      static_assert(detail::IndexType<detail::ValueOf<Indices>>,
                    "weft: indices are int32_t or int64_t");
      return copy_to<std::int64_t>(Serial{}, wanted);
    });
    const int tag = communicator_of(partition).next_tag();
    plan_ = collectively(partition, [&] {
      return std::make_unique<Plan>(space, partition, tag, wanted.size(), std::move(routes));
    });
  }

  /// The count of wanted elements.
  [[nodiscard]] std::int64_t size() const noexcept { return plan_->received.size(); }
  /// Whether MPI gets pointers into a device's memory.
  [[nodiscard]] bool uses_device_buffers() const noexcept {
    return !HostSpace<Space> && !plan_->is_staged;
  }

  /// Collective. Reads `x`, a `DistributedVector` or this rank's part of one, and sends what the
  /// others want. Before it sends, it waits for x's space. Work that is queued next overlaps the
  /// messages, and may change x. Throws ArgumentError if an exchange is under way.
  template <detail::mpi::VectorPart X>
  void start(const X& x) {
    Plan& plan = *plan_;
    const auto own = detail::input(
        detail::mpi::local_of(op, "indices of the plan", plan.partition, "elements of x", x));
    detail::assert_same_type<T, detail::ValueOf<X>>();
    detail::check_same_device(op, "x", own.space(), "the plan", plan.space);
    detail::check_same_size(op, "x", own.size(), "this rank's range", plan.partition.local_size());
    if (plan.under_way)
      detail::fail<ArgumentError>(op, ": start came twice, with no finish between");

    plan.space = own.space();
    const auto sent = plan.sent.view().on(plan.space);
    detail::gather_trusted(op, own, plan.sent_indices, sent);
    if (plan.is_staged) copy(sent, plan.staged_sent);
    if (!plan.is_staged && plan.communicates()) plan.space.fence();
    plan.traffic.post(communicator_of(plan.partition), plan.tag, plan.sends,
                      plan.is_staged ? plan.staged_sent.data() : sent.data(), plan.receives,
                      plan.is_staged ? plan.staged_received.data() : plan.received.data());
    plan.under_way = true;
    detail::gather_trusted(op, own, plan.own_indices,
                           plan.arrived(plan.remote, plan.own_indices.size()));
  }

  /// Waits for the messages, and returns the wanted elements in their order, for work on x's space.
  /// They last until the next `start`. Throws ArgumentError unless an exchange is under way.
  VectorView<const T, Space> finish() {
    Plan& plan = *plan_;
    if (!std::exchange(plan.under_way, false))
      detail::fail<ArgumentError>(op, ": finish came with no start before it");
    plan.traffic.wait();
    if (plan.is_staged) copy(plan.staged_received, plan.arrived(0, plan.remote));
    if (plan.arrival.empty()) return plan.arrived(0, size());
    const auto ordered = plan.ordered.view().on(plan.space);
    detail::gather_trusted(op, plan.arrived(0, size()), plan.arrival, ordered);
    return ordered;
  }

 private:
  static constexpr const char* op = "HaloExchange";

  struct Plan {
    using Indices = Vector<std::int32_t, Space>;

    Plan(Space first_space, const Partition& range, int own_tag, std::int64_t count,
         detail::mpi::Routes routes)
        : space(first_space),
          partition(range),
          tag(own_tag),
          sends(std::move(routes.sends)),
          receives(std::move(routes.receives)),
          sent_indices(copy_to(space, view_of(routes.sent))),
          own_indices(copy_to(space, view_of(routes.own))),
          arrival(copy_to(space, view_of(routes.arrival))),
          remote(count - own_indices.size()),
          sent(buffer(sent_indices.size())),
          received(buffer(count)),
          ordered(space, arrival.size()),
          staged_sent(staging(sent.size())),
          staged_received(staging(remote)) {}

    [[nodiscard]] bool communicates() const { return !sends.empty() || !receives.empty(); }
    VectorView<T, Space> arrived(std::int64_t first, std::int64_t count) {
      return received.view().slice(first, count).on(space);
    }
    [[nodiscard]] Vector<T, Space> buffer(std::int64_t count) const {
#if WEFT_HAS_CUDA
      if constexpr (detail::CudaSpace<Space>) {
        if (!is_staged) return detail::shareable_vector<T>(op, space, count);
      }
#endif
      return {space, count};
    }
    [[nodiscard]] Vector<T, Serial> staging(std::int64_t count) const {
#if WEFT_HAS_CUDA
      if constexpr (detail::CudaSpace<Space>) {
        if (is_staged) return detail::staging_vector<T>(op, space, count);
      }
#endif
      return {Serial{}, is_staged ? count : 0};
    }

    Space space;  // of the latest x
    Partition partition;
    int tag;
    std::vector<detail::mpi::Message> sends;
    std::vector<detail::mpi::Message> receives;
    Indices sent_indices;
    Indices own_indices;
    Indices arrival;
    std::int64_t remote;
    bool is_staged =
        !HostSpace<Space> && !detail::mpi::takes_device_buffers(detail::CudaSpace<Space>);
    bool under_way = false;
    Vector<T, Space> sent;
    Vector<T, Space> received;
    Vector<T, Space> ordered;
    Vector<T, Serial> staged_sent;
    Vector<T, Serial> staged_received;
    detail::mpi::Traffic traffic{sends.size() + receives.size()};  // last, and so ended first
  };

  std::unique_ptr<Plan> plan_;
};

}  // namespace weft
