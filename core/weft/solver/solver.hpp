// Solves A x = b with no choice of method needed. docs/solve.md says how the choice is made.
#pragma once

#include <concepts>
#include <functional>
#include <memory>
#include <optional>
#include <string_view>
#include <type_traits>

#include <weft/dense/detail/columns.hpp>
#include <weft/krylov/detail/solver.hpp>
#include <weft/precond/detail/common.hpp>
#include <weft/solver/detail/engine.hpp>
#include <weft/solver/options.hpp>
#include <weft/sparse/detail/owned_csr.hpp>

namespace weft {

namespace detail {

/// A matrix, or a `std::ref` of one.
template <class A>
using MatrixIn = std::remove_const_t<Referent<A>>;
// Without this step, clang 22 gives every type the answer that it found for a distributed matrix.
template <class A>
inline constexpr bool is_matrix_or_ref = AnyMatrix<MatrixIn<A>>;
template <class A>
concept MatrixOrRef = is_matrix_or_ref<A>;

template <class S>
concept Text = std::convertible_to<const S&, std::string_view>;

/// Returns `use(GivenMatrix)`. Only CSR or a distributed matrix that comes by reference is
/// borrowed.
template <MatrixOrRef Given, class Use>
auto on_given(const Given& given, const Use& use) {
  using Matrix = MatrixIn<Given>;
  using Erased = GivenMatrix<typename Matrix::value_type, typename Matrix::space_type>;
  const Matrix& A = given;
  if constexpr (DistributedMatrixLike<Matrix>) {
    return use(Erased{rank_matrix(A).block.csr, !std::same_as<Given, Matrix>, &rank_matrix(A)});
  } else {
    return on_csr(A, [&](const AnyCsrOf<Matrix>& csr) {
      return use(Erased{csr, !MatrixLike<Given> && CsrLike<const Matrix> && csr.entries() > 0});
    });
  }
}

}  // namespace detail

/// Studies A, and keeps the set-up that suits it for any number of solves. If an attempt fails or
/// is too slow, a solve goes on from the best x with another, and later solves start with the one
/// that has worked.
///
///     weft::Solver solver(A, "rtol=1e-10");
///     solver.solve(b, x);
///
/// It keeps a copy of A, which may be in any format. Given `std::cref(A)` in CSR, it may read A's
/// own arrays instead, which must then live, and change only just before an `update_values`.
///
/// Every call allocates and waits, and runs on A's space. It is move-only, and serves one call at a
/// time. Making it throws ArgumentError for an option that is wrong or would do nothing,
/// DimensionError unless A is square or the solver is `lsmr`, and the errors of a preconditioner
/// that the options name.
///
/// For a `DistributedMatrix` every call is collective, and the ranks give the same options. Dense
/// matrices, and vectors that aren't distributed, are this rank's rows.
template <Value T, ExecutionSpace Space>
class Solver {
  using Modes = DenseMatrix<detail::Double<T>, Space>;

 public:
  using value_type = T;
  using space_type = Space;

  template <detail::MatrixOrRef Matrix>
  explicit Solver(const Matrix& A, const SolverOptions& options = {}) {
    make(A, options);
  }

  template <detail::MatrixOrRef Matrix, detail::Text Options>
  Solver(const Matrix& A, const Options& options) {
    make(A, options);
  }

  /// With a near null space for `Multigrid`, such as `rigid_body_modes`.
  template <detail::MatrixOrRef Matrix, detail::FewVectors Vectors>
  Solver(const Matrix& A, const Vectors& near_null_space, const SolverOptions& options = {}) {
    make(A, options, near_null_space);
  }

  template <detail::MatrixOrRef Matrix, detail::FewVectors Vectors, detail::Text Options>
  Solver(const Matrix& A, const Vectors& near_null_space, const Options& options) {
    make(A, options, near_null_space);
  }

  /// `x` comes in as the first guess. Throws DimensionError if the sizes disagree, and
  /// ArgumentError if x overlaps b.
  template <detail::SolverVector B, detail::SolverVector X>
  SolveResult solve(const B& b, X&& x) {
    return together(ranks(), [&] {
      check_operands(b, x);
      auto&& own_x = own_part("elements of x", x);
      return engine().solve(detail::input(own_part("elements of b", b)), detail::output(own_x));
    });
  }

  /// A right-hand side in each column. Each gets its own result, and the bits that a solve of that
  /// column alone would give.
  template <DenseMatrixLike B, DenseMatrixLike X>
  std::vector<SolveResult> solve(const B& b, X&& x) {
    return together(ranks(), [&] {
      check_operands(b, x);
      return engine().solve(DenseMatrixView<const T, Space>(b.view()), detail::output(x));
    });
  }

  /// Takes new values on the same pattern, and keeps what of the set-up still suits them. Another
  /// pattern throws DimensionError or StructureError, and changes nothing. If a preconditioner that
  /// the options name refuses the values, this and each solve throw its error, until better ones
  /// come.
  template <detail::MatrixOrRef Matrix>
  void update_values(const Matrix& A) {
    detail::assert_same_type<T, detail::ValueOf<detail::MatrixIn<Matrix>>>();
    together(ranks(), [&] {
      detail::on_given(A, [&](detail::GivenMatrix<T, Space> given) {
        engine().update_values(given);
        return true;
      });
    });
  }

  /// The one that the next solve starts with, until the next call. Its `target` gives the details.
  /// After a failed solve it may be the identity, as the next solve then builds it again.
  [[nodiscard]] const LinearOperator<T, Space>& preconditioner() const {
    return engine().preconditioner();
  }

 private:
  [[nodiscard]] const detail::distributed::Ranges* ranks() const {
    return ranks_ ? &*ranks_ : nullptr;
  }

  static SolverOptions parsed(std::string_view text) { return parse_solver_options(text); }
  static SolverOptions parsed(const SolverOptions& options) { return options; }

  template <class Matrix, class Options, class... Vectors>
  void make(const Matrix& given, const Options& options, const Vectors&... near_null_space) {
    detail::assert_same_type<T, detail::ValueOf<detail::MatrixIn<Matrix>>>();
    const detail::MatrixIn<Matrix>& A = given;
    if constexpr (DistributedMatrixLike<decltype(A)>) ranks_ = A.partition();
    engine_ = together(ranks(), [&] {
      Modes modes(A.space(), {0, 0});
      ((modes = detail::as_columns<detail::Double<T>>(A.space(), near_null_space)), ...);
      return detail::on_given(given, [&](detail::GivenMatrix<T, Space> erased) {
        return detail::EngineOps<T, Space>::make(erased, std::move(modes), parsed(options));
      });
    });
  }

  template <class X>
  decltype(auto) own_part([[maybe_unused]] const char* name, X& x) const {
    if constexpr (detail::Distributed<X>) {
      if (!ranks_) detail::fail<ArgumentError>("solve: b or x is distributed, but A isn't");
      return local_of("solve", "rows of A", *ranks_, name, x);
    } else {
      return x;
    }
  }

  template <class B, class X>
  static void check_operands(const B& b, const X& x) {
    detail::assert_same_type<T, detail::ValueOf<B>, detail::ValueOf<X>>();
    static_assert(std::same_as<detail::SpaceOf<X>, Space>, "weft: x must be on A's space");
    detail::check_same_device("solve", "b", b.space(), "x", x.space());
  }

  [[nodiscard]] detail::Engine<T, Space>& engine() const {
    if (!engine_) detail::fail<ArgumentError>("Solver: it has been moved from");
    return *engine_;
  }

  std::optional<detail::distributed::Ranges> ranks_;
  std::unique_ptr<detail::Engine<T, Space>> engine_;
};

template <detail::MatrixOrRef Given, class Matrix = detail::MatrixIn<Given>, class... More>
Solver(const Given&, const More&...)
    -> Solver<typename Matrix::value_type, typename Matrix::space_type>;
template <detail::MatrixOrRef Given, class Matrix = detail::MatrixIn<Given>>
Solver(const Given&, const SolverOptions&)
    -> Solver<typename Matrix::value_type, typename Matrix::space_type>;
template <detail::MatrixOrRef Given, class Vectors, class Matrix = detail::MatrixIn<Given>>
Solver(const Given&, const Vectors&, const SolverOptions&)
    -> Solver<typename Matrix::value_type, typename Matrix::space_type>;

namespace detail {

struct SolveOnce {
  template <AnyMatrix Matrix, class B, class X>
  auto operator()(const Matrix& A, const B& b, X&& x, const SolverOptions& options = {}) const {
    return Solver(std::cref(A), options).solve(b, x);
  }
  template <AnyMatrix Matrix, class B, class X, Text Options>
  auto operator()(const Matrix& A, const B& b, X&& x, const Options& options) const {
    return Solver(std::cref(A), options).solve(b, x);
  }
  template <AnyMatrix Matrix, class B, class X, FewVectors Vectors>
  auto operator()(const Matrix& A, const B& b, X&& x, const Vectors& near_null_space,
                  const SolverOptions& options = {}) const {
    return Solver(std::cref(A), near_null_space, options).solve(b, x);
  }
  template <AnyMatrix Matrix, class B, class X, FewVectors Vectors, Text Options>
  auto operator()(const Matrix& A, const B& b, X&& x, const Vectors& near_null_space,
                  const Options& options) const {
    return Solver(std::cref(A), near_null_space, options).solve(b, x);
  }
};

}  // namespace detail

/// `solve(A, b, x)` is one solve of a new `Solver`. After x come any further arguments of that
/// constructor. It is an object, so that argument-dependent lookup never finds it in place of a
/// program's own `solve`.
inline constexpr detail::SolveOnce solve{};

}  // namespace weft
