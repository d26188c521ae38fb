// The buffers of a halo exchange, and its steps.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include <weft/dense/copy.hpp>
#include <weft/dense/detail/shareable.hpp>
#include <weft/dense/gather.hpp>
#include <weft/dense/vector.hpp>
#include <weft/mpi/detail/routes.hpp>
#include <weft/mpi/partition.hpp>
#include <weft/view_of.hpp>

namespace weft::detail::mpi {

/// An exchange is packed, posted and finished. It is posted at most once between two rounds of the
/// communicator, so a rank that has failed knows whether its neighbours may wait for it.
template <class T, class Space>
class Exchange final : public NeighbourMessages {
 public:
  static constexpr const char* op = "HaloExchange";

  Exchange(Space space, const Partition& partition, int tag, std::int64_t count, Routes routes)
      : space_(space),
        partition_(partition),
        tag_(tag),
        sends_(std::move(routes.sends)),
        receives_(std::move(routes.receives)),
        sent_indices_(copy_to(space, view_of(routes.sent))),
        own_indices_(copy_to(space, view_of(routes.own))),
        arrival_(copy_to(space, view_of(routes.arrival))),
        remote_(count - own_indices_.size()),
        sent_(buffer(sent_indices_.size())),
        received_(buffer(count)),
        ordered_(space, arrival_.size()),
        staged_sent_(staging(sent_.size())),
        staged_received_(staging(remote_)) {}

  [[nodiscard]] const Partition& partition() const noexcept { return partition_; }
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
    if (!is_staged_ && !(sends_.empty() && receives_.empty())) space_.fence();
  }

  /// Collective.
  void post() {
    if (posted_after_ == comm().rounds()) comm().agree(nullptr);
    post_after(comm().rounds());
  }

  VectorView<const T, Space> finish() {
    if (!under_way_) fail<ArgumentError>(op, ": finish came with no start before it");
    drain();
    if (is_staged_) copy(staged_received_, arrived(0, remote_));
    if (arrival_.empty()) return arrived(0, size());
    const auto ordered = ordered_.view().on(space_);
    gather_unchecked(op, arrived(0, size()), arrival_, ordered);
    return ordered;
  }

  void post_after(std::int64_t rounds) override {
    if (std::exchange(posted_after_, rounds) == rounds) return;
    requests_.post(comm(), tag_, sends_, is_staged_ ? staged_sent_.data() : sent_.data(), receives_,
                   is_staged_ ? staged_received_.data() : received_.data());
    under_way_ = true;
  }

  void drain() override {
    under_way_ = false;
    requests_.wait();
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
  Partition partition_;
  int tag_;
  std::vector<Message> sends_;
  std::vector<Message> receives_;
  Indices sent_indices_;
  Indices own_indices_;
  Indices arrival_;
  std::int64_t remote_;
  bool is_staged_ = !HostSpace<Space> && !takes_device_buffers(CudaSpace<Space>);
  bool under_way_ = false;
  std::int64_t posted_after_ = -1;
  Vector<T, Space> sent_;
  Vector<T, Space> received_;
  Vector<T, Space> ordered_;
  Vector<T, Serial> staged_sent_;
  Vector<T, Serial> staged_received_;
  // Last, so that it is destroyed before the buffers.
  PendingRequests requests_{sends_.size() + receives_.size()};
};

}  // namespace weft::detail::mpi
