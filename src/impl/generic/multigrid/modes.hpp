// The near null space B, and its QR factorisation on each aggregate. Q is the tentative
// prolongator, and R holds the next level's B.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include <weft/batched/detail/cholesky.hpp>
#include <weft/dense/array.hpp>
#include <weft/impl/generic/multigrid/aggregates.hpp>
#include <weft/multigrid/options.hpp>

namespace weft::detail::multigrid {

/// A near null space.
template <class T, class Space>
struct Modes {
  Vector<T, Space> values;  // row-major
  std::int32_t count;
  std::int32_t block_size;
  bool is_constant;  // It then has no values, and is the constant vector on every level.

  [[nodiscard]] const T* data() const { return is_constant ? nullptr : values.data(); }
};

/// The block size that the first mode shows by moving one unknown of each node, or else 1.
template <class T, class Space>
std::int64_t block_size_of(const DenseMatrix<T, Space>& given, const Ranges* ranks) {
  const std::int64_t n = given.rows(), count = given.cols();
  const std::int64_t first = first_index(ranks), total = global_size(ranks, n);
  const T* B = given.data();
  for (std::int64_t size = min(count, total); size > 1; --size) {
    if (total % size != 0) continue;
    const std::int64_t stray = find_first(
        op, given.space(), n,
        WEFT_LAMBDA(std::int64_t i) { return B[i * count] != T{} && (first + i) % size != 0; });
    if (joined(ranks, n - stray, Max<std::int64_t>{}) == 0) return size;
  }
  return 1;
}

/// Gives the modes norms near 1, and takes the first `block_size` out of the others. That turns
/// rotations about the origin into ones about the centroid, which keep their digits on an
/// aggregate.
template <class T, class Space>
void normalise(Modes<T, Space>& modes, const Ranges* ranks) {
  constexpr double rounding = 0x1p-44;
  const auto mode = [&](std::int32_t m) {
    return DenseMatrixView<T, Space>(modes.values.space(), modes.values.data(),
                                     {modes.values.size() / modes.count, modes.count})
        .slice(all, m);
  };
  std::vector<double> norms;
  for (std::int32_t m = 0; m < modes.count; ++m) {
    double norm = distributed::norm2<T, Space>(ranks, mode(m));
    if (!std::isnormal(norm) && (norm != 0 || m == 0)) {
      fail<ArgumentError>(op, ": vector ", m,
                          " (counted from 0) of the near null space is zero, or has an Inf or NaN");
    }
    if (m >= modes.block_size && norm > 0) {
      for (std::int32_t u = 0; u < modes.block_size; ++u) {
        const double size = norms[static_cast<std::size_t>(u)];
        if (size == 0) continue;
        const T share = distributed::dot<T, Space>(ranks, mode(u), mode(m));
        axpy(-div(share, mul(size, size)), mode(u), mode(m));
      }
      // Nothing is left of the rotation about a line that holds all nodes.
      const double left = distributed::norm2<T, Space>(ranks, mode(m));
      norm = left > mul(rounding, norm) && std::isnormal(left) ? left : 0;
    }
    const double factor = norm > 0 ? std::ldexp(1.0, -std::ilogb(norm)) : 0;
    scale(factor, mode(m));
    norms.push_back(mul(factor, norm));
  }
}

/// The caller's modes, in this rank's rows. If there are none, each unknown of a node gets a
/// constant.
template <class T, class Space>
Modes<T, Space> finest_modes(const DenseMatrix<T, Space>& given, const Ranges* ranks,
                             const MultigridOptions& options) {
  const Space space = given.space();
  if (given.cols() > most_block_size)
    fail<LimitError>(op, ": the near null space has ", given.cols(), " vectors, but the most is ",
                     most_block_size);
  const auto block = static_cast<std::int32_t>(options.block_size ? *options.block_size
                                                                  : block_size_of(given, ranks));
  if (given.cols() == 0) {
    return {
        tabulate<T>(
            space, block > 1 ? given.rows() * block : 0,
            WEFT_LAMBDA(std::int64_t i) { return i / block % block == i % block ? T{1} : T{}; }),
        block, block, block == 1};
  }
  Modes<T, Space> modes{copy_to(space, given.flat()), static_cast<std::int32_t>(given.cols()),
                        block, false};
  normalise(modes, ranks);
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
/// of the fine ones. `modes` and `of_row` are on `unknowns`, and `sources` has all members of this
/// rank's aggregates. The result has their R, and the inverses of the ghosts too.
template <class T, class Space>
Factors<T, Space> factorise_modes(const Modes<T, Space>& modes,
                                  const Vector<std::int32_t, Space>& of_row,
                                  const Overlap<Space>& unknowns, const Overlap<Space>& sources,
                                  const Overlap<Space>& reached) {
  const Space space = of_row.space();
  const std::int64_t n = sources.size(), aggregates = reached.own().count;
  const int count = modes.count;
  const GlobalIndex global = reached.global();
  const std::int32_t* local = of_row.data();
  const auto numbers = tabulate<std::int32_t>(
      space, of_row.size(), WEFT_LAMBDA(std::int64_t i) {
        return local[i] != none ? static_cast<std::int32_t>(global(local[i])) : none;
      });
  const auto of_source = sources.from(unknowns, numbers);
  const std::int32_t* of = of_source.data;
  const std::int64_t lowest = first_index(reached.ranks());
  const auto keys = tabulate<std::int32_t>(
      space, n, WEFT_LAMBDA(std::int64_t i) {
        const std::int64_t a = of[i] - lowest;
        return a >= 0 && a < aggregates ? static_cast<std::int32_t>(a + 1) : 0;
      });
  Vector<std::int32_t, Space> sorted(space, n, uninitialized),
      starts(space, aggregates + 2, uninitialized);
  const auto order = sorting_order<std::int32_t>(op, keys.data(), aggregates + 1, sorted.view());
  offsets_of_sorted(op, space, sorted.data(), n, {footprint(starts.view())});

  const std::int32_t *members = order.data(), *first = starts.data() + 1;
  const auto rows = sources.from(unknowns, modes.values, count);
  const T* B = rows.data;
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
  factors.inverse = reached.extended(std::move(factors.inverse), square);
  return factors;
}

}  // namespace weft::detail::multigrid
