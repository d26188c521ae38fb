// A team is the lanes that work together on one small system, whose matrices they hold in tiles:
//
//   team.for_each(begin, end, body)  runs `body(i)` for each i on some lane, between two barriers
//   team.swap_rows(tile, k, other)   exchanges row k with a later one, or with itself
//   team.in_any_system(condition)    whether it holds in any of the systems that run in lockstep
//
// Outside `for_each`, all lanes run the same code, and only read the tiles. One lane computes each
// sum, in a fixed order, so the size of the team changes no bit.
#pragma once

#include <cstddef>
#include <type_traits>

#include <weft/batched/detail/numbers.hpp>
#include <weft/macros.hpp>

namespace weft::detail::batched {

/// An odd pitch spreads a column over the banks of shared memory, or the sets of a cache.
WEFT_HOST_DEVICE constexpr int tile_pitch(int cols) { return cols | 1; }
WEFT_HOST_DEVICE constexpr int tile_size(int rows, int cols) { return rows * tile_pitch(cols); }

/// A row-major matrix in a team's scratch memory.
template <class V>
class Tile {
 public:
  using value_type = V;

  WEFT_HOST_DEVICE Tile(V* data, int rows, int cols) : data_(data), rows_(rows), cols_(cols) {}

  [[nodiscard]] WEFT_HOST_DEVICE int rows() const { return rows_; }
  [[nodiscard]] WEFT_HOST_DEVICE int cols() const { return cols_; }
  WEFT_HOST_DEVICE V& operator()(int i, int j) const {
    return data_[std::ptrdiff_t{i} * tile_pitch(cols_) + j];
  }

 private:
  V* data_;
  int rows_;
  int cols_;
};

/// Takes a tile from the scratch memory at `free`, whose numbers are no smaller than the tile's.
template <class V, class Number>
WEFT_HOST_DEVICE Tile<V> take_tile(Number*& free, int rows, int cols) {
  const Tile<V> tile(reinterpret_cast<V*>(free), rows, cols);
  free += tile_size(rows, cols);
  return tile;
}

/// A caller's `T[Rows][Cols]` as a tile. Its sizes are constants, so loops unroll, and it can stay
/// in registers.
template <class T, int Rows, int Cols>
struct FixedTile {
  using value_type = std::remove_const_t<T>;

  WEFT_HOST_DEVICE static constexpr int rows() { return Rows; }
  WEFT_HOST_DEVICE static constexpr int cols() { return Cols; }
  WEFT_HOST_DEVICE T& operator()(int i, int j) const { return data[i][j]; }

  T (&data)[Rows][Cols];
};

/// The same for a `T[Rows]`.
template <class T, int Rows>
struct FixedColumn {
  using value_type = std::remove_const_t<T>;

  WEFT_HOST_DEVICE static constexpr int rows() { return Rows; }
  WEFT_HOST_DEVICE static constexpr int cols() { return 1; }
  WEFT_HOST_DEVICE T& operator()(int i, int /*j*/) const { return data[i]; }

  T (&data)[Rows];
};

template <class Matrix>
using NumberOf = typename std::remove_const_t<Matrix>::value_type;

/// A team of one thread.
struct Solo {
  template <class Body>
  WEFT_HOST_DEVICE static void for_each(int begin, int end, const Body& body) {
    WEFT_DETAIL_UNROLL
    for (int i = begin; i < end; ++i) body(i);
  }

  template <class Mask>
  WEFT_HOST_DEVICE static bool in_any_system(Mask condition) {
    return any(condition);
  }

  /// It never indexes by `other`, which would take a fixed tile out of the registers.
  template <class Matrix>
  WEFT_HOST_DEVICE static void swap_rows(const Matrix& a, int k, int other) {
    for_each(k + 1, a.rows(), [&](int i) {
      if (other == i) exchange_where(true, a, k, i);
    });
  }

  template <class Mask, class Matrix>
  WEFT_HOST_DEVICE static void exchange_where(Mask condition, const Matrix& a, int k, int i) {
    for_each(0, a.cols(), [&](int j) {
      const NumberOf<Matrix> upper = a(k, j), lower = a(i, j);
      a(k, j) = select(condition, lower, upper);
      a(i, j) = select(condition, upper, lower);
    });
  }
};

/// `body(i)` for each i in turn, on the calling lane. It unrolls for a fixed tile.
template <class Body>
WEFT_HOST_DEVICE void in_turn(int begin, int end, const Body& body) {
  Solo::for_each(begin, end, body);
}

/// a(i, j) = element(i, j), which may read a(i, j) and no other element of `a`.
template <class Team, class Matrix, class Element>
WEFT_HOST_DEVICE void tabulate(const Team& team, const Matrix& a, const Element& element) {
  team.for_each(0, a.rows(),
                [&](int i) { in_turn(0, a.cols(), [&](int j) { a(i, j) = element(i, j); }); });
}

template <class Team, class Matrix>
WEFT_HOST_DEVICE void set_identity(const Team& team, const Matrix& a) {
  tabulate(team, a, [](int i, int j) { return constant<NumberOf<Matrix>>(i == j ? 1 : 0); });
}

/// Fills a failed system's `a` with NaN, so that it can't pass for a result.
template <class Team, class Index, class Matrix>
WEFT_HOST_DEVICE void spoil_if_failed(const Team& team, Index status, const Matrix& a) {
  if (team.in_any_system(!(status == Index(0))))
    tabulate(team, a, [&](int i, int j) { return unless_failed(status, a(i, j)); });
}

}  // namespace weft::detail::batched
