#pragma once

#include <cstdint>
#include <type_traits>
#include <utility>

#include <weft/dense/copy.hpp>
#include <weft/dense/elementwise.hpp>
#include <weft/dense/reductions.hpp>
#include <weft/dense/vector.hpp>
#include <weft/distributed/detail/parts.hpp>
#include <weft/distributed/detail/sums.hpp>
#include <weft/mpi/partition.hpp>

namespace weft {

namespace detail::mpi {

inline void check_part(const char* op, const Partition& partition, std::int64_t size) {
  collectively(partition, [&] {
    check_same_size(op, "the local vector", size, "this rank's range", partition.local_size());
  });
}

}  // namespace detail::mpi

/// Owns this rank's range of a vector. Any operation on vectors takes `local()`, and then sees that
/// range alone. It is move-only.
template <Value T, ExecutionSpace Space>
class DistributedVector {
 public:
  using value_type = T;
  using space_type = Space;
  using partition_type = Partition;

  /// Collective. Zeros.
  DistributedVector(Space space, const Partition& partition)
      : partition_(partition), local_(collectively(partition, [&] {
          return Vector<T, Space>(space, partition.local_size());
        })) {}

  /// Collective. Takes this rank's elements over. If their count is wrong on any rank, all throw
  /// DimensionError, and keep them.
  DistributedVector(const Partition& partition, Vector<T, Space>&& local)
      : partition_(partition), local_(local.space()) {
    detail::mpi::check_part("DistributedVector", partition, local.size());
    local_ = std::move(local);
  }

  [[nodiscard]] Space space() const noexcept { return local_.space(); }
  [[nodiscard]] const Partition& partition() const noexcept { return partition_; }
  /// Over all the ranks.
  [[nodiscard]] std::int64_t size() const noexcept { return partition_.size(); }

  /// Its element `i` is the global `partition().first() + i`.
  [[nodiscard]] VectorView<T, Space> local() & noexcept { return local_.view(); }
  [[nodiscard]] VectorView<const T, Space> local() const& noexcept { return local_.view(); }
  void local() const&& = delete;

 private:
  Partition partition_;
  Vector<T, Space> local_;
};

/// The caller's memory as this rank's range of a vector. It serves wherever a `DistributedVector`
/// does, and is read-only for a const `T`.
template <class T, ExecutionSpace Space>
class DistributedVectorView {
 public:
  using element_type = T;
  using value_type = std::remove_const_t<T>;
  using space_type = Space;
  using partition_type = Partition;

  /// Collective. Throws DimensionError on all ranks if the size is wrong on any.
  DistributedVectorView(const Partition& partition, VectorView<T, Space> local)
      : partition_(partition), local_(local) {
    detail::mpi::check_part("DistributedVectorView", partition, local.size());
  }

  [[nodiscard]] Space space() const noexcept { return local_.space(); }
  [[nodiscard]] const Partition& partition() const noexcept { return partition_; }
  [[nodiscard]] std::int64_t size() const noexcept { return partition_.size(); }
  [[nodiscard]] VectorView<T, Space> local() const noexcept { return local_; }

 private:
  Partition partition_;
  VectorView<T, Space> local_;
};

/// A `DistributedVector` or a `DistributedVectorView`.
template <class X>
concept DistributedVectorLike = detail::Distributed<X> && requires(X& x) { x.local(); };

namespace detail::mpi {

template <class X, class Y>
void check_alike(const char* op, const X& x, const Y& y) {
  check_same_partition(op, "elements of x", x.partition(), "elements of y", y.partition());
}

template <class Own, class Join>
auto over_ranks(const Partition& partition, const Own& own, const Join& join) {
  return join_over_ranks(communicator_of(partition), own, join);
}

template <class X>
concept VectorPart = VectorLike<X> || DistributedVectorLike<X>;

template <class X>
using SumOpsFor = SumOps<ValueOf<X>, SpaceOf<X>>;

}  // namespace detail::mpi

// These are the operations on `local()`, and don't communicate. Operands that are spread
// differently throw DimensionError.

template <DistributedVectorLike X>
void fill(X&& x, const detail::ValueOf<X>& value) {
  fill(x.local(), value);
}
template <DistributedVectorLike X>
void set_zero(X&& x) {
  set_zero(x.local());
}
template <class Alpha, DistributedVectorLike X>
void scale(const Alpha& alpha, X&& x) {
  scale(alpha, x.local());
}
template <class Alpha, DistributedVectorLike X, DistributedVectorLike Y>
void axpy(const Alpha& alpha, const X& x, Y&& y) {
  detail::mpi::check_alike("axpy", x, y);
  axpy(alpha, x.local(), y.local());
}
template <class Alpha, DistributedVectorLike X, class Beta, DistributedVectorLike Y>
void axpby(const Alpha& alpha, const X& x, const Beta& beta, Y&& y) {
  detail::mpi::check_alike("axpby", x, y);
  axpby(alpha, x.local(), beta, y.local());
}
template <DistributedVectorLike X, DistributedVectorLike Y>
void copy(const X& x, Y&& y) {
  detail::mpi::check_alike("copy", x, y);
  copy(x.local(), y.local());
}

/// Collective. A new copy of `x` on `space`.
template <ExecutionSpace Space, DistributedVectorLike X>
[[nodiscard]] DistributedVector<detail::ValueOf<X>, Space> copy_to(Space space, const X& x) {
  return {x.partition(), collectively(x.partition(), [&] { return copy_to(space, x.local()); })};
}

// These are collective, take one all-reduce, wait, and have the bits of the undistributed calls. An
// error on one rank is thrown on all.

template <DistributedVectorLike X, DistributedVectorLike Y>
[[nodiscard]] detail::ValueOf<X> dot(const X& x, const Y& y) {
  detail::assert_same_type<detail::ValueOf<X>, detail::ValueOf<Y>>();
  return detail::mpi::up_to_a_round(communicator_of(x.partition()), [&] {
    detail::mpi::check_alike("dot", x, y);
    detail::check_conform("dot", "x", x.local(), "y", y.local());
    return detail::mpi::dot<detail::ValueOf<X>, detail::SpaceOf<X>>(&x.partition(), x.local(),
                                                                    y.local().on(x.space()));
  });
}
template <DistributedVectorLike X>
[[nodiscard]] detail::ValueOf<X> sum(const X& x) {
  return detail::mpi::up_to_a_round(communicator_of(x.partition()), [&] {
    return detail::mpi::SumOpsFor<X>::sum(x.partition(), x.local());
  });
}
template <DistributedVectorLike X>
[[nodiscard]] detail::ValueOf<X> min(const X& x) {
  return detail::mpi::over_ranks(
      x.partition(), [&] { return min(x.local()); }, Min<detail::ValueOf<X>>{});
}
template <DistributedVectorLike X>
[[nodiscard]] detail::ValueOf<X> max(const X& x) {
  return detail::mpi::over_ranks(
      x.partition(), [&] { return max(x.local()); }, Max<detail::ValueOf<X>>{});
}
template <DistributedVectorLike X>
[[nodiscard]] RealOf<detail::ValueOf<X>> norm1(const X& x) {
  return detail::mpi::up_to_a_round(communicator_of(x.partition()), [&] {
    return detail::mpi::SumOpsFor<X>::norm1(x.partition(), x.local());
  });
}
/// It takes a second all-reduce if the sum of squares is tiny or overflows.
template <DistributedVectorLike X>
[[nodiscard]] RealOf<detail::ValueOf<X>> norm2(const X& x) {
  return detail::mpi::up_to_a_round(communicator_of(x.partition()), [&] {
    return detail::mpi::norm2<detail::ValueOf<X>, detail::SpaceOf<X>>(&x.partition(), x.local());
  });
}
template <DistributedVectorLike X>
[[nodiscard]] RealOf<detail::ValueOf<X>> norm_inf(const X& x) {
  return detail::mpi::over_ranks(
      x.partition(), [&] { return norm_inf(x.local()); }, Max<RealOf<detail::ValueOf<X>>>{});
}

}  // namespace weft
