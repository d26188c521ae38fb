// The operands of the batched benchmarks, with each matrix column-major as the peers need it.
#pragma once

#include <cstdint>

#include "support/compare.hpp"
#include "support/data.hpp"

namespace bench {

template <class Space>
struct Systems {
  /// `bytes` of random matrices of n x n.
  Systems(Space space, int size, std::int64_t bytes)
      : n(size),
        count(bytes / 8 / n / n),
        values(weft::copy_to(space, random_vector<double>(count * n * n, 1))),
        sides(weft::copy_to(space, random_vector<double>(count * n, 2))),
        solutions(space, count * n),
        status(space, count) {}

  [[nodiscard]] weft::ArrayView<double, 3, Space> matrices(
      weft::Vector<double, Space>& data) const {
    return weft::each_transposed(
        weft::ArrayView<double, 3, Space>(data.space(), data.data(), {count, n, n}));
  }
  [[nodiscard]] weft::ArrayView<double, 2, Space> vectors(weft::Vector<double, Space>& data) const {
    return {data.space(), data.data(), {count, n}};
  }

  void solve() {
    weft::batched_solve(matrices(values), vectors(sides), vectors(solutions), status);
  }

  /// A contender that leaves its x in `solutions`.
  template <class Run>
  [[nodiscard]] Contender solver(const char* name, Run run) {
    return {name, run, [this, run] {
              weft::set_zero(solutions);
              run();
              auto residuals = weft::copy_to(sides.space(), sides);
              weft::batched_gemv(-1, matrices(values), vectors(solutions), 1, vectors(residuals));
              require_near(weft::norm2(residuals), 0, 1e-13 * weft::norm2(solutions));
            }};
  }

  int n;
  std::int64_t count;
  weft::Vector<double, Space> values, sides, solutions;
  weft::Vector<int, Space> status;
};

/// Two column-major blocks of `rows` x `width`, and a square matrix.
template <class Space>
struct Blocks {
  Blocks(Space space, int height, int columns)
      : rows(height),
        width(columns),
        X(space, {rows, width}, weft::Layout::column_major),
        Y(space, {rows, width}, weft::Layout::column_major),
        C(space, {width, width}, weft::Layout::column_major) {
    weft::copy(random_vector<double>(X.size(), 1), X.flat());
    weft::copy(random_vector<double>(Y.size(), 2), Y.flat());
    weft::copy(random_vector<double>(C.size(), 3), C.flat());
  }

  int rows;
  int width;
  weft::DenseMatrix<double, Space> X, Y, C;
};

/// A contender for weft, whose `result` must be near the one that the peer writes there.
template <class Ours, class Theirs, class Space>
Contender agreeing(Ours ours, Theirs theirs, weft::VectorView<double, Space> result) {
  return {"weft", ours, [=] {
            theirs();
            auto difference = weft::copy_to(result.space(), result);
            weft::set_zero(result);
            ours();
            weft::axpy(-1, result, difference);
            require_near(weft::norm2(difference), 0, 1e-11 * weft::norm2(result));
          }};
}

}  // namespace bench
