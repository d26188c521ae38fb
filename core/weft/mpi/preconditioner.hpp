#pragma once

#include <concepts>
#include <string_view>

#include <weft/mpi/matrix.hpp>
#include <weft/precond/registry.hpp>

namespace weft {

/// A preconditioner of this rank's `local_block()`, made and updated by all ranks together. A bad
/// pivot on one rank is an error on all, and its row counts from that rank's first.
template <class Preconditioner>
class LocalPreconditioner : public Preconditioner {
  using Matrix =
      DistributedMatrix<typename Preconditioner::value_type, typename Preconditioner::space_type>;

 public:
  /// Collective.
  template <class... Arguments>
  explicit LocalPreconditioner(const Matrix& A, const Arguments&... arguments)
      : Preconditioner(collectively(
            A.partition(), [&] { return Preconditioner(A.local_block(), arguments...); })) {}

  /// Collective. If it throws, the ranks with no fault have their new values.
  void update_values(const Matrix& A) {
    collectively(A.partition(), [&] { Preconditioner::update_values(A.local_block()); });
  }
};

/// Collective. `local_preconditioner<weft::BlockJacobi>(A, 3)` takes the arguments of that
/// preconditioner's constructor.
template <template <class, class> class P, class T, class Space, class... Arguments>
[[nodiscard]] LocalPreconditioner<P<T, Space>> local_preconditioner(
    const DistributedMatrix<T, Space>& A, const Arguments&... arguments) {
  return LocalPreconditioner<P<T, Space>>(A, arguments...);
}

/// The same for options in braces.
template <template <class, class> class P, class T, class Space>
[[nodiscard]] LocalPreconditioner<P<T, Space>> local_preconditioner(
    const DistributedMatrix<T, Space>& A,
    const std::conditional_t<std::derived_from<P<T, Space>, ChebyshevSmoother<T, Space>>,
                             ChebyshevOptions, FactorOptions>& options) {
  return LocalPreconditioner<P<T, Space>>(A, options);
}

/// Collective. The same by one of `preconditioner_names()`.
template <class T, class Space>
[[nodiscard]] LinearOperator<T, Space> local_preconditioner(
    std::string_view name, const DistributedMatrix<T, Space>& A,
    const PreconditionerOptions& options = {}) {
  return collectively(A.partition(),
                      [&] { return make_preconditioner(name, A.local_block(), options); });
}

namespace detail {

template <class T>
struct NeedsAllRanks {
  static_assert(
      !Value<T>,
      "weft: for a DistributedMatrix, write local_preconditioner<weft::Ilu0>(A), or schwarz");
  using type = T;
};

}  // namespace detail

// These deduction guides only raise a compile error that says what to write instead.
template <class T, class Space, class... More>
BlockJacobi(const DistributedMatrix<T, Space>&, More...)
    -> BlockJacobi<typename detail::NeedsAllRanks<T>::type, Space>;
template <class T, class Space, class... More>
SymmetricGaussSeidel(const DistributedMatrix<T, Space>&, More...)
    -> SymmetricGaussSeidel<typename detail::NeedsAllRanks<T>::type, Space>;
template <class T, class Space, class... More>
Ilu0(const DistributedMatrix<T, Space>&, More...)
    -> Ilu0<typename detail::NeedsAllRanks<T>::type, Space>;
template <class T, class Space, class... More>
Ic0(const DistributedMatrix<T, Space>&, More...)
    -> Ic0<typename detail::NeedsAllRanks<T>::type, Space>;

}  // namespace weft
