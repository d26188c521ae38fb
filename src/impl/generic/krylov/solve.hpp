// Lays out a solve's work space, and hands its method to the driver.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <tuple>
#include <utility>

#include <weft/impl/generic/krylov/follow_up.hpp>
#include <weft/impl/generic/krylov/iteration.hpp>
#include <weft/impl/generic/krylov/least_squares.hpp>
#include <weft/impl/generic/krylov/registry.hpp>
#include <weft/impl/generic/krylov/renumbered.hpp>
#include <weft/krylov/detail/system.hpp>

namespace weft::detail {

inline constexpr std::int64_t control_bytes = 4096;

/// Makes room for a control block, and then for vectors of `n`: the method's, and the driver's.
template <class T, class Space>
std::pair<Vectors<T>, DriverVectors<T, Space>> reserve(const char* op, Workspace<Space>& workspace,
                                                       std::int64_t n, WorkspaceShape shape) {
  // A pitch that is an odd multiple of the alignment keeps the vectors in different cache sets.
  constexpr auto run = static_cast<std::int64_t>(allocation_alignment / sizeof(T));
  const std::int64_t pitch = (div_up(n, run) | 1) * run;
  const std::int64_t count = shape.vectors + div_up(shape.values, pitch);
  const auto bytes_of = [&](std::int64_t vectors) {
    return static_cast<std::int64_t>(
        checked_bytes(op, vectors, checked_bytes(op, pitch, sizeof(T))));
  };
  const std::int64_t bytes = bytes_of(count + DriverVectors<T, Space>::own);
  auto& memory = workspace.memory;
  const Space space = memory.space();
  if (memory.size() - control_bytes < bytes) {
    memory = Buffer<std::byte, Space>(space);
    memory = Buffer<std::byte, Space>(op, space, control_bytes + bytes);
    // Steps that follow convergence may hand an operator a vector that no pass has written.
    RegionOps<Space>::zero(space, region(memory.data(), control_bytes + bytes_of(count)));
  }
  const Vectors<T> work{reinterpret_cast<T*>(memory.data() + control_bytes), pitch};
  const auto view = [&](std::int64_t k) {
    return VectorView<T, Space>(Unchecked{}, space, work[k], n, 1);
  };
  return {work, {view(0), view(1), view(count), view(count + 1), view(count + 2)}};
}

template <class MethodType, class T, class Space>
SolveResult solve_by(const System<T, Space>& system, const SolveOptions& options,
                     Workspace<Space>& workspace) {
  using Block = ControlBlock<T, typename MethodType::Scalars>;
  static_assert(sizeof(Block) <= control_bytes);
  const char* op = MethodType::traits.name;

  const WorkspaceShape shape =
      MethodType::workspace_shape(system.M != nullptr, min(options.restart, max(system.rows(), 1)));
  const auto vectors = reserve<T>(op, workspace, system.x.size(), shape);
  // A callable may make MPI calls of its own, so no rank calls it unless all will.
  if (system.ranks != nullptr) communicator_of(*system.ranks).agree(nullptr);

  std::optional<Iteration<MethodType, T, Space>> iteration;
  const auto bind = [&](const System<T, Space>& scaled, FusedPrecond<T> M) {
    const auto x = scaled.x;
    iteration.emplace(MethodType(M, {x.data(), x.stride()}, vectors.first, shape),
                      Launcher<T, Space, typename MethodType::Scalars>{
                          op, x.space(), scaled, reinterpret_cast<Block*>(workspace.memory.data())},
                      shape.cycle_length, workspace);
  };
  [[maybe_unused]] Company* company = std::exchange(workspace.company, nullptr);
  const auto run = [&](const CycleRequest<RealOf<T>>& start) {
    auto& bound = *iteration;  // NOLINT(bugprone-unchecked-optional-access): the driver binds first
    if constexpr (!MethodType::traits.restarts) {
      // A system that has been rescaled has operators of its own.
      if (company != nullptr && &bound.system().A == &system.A && bound.system().M == system.M)
        return bound.march(start, *std::exchange(company, nullptr));
    }
    return bound.run(start);
  };
  return solve_and_follow_up<T, Space>({MethodType::traits, shape.cycle_length, bind, run}, system,
                                       options, vectors.second, workspace);
}

template <class T, class Space, class... MethodType>
SolveResult solve_by_number(std::size_t number, const std::tuple<MethodType...>* /*methods*/,
                            const System<T, Space>& system, const SolveOptions& options,
                            Workspace<Space>& workspace) {
  using Solve = SolveResult (*)(const System<T, Space>&, const SolveOptions&, Workspace<Space>&);
  constexpr Solve solvers[] = {&solve_by<MethodType, T, Space>...};
  return solvers[number](system, options, workspace);
}

template <class T, class Space>
SolveResult SolverOps<T, Space>::solve(Method method, const System<T, Space>& system,
                                       const SolveOptions& options, Workspace<Space>& workspace) {
  std::optional<RenumberedSystem<T, Space>> renumbered;
  if (options.reorder) RenumberedSystem<T, Space>::check(method.name, system);
  const auto solve = [&](const System<T, Space>& given, const SolveOptions& wanted) {
    const auto run = [&](const System<T, Space>& numbered) {
      return solve_by_number(method.number, static_cast<Methods<T>*>(nullptr), numbered, wanted,
                             workspace);
    };
    // Inexact null vectors wrap A in a projection, which works in the old numbering.
    if (!options.reorder || &given.A != &system.A) return run(given);
    if (!renumbered) renumbered.emplace(method.name, system);
    return renumbered->solve(given, run);
  };
  if (!options.null_space.bases) return solve(system, options);
  return LeastSquares<T, Space>(method.name, system, options.null_space, workspace.projections)
      .solve(options, solve);
}

}  // namespace weft::detail
