// The front end that all Krylov methods share. options.hpp states its rules.
#pragma once

#include <atomic>
#include <concepts>
#include <optional>
#include <type_traits>

#include <weft/dense/detail/operands.hpp>
#include <weft/krylov/detail/system.hpp>
#include <weft/krylov/options.hpp>
#include <weft/precond/linear_operator.hpp>

namespace weft::detail {

template <class M>
concept NotOptions = !std::same_as<std::remove_cvref_t<M>, SolveOptions>;

template <class X>
concept SolverVector = VectorLike<X> || Distributed<X>;

template <class F>
inline constexpr bool is_linear_operator = false;
template <class T, class Space>
inline constexpr bool is_linear_operator<LinearOperator<T, Space>> = true;

/// Marks a solver object as busy during a solve, since a second solve would overwrite
/// its work space.
class ExclusiveUse {
 public:
  ExclusiveUse(const char* op, bool& in_use) : in_use_(in_use) {
    if (in_use_.exchange(true)) {
      fail<ArgumentError>(op, ": this solver object is already in a solve; an inner solve, or one ",
                          "on another thread, needs an object of its own");
    }
  }
  ExclusiveUse(const ExclusiveUse&) = delete;
  ExclusiveUse& operator=(const ExclusiveUse&) = delete;
  ~ExclusiveUse() { in_use_ = false; }

 private:
  std::atomic_ref<bool> in_use_;
};

/// The base of the solver objects. It checks the operands, erases their types, and
/// calls the driver.
template <class T, class Space>
class KrylovSolver {
 public:
  template <class Matrix, SolverVector B, SolverVector X, NotOptions Precond>
  SolveResult solve(Matrix&& A, const B& b, X&& x, Precond&& M, const SolveOptions& options = {}) {
    return dispatch(A, b, x, &M, options);
  }

  template <class Matrix, SolverVector B, SolverVector X>
  SolveResult solve(Matrix&& A, const B& b, X&& x, const SolveOptions& options = {}) {
    return dispatch(A, b, x, nullptr, options);
  }

 protected:
  explicit KrylovSolver(Method method) : method_(method) {}

 private:
  using Any = AnyOperator<T, Space>;

  template <class Matrix, class B, class X, class Precond>
  SolveResult dispatch(Matrix& A, const B& b, X& x, Precond M, const SolveOptions& options) {
    assert_value_type<T, ValueOf<B>, ValueOf<X>>();
    static_assert(std::same_as<SpaceOf<X>, Space>, "weft: x must be on the solver's space");
    static_assert(!DistributedMatrixLike<std::remove_pointer_t<Precond>>,
                  "weft: M works on this rank's parts. Make a preconditioner of it, or "
                  "call spmv with the distributed matrix from a callable");
    static_assert(!Distributed<std::remove_pointer_t<Precond>> || Distributed<Matrix> ||
                      Distributed<B> || Distributed<X>,
                  "weft: if M is distributed, A, b or x must be too");
    const auto local = [&](auto&& own_A, auto own_b, VectorView<T, Space> own_x,
                           const SolveOptions& agreed, const distributed::Ranges* ranks) {
      if constexpr (Distributed<std::remove_pointer_t<Precond>>)
        check_same_partition(method_.name, "rows of A", *ranks, "rows of M", M->partition());
      return run(own_A, own_b, own_x, M, agreed, ranks);
    };
    if constexpr (Distributed<Matrix> || Distributed<B> || Distributed<X>) {
      return solve_together(method_, A, b, x, options, local);
    } else {
      return local(A, input(b), output(x), options, nullptr);
    }
  }

  /// `M` is a pointer, or `nullptr`.
  template <class Matrix, class B, class Precond>
  SolveResult run(Matrix& A, B b, VectorView<T, Space> x, [[maybe_unused]] Precond M,
                  const SolveOptions& options, const distributed::Ranges* ranks) {
    const char* op = method_.name;
    const ExclusiveUse use(op, in_use_);
    const Any any_A = erased("A", A, x, options);
    check_conform(op, "b", b, "x", x);
    check_disjoint(op, "b", footprint(b), "x", footprint(x));
    check_options(op, options);
    if constexpr (!std::is_null_pointer_v<Precond>) {
      if (!is_identity(*M)) {
        const Any any_M = erased("M", *M, x, options);
        return run({any_A, &any_M, b, x, ranks}, options);
      }
    }
    return run({any_A, nullptr, b, x, ranks}, options);
  }

  SolveResult run(const System<T, Space>& system, const SolveOptions& options) {
    if (!workspace_ || workspace_->memory.space() != system.x.space())
      workspace_ = Workspace<Space>{Buffer<std::byte, Space>(system.x.space())};
    return SolverOps<T, Space>::solve(method_, system, options, *workspace_);
  }

  template <class F>
  static bool is_identity([[maybe_unused]] const F& M) {
    if constexpr (is_linear_operator<F>) {
      return M.is_identity();
    } else {
      return false;
    }
  }

  template <class F>
  [[nodiscard]] Any erased(const char* name, F& f, VectorView<T, Space> x,
                           const SolveOptions& options) const {
    if constexpr (is_linear_operator<std::remove_const_t<F>>) {
      static_assert(std::same_as<std::remove_const_t<F>, LinearOperator<T, Space>>,
                    "weft: a LinearOperator must have x's type and space");
      return f.erased(Unchecked{}, method_.name, name, x, options.capture_callables);
    } else {
      return erase_operator(method_.name, name, f, x, options.capture_callables);
    }
  }

  Method method_;
  std::optional<Workspace<Space>> workspace_;
  bool in_use_ = false;
};

/// The solver object for a solution `X`.
template <template <class, class> class Object, class X>
struct SolverFor {
  static_assert(Value<ValueOf<X>>,
                "weft: this operation takes float, double, or weft::Complex of either");
};
template <template <class, class> class Object, class X>
  requires Value<ValueOf<X>>
struct SolverFor<Object, X> : Object<ValueOf<X>, SpaceOf<X>> {};

}  // namespace weft::detail
