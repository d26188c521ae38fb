// A task is the work for one system: it loads tiles, computes, and stores. It has
//
//   scratch()  how many numbers its tiles take
//   lanes()    how many lanes it can keep busy
//
// and its team has, beyond what detail/team.hpp lists:
//
//   tile<T>(rows, cols)  a new tile, whose numbers stand for the type `T` or `int`
//   load(batch)          a new tile, into which it starts to copy the system's matrix
//   wait_for_loads()     ends those copies
//   store(tile, batch)   writes as much of the tile as the batch has room for
//   report(status, batch)
#pragma once

#include <weft/batched/detail/batch.hpp>
#include <weft/batched/detail/cholesky.hpp>
#include <weft/batched/detail/eigh.hpp>
#include <weft/batched/detail/lu.hpp>
#include <weft/batched/detail/qr.hpp>
#include <weft/detail/minmax.hpp>

namespace weft::detail::batched {

/// With no data in `b`, it is the identity.
template <class T>
struct Solve {
  using value_type = T;

  Batch<const T> A;
  Batch<const T> b;
  Batch<T> x;
  Batch<int> status;

  [[nodiscard]] int scratch() const { return tile_size(A) + tile_size(x) + A.rows; }
  [[nodiscard]] int lanes() const { return A.rows; }

  template <class Team>
  WEFT_HOST_DEVICE void operator()(Team& team) const {
    const auto a = team.load(A);
    const auto sides = b.data != nullptr ? team.load(b) : team.template tile<T>(x.rows, x.cols);
    team.wait_for_loads();
    if (b.data == nullptr) set_identity(team, sides);
    team.report(solve_system(team, a, team.template tile<int>(A.rows, 1), sides), status);
    team.store(sides, x);
  }
};

template <class T>
struct LuFactor {
  using value_type = T;

  Batch<T> A;
  Batch<int> pivots;
  Batch<int> status;

  [[nodiscard]] int scratch() const { return tile_size(A) + A.rows; }
  [[nodiscard]] int lanes() const { return A.rows; }

  template <class Team>
  WEFT_HOST_DEVICE void operator()(Team& team) const {
    const auto a = team.load(A.as_input());
    const auto rows = team.template tile<int>(A.rows, 1);
    team.wait_for_loads();
    team.report(lu_factor(team, a, rows), status);
    team.store(a, A);
    team.store(rows, pivots);
  }
};

template <class T>
struct LuSolve {
  using value_type = T;

  Batch<const T> LU;
  Batch<const int> pivots;
  Batch<const T> b;
  Batch<T> x;

  [[nodiscard]] int scratch() const { return tile_size(LU) + tile_size(x) + LU.rows; }
  [[nodiscard]] int lanes() const { return LU.rows; }

  template <class Team>
  WEFT_HOST_DEVICE void operator()(Team& team) const {
    const auto lu = team.load(LU), sides = team.load(b);
    const auto rows = team.load(pivots);
    team.wait_for_loads();
    checked_lu_solve(team, lu, rows, sides);
    team.store(sides, x);
  }
};

template <class T>
struct CholeskyFactor {
  using value_type = T;

  Batch<T> A;
  Batch<int> status;

  [[nodiscard]] int scratch() const { return tile_size(A); }
  [[nodiscard]] int lanes() const { return A.rows; }

  template <class Team>
  WEFT_HOST_DEVICE void operator()(Team& team) const {
    const auto a = team.load(A.as_input());
    team.wait_for_loads();
    team.report(cholesky_factor(team, a), status);
    team.store(a, A);
  }
};

template <class T>
struct CholeskySolve {
  using value_type = T;

  Batch<const T> L;
  Batch<const T> b;
  Batch<T> x;

  [[nodiscard]] int scratch() const { return tile_size(L) + tile_size(x); }
  [[nodiscard]] int lanes() const { return L.rows; }

  template <class Team>
  WEFT_HOST_DEVICE void operator()(Team& team) const {
    const auto lower = team.load(L), sides = team.load(b);
    team.wait_for_loads();
    cholesky_solve(team, lower, sides);
    team.store(sides, x);
  }
};

/// With no rows in `R`, it isn't stored.
template <class T>
struct Qr {
  using value_type = T;

  Batch<const T> A;
  Batch<T> Q;
  Batch<T> R;

  [[nodiscard]] int scratch() const { return tile_size(A) + tile_size(A.cols, A.cols) + A.cols; }
  [[nodiscard]] int lanes() const { return max(A.cols, min(A.rows, 32)); }

  template <class Team>
  WEFT_HOST_DEVICE void operator()(Team& team) const {
    const auto a = team.load(A), r = team.template tile<T>(A.cols, A.cols);
    team.wait_for_loads();
    qr(team, a, team.template tile<RealOf<T>>(A.cols, 1), r);
    team.store(a, Q);
    team.store(r, R);
  }
};

template <class T>
struct LeastSquaresFit {
  using value_type = T;

  Batch<const T> A;
  Batch<const T> b;
  Batch<T> x;
  Batch<int> status;

  [[nodiscard]] int scratch() const { return tile_size(A) + tile_size(b) + A.cols; }
  [[nodiscard]] int lanes() const { return max(A.cols, min(A.rows, 32)); }

  template <class Team>
  WEFT_HOST_DEVICE void operator()(Team& team) const {
    const auto a = team.load(A), sides = team.load(b);
    team.wait_for_loads();
    team.report(least_squares(team, a, team.template tile<RealOf<T>>(A.cols, 1), sides), status);
    team.store(sides, x);
  }
};

/// With no rows in `vectors`, they aren't computed.
template <class T>
struct Eigh {
  using value_type = T;

  Batch<const T> A;
  Batch<RealOf<T>> values;
  Batch<T> vectors;
  Batch<int> status;

  [[nodiscard]] int scratch() const {
    return tile_size(A) + tile_size(A.rows, vectors.rows) + 2 * A.rows + 1;
  }
  [[nodiscard]] int lanes() const { return A.rows; }

  template <class Team>
  WEFT_HOST_DEVICE void operator()(Team& team) const {
    const auto a = team.load(A), rows = team.template tile<T>(A.rows, vectors.rows);
    const auto found = team.template tile<RealOf<T>>(A.rows, 1);
    team.wait_for_loads();
    team.report(eigh(team, a, team.template tile<T>(A.rows + 1, 1), found, rows), status);
    team.store(found, values);
    team.store(rows, vectors.transposed());
  }
};

}  // namespace weft::detail::batched
