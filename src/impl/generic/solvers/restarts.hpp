// A whole solve. A method iterates on the space until its own estimate of the residual is small
// enough or its cycle ends. This checks the true residual, and starts it again if that is too
// large.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <type_traits>

#include <weft/dense/copy.hpp>
#include <weft/dense/elementwise.hpp>
#include <weft/dense/reductions.hpp>
#include <weft/detail/system.hpp>
#include <weft/impl/generic/solvers/bicgstab.hpp>
#include <weft/impl/generic/solvers/cg.hpp>
#include <weft/impl/generic/solvers/gmres.hpp>
#include <weft/impl/generic/solvers/iteration.hpp>

namespace weft::detail {

inline constexpr std::int64_t control_bytes = 4096;

/// Makes room for a control block, and then for vectors of `n`.
template <class T, class Space>
Vectors<T> reserve(const char* op, Workspace<Space>& workspace, std::int64_t n, Needs needs) {
  // An odd count of aligned runs keeps the vectors' elements out of each other's cache sets.
  constexpr auto run = static_cast<std::int64_t>(allocation_alignment / sizeof(T));
  const std::int64_t pitch = (div_up(n, run) | 1) * run;
  const auto vector_bytes = checked_bytes(op, pitch, sizeof(T));
  const auto bytes = static_cast<std::int64_t>(
      checked_bytes(op, needs.vectors + div_up(needs.values, pitch), vector_bytes));
  auto& memory = workspace.memory;
  if (memory.size() - control_bytes < bytes) {
    memory = Buffer<std::byte, Space>(memory.space());
    memory = Buffer<std::byte, Space>(op, memory.space(), control_bytes + bytes);
    // Work after the stop may hand an operator a vector that no pass has written.
    RegionOps<Space>::zero(memory.space(), region(memory.data(), memory.size()));
  }
  return {reinterpret_cast<T*>(memory.data() + control_bytes), pitch};
}

template <Real R>
struct Norms {
  R b;
  R r;
};

/// r = b - A x, with `spare` for a contiguous x. Waits.
template <class T, class Space>
Norms<RealOf<T>> true_residual(const System<T, Space>& system, VectorView<T, Space> r,
                               VectorView<T, Space> spare, bool with_b) {
  if (system.x.stride() != 1) copy(system.x, spare);
  system.A(system.x.stride() != 1 ? spare : system.x, r);
  axpby(1, system.b, -1, r);
  using Pair = Several<RealOf<T>, 2>;
  auto norms = await<Pair>(r.space(), [&](Pair* own) {
    NormOps<T, Space>::norm2("norm2", r, own->at);
    if (with_b) NormOps<T, Space>::norm2("norm2", system.b.on(r.space()), own->at + 1);
  });
  if (system.ranks != nullptr) system.ranks->join_norms(norms.at, with_b ? 2 : 1);
  return {with_b ? norms.at[1] : 0, norms.at[0]};
}

template <Real R>
Goal<R> goal_for(double norm, double tolerance, std::int64_t max_iterations) {
  constexpr int max_exponent = -std::numeric_limits<R>::min_exponent;
  const double unit = std::ldexp(1.0, std::clamp(std::ilogb(norm), -max_exponent, max_exponent));
  // An estimate that has fallen further than this is fiction, and would soon underflow.
  const double floor = epsilon<R> / 1024 * (norm / unit);
  const double goal = std::max(tolerance / unit, floor);
  return {static_cast<R>(unit), static_cast<R>(norm / unit), static_cast<R>(goal * goal),
          max_iterations};
}

template <class Method, class T, class Space>
SolveResult solve_with_restarts(const char* op, const System<T, Space>& system,
                                const SolveOptions& options, Workspace<Space>& workspace) {
  using Scalars = typename Method::Scalars;
  static_assert(sizeof(Control<T, Scalars>) <= control_bytes);
  // Near the floor that rounding sets the residual wanders, and a restart costs only a few steps.
  constexpr int max_idle_restarts = 16;

  const auto x = system.x;
  const T* diagonal = system.M != nullptr ? system.M->diagonal : nullptr;
  const Scaling<T> M{diagonal, system.M != nullptr && diagonal == nullptr};
  const std::int64_t rows = system.ranks != nullptr ? system.ranks->rows : x.size();
  const Needs needs = Method::needs(M, lesser(options.restart, greater(rows, 1)));
  const Vectors<T> work = reserve<T>(op, workspace, x.size(), needs);
  if (system.ranks != nullptr) system.ranks->start();
  const Queue<T, Space, Scalars> queue{
      op, x.space(), system, reinterpret_cast<Control<T, Scalars>*>(workspace.memory.data())};
  const auto r = queue.view(work[0]), spare = queue.view(work[1]);

  SolveResult result{SolveStatus::converged, 0, 0};
  Journal journal(options, result);
  Iteration iteration(Method(M, {x.data(), x.stride()}, work, needs), queue, needs.cycle, workspace,
                      journal);
  const auto first = true_residual(system, r, spare, true);
  const double norm_b = first.b;
  double norm_r = first.r;
  if (norm_b == 0) {
    set_zero(x);
    x.space().fence();
    journal.begin(0);
    return result;
  }
  journal.begin(norm_r / norm_b);

  const double tolerance = std::max(options.rtol * norm_b, options.atol);
  double best = std::numeric_limits<double>::infinity();
  int idle_restarts = 0;
  SolveStatus failure = SolveStatus::converged;
  const auto verdict = [&]() -> std::optional<SolveStatus> {
    if (!is_finite(norm_r) || !is_finite(norm_b)) return SolveStatus::not_finite;
    if (norm_r <= tolerance) return SolveStatus::converged;
    if (failure != SolveStatus::converged) return failure;
    if (journal.is_cancelled()) return SolveStatus::cancelled;
    if (result.iterations == options.max_iterations) return SolveStatus::iteration_limit;
    if (norm_r >= best && ++idle_restarts == max_idle_restarts) return SolveStatus::breakdown;
    return std::nullopt;
  };
  for (;;) {
    if (const auto status = verdict()) {
      result.status = *status;
      result.residual = norm_r / norm_b;
      return result;
    }
    best = std::min(best, norm_r);
    const std::int64_t left = options.max_iterations - result.iterations;
    const auto goal =
        goal_for<RealOf<T>>(norm_r, tolerance, needs.cycle > 0 ? lesser(left, needs.cycle) : left);
    scale(1 / goal.unit, r);
    const auto end = iteration.run(goal, goal.unit / norm_b);
    const bool recovers = Method::recovers_from_breakdown && end.iterations > 0;
    if (end.status == SolveStatus::not_finite ||
        (end.status == SolveStatus::breakdown && !recovers))
      failure = end.status;
    norm_r = true_residual(system, r, spare, false).r;
  }
}

template <class T, class Space, Method method>
SolveResult SolverOps<T, Space, method>::solve(const System<T, Space>& system,
                                               const SolveOptions& options,
                                               Workspace<Space>& workspace) {
  using Named =
      std::conditional_t<method == Method::cg, Cg<T>,
                         std::conditional_t<method == Method::bicgstab, Bicgstab<T>, Gmres<T>>>;
  return solve_with_restarts<Named>(name_of(method), system, options, workspace);
}

}  // namespace weft::detail
