// How calls that need no MPI take the operands of weft/mpi.hpp.
#pragma once

#include <functional>
#include <type_traits>

#include <weft/distributed/detail/ranges.hpp>

namespace weft {

/// A `DistributedMatrix`.
template <class A>
concept DistributedMatrixLike =
    requires(const std::remove_cvref_t<A>& matrix) { rank_matrix(matrix); };

namespace detail {

/// A distributed matrix, operator or vector.
template <class X>
concept Distributed = requires { typename std::remove_cvref_t<X>::partition_type; };

/// One of those, or a `std::ref` of one.
template <class X>
concept RefersToDistributed = Distributed<std::unwrap_ref_decay_t<X>>;

namespace distributed {

/// This rank's part of an operand: a `DistributedVector`'s `local()`, or all of any other vector.
template <class X>
auto local_of([[maybe_unused]] const char* op, [[maybe_unused]] const char* range_name,
              [[maybe_unused]] const Ranges& range, [[maybe_unused]] const char* name, X& x) {
  if constexpr (Distributed<X>) {
    check_same_partition(op, range_name, range, name, x.partition());
    return x.local();
  } else {
    return x.view();
  }
}

}  // namespace distributed
}  // namespace detail
}  // namespace weft
