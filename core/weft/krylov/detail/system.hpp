// A linear system with its types erased, so that each solver is compiled once for a value type.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <type_traits>

#include <weft/space/detail/buffer.hpp>
#include <weft/detail/function_ref.hpp>
#include <weft/precond/detail/checks.hpp>
#include <weft/tuned/detail/tuned.hpp>
#include <weft/krylov/options.hpp>
#include <weft/sparse/fused.hpp>

namespace weft::detail {

enum class Method : std::uint8_t { cg, bicgstab, gmres };

constexpr const char* name_of(Method method) {
  return method == Method::cg ? "cg" : method == Method::bicgstab ? "bicgstab" : "gmres";
}

/// A matrix, a preconditioner or a user's callable.
template <class T, class Space>
struct AnyOperator {
  using In = VectorView<const T, Space>;
  using Out = VectorView<T, Space>;

  /// The fusion is `none` unless it `fuses`.
  FunctionRef<void(In, Out, const Fusion<T, Space>&)> apply;
  bool fuses = false;
  bool replayable = false;      // from a graph
  const T* diagonal = nullptr;  // if all it does is to multiply by this
  Rows<T> rows{};

  void operator()(In x, Out y) const { apply(x, y, {{}, x, nullptr}); }
};

/// The processes that share a solve, each with some of its rows. All make the same calls, on host
/// memory, and get the same bits back.
template <class R>
struct Ranks {
  std::int64_t rows;          // of them all
  std::int64_t first_row;     // of this one
  FunctionRef<void()> start;  // once the checks have passed here. Throws if any rank's failed.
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

/// Steps of a solve that a back end has recorded.
struct CapturedGraph {
  virtual ~CapturedGraph() = default;
};

/// What a solver keeps from one solve to the next.
template <class Space>
struct Workspace {
  Buffer<std::byte, Space> memory;
  std::unique_ptr<CapturedGraph> recording = {};
};

template <class T, class Space, Method method>
struct SolverOps {
  static SolveResult solve(const System<T, Space>& system, const SolveOptions& options,
                           Workspace<Space>& workspace);
};

/// The usual message for a status.
[[nodiscard]] const char* explain(SolveStatus status, Method method) noexcept;

void check_options(const char* op, const SolveOptions& options);

/// A matrix whose products allocate, wait or call a vendor's library says so, by a friend.
template <class F>
concept Replayable = std::derived_from<F, BuiltIn> ||
                     (MatrixLike<F> && !requires(const F& A) { is_not_replayable(A); });

/// Checks `f` against the solution `x`, and returns `use(AnyOperator)`.
template <class F, class T, class Space, class Use>
SolveResult with_operator(const char* op, const char* name, F& f, VectorView<T, Space> x,
                          const SolveOptions& options, const Use& use) {
  using Plain = std::remove_cv_t<F>;
  using In = VectorView<const T, Space>;
  using Out = VectorView<T, Space>;
  if constexpr (MatrixLike<Plain> || std::derived_from<Plain, BuiltIn>) {
    check_same_device(op, name, f.space(), "x", x.space());
    if (f.rows() != x.size() || f.cols() != x.size()) {
      const bool is_square = f.rows() == f.cols();
      fail<DimensionError>(op, ": ", name, " is ", f.rows(), " x ", f.cols(), ", but ",
                           is_square ? message("x has ", x.size(), " elements") : "must be square");
    }
  }
  if constexpr (MatrixLike<Plain>) {
    assert_multiplies<ValueOf<F>, T>();
    if constexpr (CsrLike<const F>) check_outside(op, f, "x", region_of(x));
    validate_view(f);
    const auto apply = [&f](In in, Out out, const Fusion<T, Space>& fusion) {
      multiply_fused(f, Spmv<T, Space>{{T{1}}, in, {T{}}, out, out}, fusion);
    };
    AnyOperator<T, Space> matrix{apply, false, Replayable<Plain>, nullptr, rows_of<T>(f)};
    if constexpr (requires { slices_of(f); }) matrix.fuses = slices_of(f).values != nullptr;
    if constexpr (requires { always_fuses(f); }) matrix.fuses = true;
    return use(matrix);
  } else {
    static_assert(Operator<F, T, Space>,
                  "weft: A and M are matrices, or are called as f(in, out) with views of x's type "
                  "and space. Build a preconditioner from a matrix of that type on that space. A "
                  "Chebyshev mustn't be const");
    const auto apply = [&f](In in, Out out, const Fusion<T, Space>& /*none*/) { f(in, out); };
    AnyOperator<T, Space> callable{apply, false, Replayable<Plain> || options.capture_callables};
    if constexpr (requires { callable.diagonal = factors_of(f); })
      callable.diagonal = factors_of(f);
    return use(callable);
  }
}

}  // namespace weft::detail
