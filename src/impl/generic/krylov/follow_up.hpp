// Some ends of a solve leave a question that only a further solve can answer: whether a small
// residual hides a large error, and whether a breakdown came from a singular A.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include <weft/impl/generic/krylov/driver.hpp>
#include <weft/impl/generic/krylov/refinement.hpp>

namespace weft::detail {

/// Whether A has a null vector. For a probe w, the system A z = A w is consistent, and so doesn't
/// break the method down. Then w - z is a null vector, unless it is only the error of z.
template <class T, class Space>
bool finds_null_vector(const AnyMethod<T, Space>& method, const System<T, Space>& system,
                       const SolveOptions& options, const DriverVectors<T, Space>& vectors,
                       Buffer<std::byte, Space>& memory) {
  const char* op = method.traits.name;
  const auto product = work_vector(op, memory, system.x, 0, 2),
             z = work_vector(op, memory, system.x, 1, 2);
  fill_probe(op, system, 0, z);
  system.A(z, product);
  set_zero(z);
  Driver<T, Space>(method, {system.A, system.M, product, z, system.ranks}, options, vectors)
      .solve();
  return Examiner<T, Space>(op, system, vectors).gain_along([&](VectorView<T, Space> p) {
    fill_probe(op, system, 0, p);
    axpy(-1, z, p);
  }) <= Examiner<T, Space>::null_gain();
}

template <class T, class Space>
SolveResult solve_and_follow_up(const AnyMethod<T, Space>& method, const System<T, Space>& system,
                                const SolveOptions& options, const DriverVectors<T, Space>& vectors,
                                Workspace<Space>& workspace) {
  Driver<T, Space> driver(method, system, options, vectors);
  SolveResult result = driver.solve();
  if (driver.needs_refinement()) {
    const auto solve = [&](const System<T, Space>& next, const SolveOptions& wanted) {
      return Driver<T, Space>(method, next, wanted, vectors).solve();
    };
    return Refinement<T, Space>(method.traits.name, system, options, solve, std::move(result),
                                workspace.corrections)
        .refine();
  }
  // A method breaks down on a singular A only once it has solved all else, so the search needs no
  // more iterations than that took.
  if (driver.has_unexplained_breakdown() &&
      finds_null_vector(method, system,
                        {16 * epsilon<RealOf<T>>, 0, result.iterations + 2, options.restart},
                        vectors, workspace.corrections)) {
    result.status = SolveStatus::singular;
    result.message = explain(result.status, method.traits.breakdown, sizeof(RealOf<T>) == 4);
  }
  return result;
}

}  // namespace weft::detail
