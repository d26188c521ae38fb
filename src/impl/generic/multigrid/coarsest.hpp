// The dense inverse of the coarsest level, by Gauss-Jordan elimination with a launch for each
// pivot.
#pragma once

#include <cstdint>
#include <utility>

#include <weft/dense/reductions.hpp>
#include <weft/impl/generic/multigrid/weights.hpp>

namespace weft::detail::multigrid {

template <class T, class Space>
struct Inverse {
  Vector<T, Space> values;  // row-major
  double least_pivot;       // relative to the magnitudes that it was added up from
};

/// One step, from one copy of the matrix to the other. Each row ends with its magnitude, which goes
/// through the elimination in moduli.
template <class T>
struct Elimination {
  static constexpr int run = 8;  // the columns of a thread

  const T* from;
  T* to;
  double* shares;  // of each pivot in its magnitude
  int n;
  int k;
  double noise;
  const T* weights;
  double total;  // of all rows' magnitudes, which bounds each, before its weight

  WEFT_HOST_DEVICE void operator()(std::int64_t task) const {
    const int runs = div_up(n, run), i = static_cast<int>(task) / runs,
              first = static_cast<int>(task) % runs * run;
    const T *pivot_row = from + k * (n + 1), *row = from + i * (n + 1);
    T* out = to + i * (n + 1);
    const double magnitude = real_part(pivot_row[n]), size = modulus(pivot_row[k]);
    // A pivot that is only rounding errors marks a null vector. Taking 1 for it ties that unknown
    // down, and a consistent system still gets a solution. Data with few digits leave larger
    // errors, which matter where they would make the inverse indefinite.
    const bool is_null =
        !(size > mul(real_part(pivot_row[k]) < 0 ? root(noise) : noise, magnitude));
    const T inverse = is_null ? T{1} : div(T{1}, pivot_row[k]);
    const T factor = i == k ? -inverse : mul(row[k], inverse);
    for (int j = first; j < min(first + run, n); ++j)
      out[j] = j == k ? -factor : sub(i == k ? T{} : row[j], mul(factor, pivot_row[j]));
    if (first > 0) return;
    out[n] = min(add(real_part(row[n]), mul(modulus(factor), magnitude)),
                 mul(modulus(weights[i]), total));
    if (i == k) shares[k] = is_null ? 1 : div(size, magnitude);
  }
};

/// The inverse of W A. If A is singular, it is that of A with a few diagonal entries raised. Waits.
template <class T, class Space>
Inverse<T, Space> invert(const AnyCsr<T, Space>& matrix, const T* weights,
                         const Magnitudes<Space>& magnitudes) {
  const Space space = matrix.space;
  const auto n = static_cast<int>(matrix.rows);
  const Rows<T> A(matrix);
  const double* magnitude = magnitudes.of_rows.data();
  auto from = tabulate<T>(
      space, matrix.rows * (n + 1), WEFT_LAMBDA(std::int64_t e) {
        const std::int64_t i = e / (n + 1), j = e % (n + 1);
        return j < n ? mul(weights[i], A.at(i, j)) : T(mul(modulus(weights[i]), magnitude[i]));
      });
  const double total = weft::sum(magnitudes.of_rows);
  Vector<T, Space> to(space, from.size(), uninitialized);
  Vector<double, Space> shares(space, n, uninitialized);
  for (int k = 0; k < n; ++k) {
    Backend<Space>::for_each(op, space, matrix.rows * div_up(n, Elimination<T>::run),
                             Elimination<T>{from.data(), to.data(), shares.data(), n, k,
                                            magnitudes.noise, weights, total},
                             4096);
    std::swap(from, to);
  }
  const T* padded = from.data();
  return {tabulate<T>(
              space, matrix.rows * n, WEFT_LAMBDA(std::int64_t e) { return padded[e + e / n]; }),
          weft::min(shares)};
}

/// The pattern with all of its entries.
template <class Space>
OwnedPattern<Space> full_pattern(Space space, std::int64_t n) {
  OwnedPattern<Space> pattern(space, n, n, n * n);
  const WritableIndices offsets = pattern.offsets.out(), columns = pattern.columns.out();
  each_row(
      space, n * n + 1, WEFT_LAMBDA(std::int64_t e) {
        if (e <= n) offsets.set(e, e * n);
        if (e < n * n) columns.set(e, e % n);
      });
  return pattern;
}

}  // namespace weft::detail::multigrid
