// The task of a batched product. An entry starts from zero, and adds its terms in order by
// `mul_add`.
#pragma once

#include <weft/batched/detail/batch.hpp>
#include <weft/batched/detail/team.hpp>
#include <weft/space/launch_size.hpp>

namespace weft::detail::batched {

/// `Rows` x `Cols` sums, which stay in registers, so that each load serves several products.
template <class V, int Rows, int Cols>
struct Accumulators {
  V at[Rows][Cols];

  WEFT_HOST_DEVICE Accumulators() {
    each([&](int r, int c) { at[r][c] = constant<V>(0); });
  }

  /// Adds `left(r, k) * right(k, c)` for each k in turn.
  template <class Left, class Right>
  WEFT_HOST_DEVICE void add(int terms, const Left& left, const Right& right) {
    for (int k = 0; k < terms; ++k) {
      V column[Rows], row[Cols];
      in_turn(0, Rows, [&](int r) { column[r] = left(r, k); });
      in_turn(0, Cols, [&](int c) { row[c] = right(k, c); });
      each([&](int r, int c) { at[r][c] = mul_add(column[r], row[c], at[r][c]); });
    }
  }

  template <class Body>
  WEFT_HOST_DEVICE static void each(const Body& body) {
    in_turn(0, Rows, [&](int r) { in_turn(0, Cols, [&](int c) { body(r, c); }); });
  }
};

/// c = alpha * a * b + beta * c, where `b(k, j)` gives the second factor. A lane takes `Rows` x
/// `Cols` entries, which are spread over c, so that neighbouring lanes read neighbouring elements.
template <int Rows, int Cols, class Team, class T, class V, class Right>
WEFT_HOST_DEVICE void multiply_tiles(const Team& team, T alpha, const Tile<V>& a, const Right& b,
                                     T beta, const Tile<V>& c) {
  const int down = div_up(c.rows(), Rows), across = div_up(c.cols(), Cols);
  team.for_each(0, down * across, [&](int part) {
    const int top = part / across, left = part % across;
    Accumulators<V, Rows, Cols> sums;
    sums.add(
        a.cols(), [&](int r, int k) { return a(min(top + r * down, c.rows() - 1), k); },
        [&](int k, int s) { return b(k, min(left + s * across, c.cols() - 1)); });
    sums.each([&](int r, int s) {
      const int i = top + r * down, j = left + s * across;
      if (i >= c.rows() || j >= c.cols()) return;
      const V product = times(alpha, sums.at[r][s]);
      c(i, j) = beta == T{} ? product : add(product, times(beta, c(i, j)));
    });
  });
}

/// How many rows a lane takes at once, with 4 columns.
template <class T>
inline constexpr int product_rows = ComplexValue<T> ? 2 : 4;

template <class T, int Cols = 4>
struct Multiply {
  using value_type = T;

  Coefficient<T> alpha;
  Batch<const T> A;
  Batch<const T> B;
  Coefficient<T> beta;
  Batch<T> C;

  [[nodiscard]] int scratch() const { return tile_size(A) + tile_size(B) + tile_size(C); }
  [[nodiscard]] int lanes() const {
    return is_thin() ? C.rows * C.cols : div_up(C.rows, product_rows<T>) * div_up(C.cols, Cols);
  }

  template <class Team>
  WEFT_HOST_DEVICE void operator()(Team& team) const {
    const T keep = beta.get();
    const auto a = team.load(A), b = team.load(B);
    const auto c = keep == T{} ? team.template tile<T>(C.rows, C.cols) : team.load(C.as_input());
    team.wait_for_loads();
    if constexpr (ComplexValue<T>) {
      if (A.conjugated) tabulate(team, a, [&](int i, int j) { return conjugated(a(i, j)); });
      if (B.conjugated) tabulate(team, b, [&](int i, int j) { return conjugated(b(i, j)); });
    }
    if (is_thin()) {
      multiply_tiles<1, 1>(team, alpha.get(), a, b, keep, c);
    } else {
      multiply_tiles<product_rows<T>, Cols>(team, alpha.get(), a, b, keep, c);
    }
    team.store(c, C);
  }

 private:
  [[nodiscard]] WEFT_HOST_DEVICE bool is_thin() const { return C.rows < 4 || C.cols < 4; }
};

}  // namespace weft::detail::batched
