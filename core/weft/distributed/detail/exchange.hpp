// The buffers of a halo exchange, and its steps.
#pragma once

#include <cstdint>
#include <memory>
#include <utility>

#include <weft/dense/copy.hpp>
#include <weft/dense/detail/shareable.hpp>
#include <weft/dense/gather.hpp>
#include <weft/dense/vector.hpp>
#include <weft/distributed/detail/ranges.hpp>
#include <weft/distributed/detail/routes.hpp>
#include <weft/view_of.hpp>

namespace weft::detail::distributed {

/// An exchange is packed, posted and finished.
template <class T, class Space>
class Exchange final : public NeighbourMessages {
 public:
  static constexpr const char* op = "HaloExchange";

  /// Collective, within a scope that shares errors. `wanted` has global indices.
  Exchange(Space space, const Ranges& partition, VectorView<const std::int64_t, Serial> wanted)
      : Exchange(space, partition, wanted.size(), plan_routes(op, partition, wanted)) {}

  Exchange(Space space, const Ranges& partition, std::int64_t count, Routes routes)
      : space_(space),
        partition_(partition),
        neighbours_(std::move(routes.neighbours)),
        sent_indices_(copy_to(space, view_of(routes.sent))),
        own_indices_(copy_to(space, view_of(routes.own))),
        arrival_(copy_to(space, view_of(routes.arrival))),
        remote_(count - own_indices_.size()),
        sent_(buffer(sent_indices_.size())),
        received_(buffer(count)),
        ordered_(space, arrival_.size()),
        staged_sent_(staging(sent_.size())),
        staged_received_(staging(remote_)) {}

  [[nodiscard]] const Ranges& partition() const noexcept { return partition_; }
  [[nodiscard]] std::int64_t size() const noexcept { return received_.size(); }
  [[nodiscard]] bool is_staged() const noexcept { return is_staged_; }

  /// Reads this rank's part of x, and waits for what it will send. It doesn't communicate.
  void pack(VectorView<const T, Space> own) {
    check_same_device(op, "x", own.space(), "the plan", space_);
    check_same_size(op, "x", own.size(), "this rank's range", partition_.local_size());
    if (under_way_) fail<ArgumentError>(op, ": start came twice, with no finish between");
    space_ = own.space();
    const auto sent = sent_.view().on(space_);
    gather_unchecked(op, own, sent_indices_, sent);
    gather_unchecked(op, own, own_indices_, arrived(remote_, own_indices_.size()));
    if (is_staged_) copy(sent, staged_sent_);
    if (!is_staged_ && sent_.size() + remote_ > 0) space_.fence();
  }

  /// Collective, as the communicator's calls of these names are.
  void post() { comm().post(*this); }
  void post_at_once() { comm().post_at_once(*this); }

  VectorView<const T, Space> finish() {
    if (!under_way_) fail<ArgumentError>(op, ": finish came with no start before it");
    drain();
    if (is_staged_) copy(staged_received_, arrived(0, remote_));
    if (arrival_.empty()) return arrived(0, size());
    const auto ordered = ordered_.view().on(space_);
    gather_unchecked(op, arrived(0, size()), arrival_, ordered);
    return ordered;
  }

  void send() override {
    requests_->post(neighbours_.tag, sizeof(T), neighbours_.sends,
                    is_staged_ ? staged_sent_.data() : sent_.data(), neighbours_.receives,
                    is_staged_ ? staged_received_.data() : received_.data());
    under_way_ = true;
  }

  void drain() override {
    under_way_ = false;
    requests_->wait();
  }

 private:
  using Indices = Vector<std::int32_t, Space>;

  [[nodiscard]] const Communicator& comm() const { return communicator_of(partition_); }
  VectorView<T, Space> arrived(std::int64_t first, std::int64_t count) {
    return received_.view().slice(first, count).on(space_);
  }
  [[nodiscard]] Vector<T, Space> buffer(std::int64_t count) const {
#if WEFT_HAS_CUDA
    if constexpr (CudaSpace<Space>) {
      if (!is_staged_) return shareable_vector<T>(op, space_, count);
    }
#endif
    return {space_, count};
  }
  [[nodiscard]] Vector<T, Serial> staging(std::int64_t count) const {
#if WEFT_HAS_CUDA
    if constexpr (CudaSpace<Space>) {
      if (is_staged_) return staging_vector<T>(op, space_, count);
    }
#endif
    return {Serial{}, is_staged_ ? count : 0};
  }

  Space space_;  // of the latest x
  Ranges partition_;
  Neighbours neighbours_;
  Indices sent_indices_;
  Indices own_indices_;
  Indices arrival_;
  std::int64_t remote_;
  bool is_staged_ = !HostSpace<Space> && !comm().takes_device_buffers(CudaSpace<Space>);
  bool under_way_ = false;
  Vector<T, Space> sent_;
  Vector<T, Space> received_;
  Vector<T, Space> ordered_;
  Vector<T, Serial> staged_sent_;
  Vector<T, Serial> staged_received_;
  // Last, so that it is destroyed before the buffers.
  std::unique_ptr<Requests> requests_ = neighbours_.requests(sizeof(T));
};

}  // namespace weft::detail::distributed
