// A linear system with its types erased, so that each solver is compiled once for a value type.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>
#include <type_traits>

#include <weft/detail/function_ref.hpp>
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

/// The MPI ranks that share a solve, each with some of its rows. `add` and `join_norms` are
/// all-reduces on host memory: all ranks make the same calls, and get the same bits back.
template <class R>
struct Ranks {
  std::int64_t rows;          // of all ranks
  std::int64_t first_row;     // of this rank
  FunctionRef<void()> start;  // call after this rank's checks; throws if any rank's failed
  FunctionRef<void(R*, std::int64_t count)> add;
  FunctionRef<void(R*, std::int64_t count)> join_norms;
};

/// A matrix or a vector of weft/mpi.hpp.
template <class X>
concept Distributed = requires { typename std::remove_cvref_t<X>::partition_type; };

template <class T, class Space>
struct System {
  const AnyOperator<T, Space>& A;
  const AnyOperator<T, Space>* M;  // null for none
  VectorView<const T, Space> b;
  VectorView<T, Space> x;
  const Ranks<RealOf<T>>* ranks;  // null for one process

  /// Over all the ranks.
  [[nodiscard]] std::int64_t rows() const { return ranks != nullptr ? ranks->rows : x.size(); }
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

/// The usual message for a status, given the method's own for a `breakdown`.
[[nodiscard]] const char* explain(SolveStatus status, const char* breakdown,
                                  bool is_single) noexcept;

void check_options(const char* op, const SolveOptions& options);

}  // namespace weft::detail
