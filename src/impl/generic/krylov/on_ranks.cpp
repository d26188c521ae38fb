#include <cstdint>
#include <functional>
#include <numeric>

#include <weft/krylov/detail/system.hpp>

namespace weft::detail {

SolveResult solve_on_ranks(Method method, std::size_t value_bytes, const distributed::Ranges& ranks,
                           const SolveOptions& options,
                           FunctionRef<distributed::NeighbourMessages*()> prepare,
                           FunctionRef<SolveResult(const SolveOptions&)> solve) {
  using namespace distributed;
  const Communicator& comm = communicator_of(ranks);
  const auto shared_monitor = [&](std::int64_t iterations, double residual) {
    const auto goes_on = [&] {
      const bool is_due = options.monitor && iterations % options.monitor_interval == 0;
      return !is_due || options.monitor(iterations, residual) ? 1 : 0;
    };
    return join_over_ranks(comm, goes_on, Min<int>{}) != 0;
  };
  const Communicator::Watch watch(comm);
  return together(comm, [&] {
    NeighbourMessages* halo = prepare();
    check_options(method.name, options);
    const auto real = [](auto value) { return static_cast<double>(value); };
    require_same(comm, method.name,
                 {{"the number of the method", real(method.number)},
                  {"the size of a value", real(value_bytes)},
                  {"rtol", options.rtol},
                  {"atol", options.atol},
                  {"max_iterations", real(options.max_iterations)},
                  {"restart", real(options.restart)}});
    const auto interval = joined(&ranks, options.monitor ? options.monitor_interval : 0,
                                 std::gcd<std::int64_t, std::int64_t>);
    watch.start(halo);
    SolveOptions agreed{options.rtol, options.atol, options.max_iterations, options.restart,
                        options.history};
    agreed.null_space = options.null_space;
    agreed.reorder = options.reorder;
    if (interval > 0) {
      agreed.monitor = std::cref(shared_monitor);
      agreed.monitor_interval = interval;
    }
    return solve(agreed);
  });
}

}  // namespace weft::detail
