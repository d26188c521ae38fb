// The factorisations of batched/factorisations.hpp for one matrix of a fixed size, inside your own
// kernel. They take plain arrays, run on the calling thread, and give the bits of the batched
// calls. A returned status is 0 for success.
#pragma once

#include <weft/batched/detail/cholesky.hpp>
#include <weft/batched/detail/eigh.hpp>
#include <weft/batched/detail/lu.hpp>
#include <weft/batched/detail/qr.hpp>
#include <weft/macros.hpp>
#include <weft/value.hpp>

namespace weft {

namespace detail::batched {

template <class T, int Rows, int Cols>
WEFT_HOST_DEVICE FixedTile<T, Rows, Cols> tile_of(T (&a)[Rows][Cols]) {
  return {a};
}

template <Element T, int Rows>
WEFT_HOST_DEVICE FixedColumn<T, Rows> tile_of(T (&x)[Rows]) {
  return {x};
}

/// The right-hand sides of a system of `N` rows: a `T[N]` or a `T[N][K]`.
template <class B, class T, int N>
concept SidesOf =
    std::extent_v<B> == N && std::rank_v<B> <= 2 && std::is_same_v<std::remove_all_extents_t<B>, T>;

}  // namespace detail::batched

/// b = A^-1 b, or NaN if A is singular. It overwrites A. Returns the 1-based step of a bad pivot.
template <Value T, int N, detail::batched::SidesOf<T, N> B>
[[nodiscard]] WEFT_HOST_DEVICE int small_solve(T (&A)[N][N], B& b) {
  using namespace detail::batched;
  int pivots[N];
  return solve_system(Solo{}, tile_of(A), tile_of(pivots), tile_of(b));
}

/// P A = L U, in place. Returns the 1-based step of a bad pivot.
template <Value T, int N>
[[nodiscard]] WEFT_HOST_DEVICE int small_lu(T (&A)[N][N], int (&pivots)[N]) {
  using namespace detail::batched;
  return lu_factor(Solo{}, tile_of(A), tile_of(pivots));
}

/// b = A^-1 b, from the results of `small_lu`, or NaN if that failed.
template <Value T, int N, detail::batched::SidesOf<T, N> B>
WEFT_HOST_DEVICE void small_lu_solve(const T (&LU)[N][N], const int (&pivots)[N], B& b) {
  using namespace detail::batched;
  checked_lu_solve(Solo{}, tile_of(LU), tile_of(pivots), tile_of(b));
}

/// A = A^-1, or NaN if A is singular. Returns the 1-based step of a bad pivot.
template <Value T, int N>
[[nodiscard]] WEFT_HOST_DEVICE int small_inverse(T (&A)[N][N]) {
  using namespace detail::batched;
  T factors[N][N];
  tabulate(Solo{}, tile_of(factors), tile_of(A));
  set_identity(Solo{}, tile_of(A));
  return weft::small_solve(factors, A);
}

/// A = L L', in A's lower triangle. Returns the 1-based step of a pivot that isn't positive.
template <Value T, int N>
[[nodiscard]] WEFT_HOST_DEVICE int small_cholesky(T (&A)[N][N]) {
  using namespace detail::batched;
  return cholesky_factor(Solo{}, tile_of(A));
}

/// b = A^-1 b, from the result of `small_cholesky`.
template <Value T, int N, detail::batched::SidesOf<T, N> B>
WEFT_HOST_DEVICE void small_cholesky_solve(const T (&L)[N][N], B& b) {
  using namespace detail::batched;
  cholesky_solve(Solo{}, tile_of(L), tile_of(b));
}

/// A = Q R, where Q takes A's place.
template <Value T, int M, int N>
WEFT_HOST_DEVICE void small_qr(T (&A)[M][N], T (&R)[N][N]) {
  static_assert(M >= N, "weft: A needs at least as many rows as columns");
  using namespace detail::batched;
  RealOf<T> taus[N];
  qr(Solo{}, tile_of(A), tile_of(taus), tile_of(R));
}

/// Overwrites the first N rows of b with the x that minimises |A x - b|, and A with its factors.
/// Returns the 1-based number of a column that depends on those before it, and then x is NaN.
template <Value T, int M, int N, detail::batched::SidesOf<T, M> B>
[[nodiscard]] WEFT_HOST_DEVICE int small_least_squares(T (&A)[M][N], B& b) {
  static_assert(M >= N, "weft: A needs at least as many rows as columns");
  using namespace detail::batched;
  RealOf<T> taus[N];
  return least_squares(Solo{}, tile_of(A), tile_of(taus), tile_of(b));
}

/// The ascending eigenvalues of the Hermitian matrix in A's lower triangle. The columns of A become
/// its eigenvectors. Returns 1 if an entry isn't finite, and then all results are NaN.
template <Value T, int N>
[[nodiscard]] WEFT_HOST_DEVICE int small_eigh(T (&A)[N][N], RealOf<T> (&values)[N]) {
  using namespace detail::batched;
  T turns[N + 1], rows[N][N];
  const int status = eigh(Solo{}, tile_of(A), tile_of(turns), tile_of(values), tile_of(rows));
  tabulate(Solo{}, tile_of(A), [&](int i, int j) { return rows[j][i]; });
  return status;
}

}  // namespace weft
