// The near null space B, and its QR factorisation on each aggregate. Q is the tentative
// prolongator, and R holds the next level's B.
#pragma once

#include <cmath>
#include <cstdint>
#include <utility>

#include <weft/batched/detail/cholesky.hpp>
#include <weft/dense/array.hpp>
#include <weft/impl/generic/multigrid/aggregates.hpp>
#include <weft/multigrid/options.hpp>

namespace weft::detail::multigrid {

/// A near null space. With no values, it is the constant vector, as it then is on every level.
template <class T, class Space>
struct Modes {
  Vector<T, Space> values;  // row-major
  std::int32_t count;
  std::int32_t block_size;

  [[nodiscard]] const T* data() const { return values.empty() ? nullptr : values.data(); }
};

/// The block size that the first mode shows by moving one unknown of each node, or else 1.
template <class T, class Space>
std::int64_t block_size_of(const DenseMatrix<T, Space>& given) {
  const std::int64_t n = given.rows(), count = given.cols();
  const T* B = given.data();
  for (std::int64_t size = min(count, n); size > 1; --size) {
    if (n % size == 0 && n == find_first(
                                  op, given.space(), n, WEFT_LAMBDA(std::int64_t i) {
                                    return B[i * count] != T{} && i % size != 0;
                                  })) {
      return size;
    }
  }
  return 1;
}

/// The caller's modes. If there are none, each unknown of a node gets a constant.
template <class T, class Space>
Modes<T, Space> finest_modes(const DenseMatrix<T, Space>& given, const MultigridOptions& options) {
  constexpr std::int64_t most_modes = 64;
  const Space space = given.space();
  if (given.cols() > most_modes)
    fail<LimitError>(op, ": the near null space has ", given.cols(), " vectors, but the most is ",
                     most_modes);
  const auto block =
      static_cast<std::int32_t>(options.block_size ? *options.block_size : block_size_of(given));
  if (given.cols() == 0) {
    return {
        tabulate<T>(
            space, block > 1 ? given.rows() * block : 0,
            WEFT_LAMBDA(std::int64_t i) { return i / block % block == i % block ? T{1} : T{}; }),
        block, block};
  }
  const auto count = static_cast<std::int32_t>(given.cols());
  Modes<T, Space> modes{copy_to(space, given.flat()), count, block};
  for (std::int32_t m = 0; m < count; ++m) {
    const auto mode = modes.values.view().slice(m, given.rows(), count);
    const double norm = norm2(mode);
    if (norm == 0 && m > 0) continue;  // as the rotation about a line that holds all nodes is
    if (!std::isnormal(norm)) {
      fail<ArgumentError>(op, ": vector ", m,
                          " (counted from 0) of the near null space is zero, or has an Inf or NaN");
    }
    scale(std::ldexp(1.0, -std::ilogb(norm)), mode);
  }
  return modes;
}

/// The transpose of a row-major matrix, as the batched algorithms take a matrix.
template <class T>
struct Transposed {
  using value_type = T;

  [[nodiscard]] WEFT_HOST_DEVICE int rows() const { return order; }
  [[nodiscard]] WEFT_HOST_DEVICE int cols() const { return order; }
  WEFT_HOST_DEVICE T& operator()(int i, int j) const { return data[j * order + i]; }

  T* data;
  int order;
};

/// Factorises the upper triangle of a Gram matrix as R' R, in place, and writes the inverse of R. A
/// mode that depends on the earlier ones gets a zero row in R, and a zero column in the inverse.
template <class T>
WEFT_HOST_DEVICE void factorise_gram(Transposed<T> lower, Transposed<T> inverse) {
  constexpr double rounding = 0x1p-42;
  const batched::Solo solo;
  std::uint64_t dependent = 0;
  batched::cholesky_columns(solo, lower, [&](int k, T whole, double left) {
    if (left > mul(rounding, real_part(whole))) return root(left);
    dependent |= std::uint64_t{1} << k;
    return infinity<double>;  // which zeroes the column
  });
  const auto is_dependent = [&](int k) { return (dependent >> k & 1) != 0; };
  const auto with_ones = [&](int i, int k) {
    return i == k && is_dependent(k) ? T{1} : lower(i, k);
  };
  batched::set_identity(solo, inverse);
  batched::substitute<batched::Substitution::forward>(solo, lower.order, with_ones, inverse);
  for (int k = 0; k < lower.order; ++k) {
    if (!is_dependent(k)) continue;
    lower(k, k) = T{};
    for (int j = 0; j <= k; ++j) inverse(k, j) = T{};
  }
}

/// Each aggregate's R and its inverse, row-major.
template <class T, class Space>
struct Factors {
  Vector<T, Space> upper;
  Vector<T, Space> inverse;
};

/// Cholesky QR. The columns of Q get a mean square of 1, so that all coarse unknowns have the units
/// of the fine ones. `aggregate_of` has an element for each row.
template <class T, class Space>
Factors<T, Space> factorise_modes(const Modes<T, Space>& modes,
                                  const Vector<std::int32_t, Space>& aggregate_of,
                                  std::int64_t aggregates) {
  const Space space = aggregate_of.space();
  const std::int64_t n = aggregate_of.size();
  const int count = modes.count;
  const std::int32_t* of = aggregate_of.data();
  const auto keys =
      tabulate<std::int32_t>(space, n, WEFT_LAMBDA(std::int64_t i) { return of[i] + 1; });
  Vector<std::int32_t, Space> sorted(space, n, uninitialized),
      starts(space, aggregates + 2, uninitialized);
  const auto order = sorting_order<std::int32_t>(op, keys.data(), aggregates + 1, sorted.view());
  offsets_of_sorted(op, space, sorted.data(), n, {footprint(starts.view())});

  const std::int32_t *members = order.data(), *first = starts.data() + 1;
  const T* B = modes.data();
  const int square = count * count;
  Factors<T, Space> factors{
      tabulate<T>(
          space, aggregates * square,
          WEFT_LAMBDA(std::int64_t e) {
            const std::int64_t a = e / square, i = e % square / count, j = e % count;
            T sum{};
            for (std::int32_t k = first[a]; i <= j && k < first[a + 1]; ++k) {
              const T* row = B + std::int64_t{members[k]} * count;
              sum = add(sum, conj_mul(row[i], row[j]));
            }
            return div(sum, static_cast<double>(max(first[a + 1] - first[a], 1)));
          }),
      {space, aggregates * square, uninitialized}};
  T *upper = factors.upper.data(), *inverse = factors.inverse.data();
  each_row(
      space, aggregates, WEFT_LAMBDA(std::int64_t a) {
        factorise_gram<T>({upper + a * square, count}, {inverse + a * square, count});
      });
  return factors;
}

}  // namespace weft::detail::multigrid
