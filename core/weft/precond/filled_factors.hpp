// Incomplete factors with levels of fill: ILU(k) and IC(k). They have the members and the errors
// that factors.hpp describes, and throw LimitError for factors of 2^31 entries or more. The pattern
// is found on the host, and the values on A's space. They write a vector of their own, so each
// serves one thread and stream at a time.
#pragma once

#include <cstdint>
#include <memory>

#include <weft/precond/detail/factors.hpp>
#include <weft/precond/detail/inverse.hpp>

namespace weft {

struct FillOptions {
  /// The factors have an entry wherever a path of up to `fill` + 1 edges leads through earlier
  /// rows.
  std::int64_t fill = 1;
  double shift = 0;  ///< as in `FactorOptions`
  /// Eliminates in reverse Cuthill-McKee order. Rows whose diagonal is zero come last either way.
  bool reorder = true;
};

namespace detail {

template <class T, class Space>
struct FilledFactorOps {
  static std::unique_ptr<Inverse<T, Space>> build(const char* op, Factoring::Kind kind,
                                                  const AnyCsr<T, Space>& A,
                                                  const FillOptions& options);
};

}  // namespace detail

/// M = L U, of A with its rows equilibrated and its unknowns reordered.
template <Value T, ExecutionSpace Space>
class Ilu : public detail::InverseOwner<T, Space> {
 public:
  template <MatrixLike Matrix>
  explicit Ilu(const Matrix& A, const FillOptions& options = {})
      : Ilu::InverseOwner("Ilu", A, [&](const detail::AnyCsr<T, Space>& csr) {
          return detail::FilledFactorOps<T, Space>::build("Ilu", detail::Factoring::Kind::ilu, csr,
                                                          options);
        }) {}
};

/// M = L D L', of a Hermitian definite A with its diagonal scaled to 1 or -1 and its unknowns
/// reordered. Like `Ic0`, it reads one triangle, and raises the shift as far as it must.
template <Value T, ExecutionSpace Space>
class Ic : public detail::InverseOwner<T, Space> {
 public:
  template <MatrixLike Matrix>
  explicit Ic(const Matrix& A, const FillOptions& options = {})
      : Ic::InverseOwner("Ic", A, [&](const detail::AnyCsr<T, Space>& csr) {
          return detail::FilledFactorOps<T, Space>::build("Ic", detail::Factoring::Kind::ic, csr,
                                                          options);
        }) {}
};

template <MatrixLike Matrix>
Ilu(const Matrix&, const FillOptions& = {})
    -> Ilu<typename Matrix::value_type, typename Matrix::space_type>;
template <MatrixLike Matrix>
Ic(const Matrix&, const FillOptions& = {})
    -> Ic<typename Matrix::value_type, typename Matrix::space_type>;

}  // namespace weft
