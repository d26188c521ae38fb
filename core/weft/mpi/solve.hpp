// The Krylov methods and their solver objects are collective if A, b or x is distributed.
// The other operands may then be this rank's parts, and a callable A or M gets those. The ranks
// give the same options, but any may keep a history or have a monitor, and one monitor cancels for
// all. Bad input on one rank, or an exception from its monitor or a callable, is an error on all.
#pragma once

#include <cstdint>
#include <exception>
#include <functional>
#include <numeric>

#include <weft/krylov/detail/solver.hpp>
#include <weft/mpi/matrix.hpp>
#include <weft/mpi/vector.hpp>

namespace weft {

namespace detail {

namespace mpi {

template <class First, class... Rest>
const Partition& partition_among(const First& first, const Rest&... rest) {
  if constexpr (Distributed<First>) {
    return first.partition();
  } else {
    return partition_among(rest...);
  }
}

/// Stands in for a rank's monitor, if any rank has one.
struct SharedMonitor {
  const Communicator& comm;
  const SolveOptions& own;

  bool operator()(std::int64_t iterations, double residual) const {
    const auto goes_on = [&] {
      const bool is_due = own.monitor && iterations % own.monitor_interval == 0;
      return !is_due || own.monitor(iterations, residual) ? 1 : 0;
    };
    return join_over_ranks(comm, goes_on, Min<int>{}) != 0;
  }
};

/// At the end of a solve, restores the messages that the communicator watched before it.
class RestoreWatch {
 public:
  explicit RestoreWatch(const Communicator& comm) : comm_(comm), before_(comm.watch(nullptr)) {
    comm.watch(before_);
  }
  RestoreWatch(const RestoreWatch&) = delete;
  RestoreWatch& operator=(const RestoreWatch&) = delete;
  ~RestoreWatch() { comm_.watch(before_); }

 private:
  const Communicator& comm_;
  NeighbourMessages* before_;
};

}  // namespace mpi

/// Returns `solve(A, b, x, options, ranks)` with this rank's part of each.
template <class Matrix, class B, class X, class Solve>
SolveResult solve_together(Method method, Matrix& A, const B& b, X& x, const SolveOptions& options,
                           const Solve& solve) {
  using R = RealOf<ValueOf<X>>;
  static_assert(Distributed<Matrix> || !MatrixLike<std::remove_cv_t<Matrix>>,
                "weft: with distributed vectors, A is a DistributedMatrix or a callable");
  const char* op = method.name;
  const Partition& partition = mpi::partition_among(A, x, b);
  const mpi::Communicator& comm = communicator_of(partition);

  const mpi::SharedMonitor monitor{comm, options};
  SolveOptions agreed{options.rtol, options.atol, options.max_iterations, options.restart,
                      options.history};
  agreed.monitor_interval = options.monitor_interval;
  agreed.null_space = options.null_space;
  agreed.reorder = options.reorder;
  const mpi::RestoreWatch restore(comm);
  const auto start = [&] {
    comm.agree(nullptr);
    const auto real = [](auto value) { return static_cast<double>(value); };
    mpi::require_same(comm, op,
                      {{"the number of the method", real(method.number)},
                       {"the size of a value", sizeof(ValueOf<X>)},
                       {"rtol", options.rtol},
                       {"atol", options.atol},
                       {"max_iterations", real(options.max_iterations)},
                       {"restart", real(options.restart)}});
    const auto interval = mpi::over_ranks(
        partition, [&] { return options.monitor ? options.monitor_interval : 0; },
        std::gcd<std::int64_t, std::int64_t>);
    if constexpr (Distributed<Matrix>) comm.watch(&local_product(A).halo);
    if (interval == 0) return;
    agreed.monitor = std::cref(monitor);
    agreed.monitor_interval = interval;
  };
  const auto add = [&](R* sums, std::int64_t count) { comm.all_reduce(sums, count, Sum<R>{}); };
  const auto join = [&](R* norms, std::int64_t count) {
    comm.all_reduce(norms, count, mpi::JoinNorms{});
  };
  const Ranks<R> ranks{partition.size(), partition.first(), start, add, join};

  try {
    const mpi::Communicator::Nested nested(comm);
    const char* rows = Distributed<Matrix> ? "rows of A" : "elements of x";
    const auto own_b = input(mpi::local_of(op, rows, partition, "elements of b", b));
    auto own_x = mpi::local_of(op, rows, partition, "elements of x", x);
    check_same_size(op, "x", own_x.size(), "this rank's range", partition.local_size());
    if constexpr (Distributed<Matrix>) {
      assert_same_type<ValueOf<Matrix>, ValueOf<X>>();
      mpi::check_same_partition(op, rows, partition, "columns of A", A.column_partition());
      return solve(local_product(A), own_b, output(own_x), agreed, &ranks);
    } else {
      return solve(A, own_b, output(own_x), agreed, &ranks);
    }
  } catch (...) {
    comm.agree(std::current_exception());
    throw;
  }
}

}  // namespace detail
}  // namespace weft
