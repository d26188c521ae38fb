// A linear system with its types erased, so that each solver is compiled once for a value type.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>
#include <type_traits>

#include <weft/detail/function_ref.hpp>
#include <weft/distributed/detail/parts.hpp>
#include <weft/krylov/options.hpp>
#include <weft/precond/detail/any_operator.hpp>
#include <weft/space/detail/buffer.hpp>
#include <weft/space/detail/captured_graph.hpp>

namespace weft::detail {

/// A Krylov method, by its place in the registry of impl/generic/krylov.
struct Method {
  std::size_t number;
  const char* name;
};

/// Throws ArgumentError, which lists the names, if it is none of them.
[[nodiscard]] Method method_named(const char* op, std::string_view name);

template <class T, class Space>
struct System {
  const AnyOperator<T, Space>& A;
  const AnyOperator<T, Space>* M;  // null for none
  VectorView<const T, Space> b;
  VectorView<T, Space> x;
  const distributed::Ranges* ranks;  // of the rows, or null for one process

  /// Over all the ranks.
  [[nodiscard]] std::int64_t rows() const { return ranks != nullptr ? ranks->size() : x.size(); }
  [[nodiscard]] std::int64_t first_row() const { return ranks != nullptr ? ranks->first() : 0; }
};

class Company;

/// What a solver keeps from one solve to the next.
template <class Space>
struct Workspace {
  Buffer<std::byte, Space> memory;
  Buffer<std::byte, Space> projections{memory.space()};  // for a solve with a null space
  Buffer<std::byte, Space> corrections{memory.space()};  // for the solves that follow one up
  std::unique_ptr<CapturedGraph> graph = {};
  Company* company = nullptr;  // that the next solve may join
};

template <class T, class Space>
struct SolverOps {
  static SolveResult solve(Method method, const System<T, Space>& system,
                           const SolveOptions& options, Workspace<Space>& workspace);
};

/// Collective. Returns `solve(options)`, for options that the ranks have agreed on, and with a
/// monitor that speaks for all. `prepare` checks this rank's operands, and returns A's halo, or
/// null. An exception from either on one rank is thrown on all.
[[nodiscard]] SolveResult solve_on_ranks(Method method, std::size_t value_bytes,
                                         const distributed::Ranges& ranks,
                                         const SolveOptions& options,
                                         FunctionRef<distributed::NeighbourMessages*()> prepare,
                                         FunctionRef<SolveResult(const SolveOptions&)> solve);

/// The usual message for a status, given the method's own for a `breakdown`.
[[nodiscard]] const char* explain(SolveStatus status, const char* breakdown,
                                  bool is_single) noexcept;

void check_options(const char* op, const SolveOptions& options);

}  // namespace weft::detail
