// The Jacobi weights of a level's rows. They come from bounds that each row gives by itself, so the
// set-up estimates no eigenvalue.
#pragma once

#include <cstdint>

#include <weft/dense/reductions.hpp>
#include <weft/detail/arithmetic.hpp>
#include <weft/detail/hash.hpp>
#include <weft/distributed/detail/sums.hpp>
#include <weft/impl/generic/dense/find.hpp>
#include <weft/impl/generic/multigrid/rows.hpp>
#include <weft/precond/detail/common.hpp>

namespace weft::detail::multigrid {

/// For each coarse row, the sum of the moduli of the fine entries that it was added up from, and
/// the share of that which may be rounding errors. A diagonal entry below that share stands for a
/// null vector, such as the constant on a part of a pure Neumann problem.
template <class Space>
struct Magnitudes {
  Vector<double, Space> of_rows;
  double noise;
};

/// What the rows of a level show together. It is its own reducer.
struct Summary {
  using value_type = Summary;

  double first_bad_row = highest<double>;  // whose weight is zero or not finite
  double most_over_diagonal = 0;           // of the 1-norm
  /// The largest ratio of a magnitude to the 1-norm. That is about 1 over the Rayleigh quotient of
  /// the row's basis function, and so a lower estimate of the condition number.
  double most_cancellation = 0;

  [[nodiscard]] WEFT_HOST_DEVICE static Summary identity() { return {}; }
  WEFT_HOST_DEVICE Summary operator()(const Summary& a, const Summary& b) const {
    return {min(a.first_bad_row, b.first_bad_row), max(a.most_over_diagonal, b.most_over_diagonal),
            max(a.most_cancellation, b.most_cancellation)};
  }
};

/// A weight in half the bytes: a double's upper word, which has all of its range.
template <class T>
struct ShortWeight {
  std::uint32_t words[Real<T> ? 1 : 2];

  WEFT_HOST_DEVICE static ShortWeight of(T weight) {
    const Complex<double> parts(weight);
    ShortWeight cut{};
    for (int i = 0; i < (Real<T> ? 1 : 2); ++i)
      cut.words[i] = static_cast<std::uint32_t>(
          bits_as<std::uint64_t>(i == 0 ? parts.real() : parts.imag()) >> 32);
    return cut;
  }
  [[nodiscard]] WEFT_HOST_DEVICE T get() const {
    const auto part = [&](int i) { return bits_as<double>(std::uint64_t{words[i]} << 32); };
    if constexpr (Real<T>) {
      return part(0);
    } else {
      return {part(0), part(1)};
    }
  }
};

template <class T, class Space>
struct Weights {
  /// 1 over the row's 1-norm, with the phase of its diagonal entry, or 0 for a null row. The
  /// eigenvalues of W A are then at most 1 (Baker, Falgout, Kolev and Yang, 2011). A `ShortWeight`
  /// holds it.
  Vector<T, Space> smoother;
  /// The same for the prolongator, which needs the largest eigenvalue closely rather than safely.
  /// For the entries off the diagonal it takes twice their 2-norm if that is less, which is where
  /// the spectrum of a matrix with random signs ends. It falls to 0 as the row gets more dominant,
  /// or the step would cancel the basis functions.
  Vector<T, Space> prolongator;
  /// 1 for the rows that are so diagonally dominant that smoothing solves them, such as Dirichlet
  /// and penalty rows, and for null rows. They reach no coarse level.
  Vector<std::uint8_t, Space> is_left_out;
  Summary summary{};
};

/// With `scales`, the norms are those of S A S, for S = diag(scales). `magnitudes` are filled in if
/// they are empty, as on the finest level. Of the result, only `is_left_out` holds for ghosts too.
template <class T, class Space>
Weights<T, Space> weigh_rows(const AnyCsr<T, Space>& matrix, const Overlap<Space>& unknowns,
                             Magnitudes<Space>& magnitudes, const double* scales = nullptr) {
  constexpr double dominant = 0.2;
  const Space space = matrix.space;
  const std::int64_t n = matrix.rows;
  const bool is_finest = magnitudes.of_rows.empty();
  if (is_finest) magnitudes.of_rows = {space, n, uninitialized};
  Weights<T, Space> weights{
      {space, n, uninitialized}, {space, n, uninitialized}, {space, n, uninitialized}};
  const Rows<T> A(matrix);
  T *smoother = weights.smoother.data(), *prolongator = weights.prolongator.data();
  std::uint8_t* is_left_out = weights.is_left_out.data();
  double* magnitude = magnitudes.of_rows.data();
  const double noise = magnitudes.noise;
  Vector<float, Space> excess_storage(space, n, uninitialized);
  float* excess = excess_storage.data();
  each_row(
      space, n, WEFT_LAMBDA(std::int64_t i) {
        T diagonal{};
        for (const std::int64_t k : A.row(i)) diagonal = A.columns[k] == i ? A.values[k] : diagonal;
        const double size = modulus(diagonal);
        const double unit = div(1.0, scales != nullptr ? mul(size, scales[i]) : size);
        double sum = 0, squares = 0;  // off the diagonal, and relative to it
        for (const std::int64_t k : A.row(i)) {
          const std::int32_t j = A.columns[k];
          const double entry =
              scales != nullptr ? mul(modulus(A.values[k]), scales[j]) : modulus(A.values[k]);
          const double share = mul(j != i ? entry : 0, unit);
          sum = add(sum, share);
          squares = add(squares, mul(share, share));
        }
        if (is_finest) magnitude[i] = mul(size, add(1.0, sum));
        const bool is_null = !is_finest && !(size > mul(noise, magnitude[i]));
        const T inverse = div(T{1}, diagonal);
        smoother[i] = is_null ? T{} : ShortWeight<T>::of(div(inverse, add(1.0, sum))).get();
        prolongator[i] = is_null ? T{}
                                 : mul(min(1.0, mul(1.25, sum)),
                                       div(inverse, add(1.0, min(sum, mul(2.0, root(squares))))));
        is_left_out[i] = is_null || sum <= dominant;
        excess[i] = is_null ? 0 : static_cast<float>(sum);
      });
  unknowns.refresh(weights.is_left_out);

  const Slice own = unknowns.own();
  const std::int64_t first = first_index(unknowns.ranks());
  const auto row_summary = WEFT_LAMBDA(std::int64_t k) {
    const std::int64_t i = own.first + k;
    const bool is_bad = !is_finite(smoother[i]) || smoother[i] == T{};
    return Summary{is_bad ? static_cast<double>(first + k) : highest<double>,
                   add(1.0, double{excess[i]}), mul(modulus(smoother[i]), magnitude[i])};
  };
  const auto of_own = await<Summary>(space, [&](Summary* summary) {
    Backend<Space>::reduce(op, space, own.count, Summary{}, row_summary, StoreTo<Summary>{summary});
  });
  weights.summary = joined(unknowns.ranks(), of_own, Summary{});
  return weights;
}

/// Throws PivotError for the first row of the finest level that has no weight, on its owner.
template <class T, class Space>
void check_weights(const AnyCsr<T, Space>& matrix, const Overlap<Space>& unknowns,
                   const Summary& summary) {
  if (!is_finite(summary.first_bad_row)) return;
  const auto row = static_cast<std::int64_t>(summary.first_bad_row);
  if (unknowns.ranks() != nullptr && !unknowns.ranks()->owns(row)) return;
  const std::int64_t i = row - unknowns.global().shift;
  const Rows<T> A(matrix);
  const auto diagonal =
      tabulate<T>(matrix.space, 1, WEFT_LAMBDA(std::int64_t /*k*/) { return A.at(i, i); });
  if (fetch(diagonal.view(), 0) == T{})
    fail_pivot(op, "diagonal entry", row, "zero or missing, as in a saddle point system");
  fail_pivot(op, "1-norm", row, "not finite, or out of range");
}

/// Whether A is Hermitian apart from the rows that are left out, which Dirichlet conditions may
/// have cleared without their columns. It adds up all entries, scaled to about 1, with
/// pseudo-random factors under which a Hermitian pair cancels. That needs no search for an entry's
/// mirror. Waits.
template <class T, class Space>
bool is_hermitian(const AnyCsr<T, Space>& matrix, const Overlap<Space>& unknowns,
                  const Weights<T, Space>& weights) {
  constexpr double tolerance = 1e-6;
  const Rows<T> A(matrix);
  const T* weight = weights.smoother.data();
  const std::uint8_t* is_left_out = weights.is_left_out.data();
  auto roots = tabulate<double>(
      matrix.space, matrix.rows,
      WEFT_LAMBDA(std::int64_t i) { return is_left_out[i] != 0 ? 0 : root(modulus(weight[i])); });
  unknowns.refresh(roots);
  const double* scale = roots.data();
  const GlobalIndex global = unknowns.global();
  const auto skews = tabulate<double>(
      matrix.space, unknowns.own().count, WEFT_LAMBDA(std::int64_t own) {
        const std::int64_t i = global.below + own, row = global(i);
        double sum = 0;
        for (const std::int64_t k : A.row(i)) {
          const std::int32_t j = A.columns[k];
          const std::int64_t column = global(j);
          const Complex<double> entry(mul(scale[j], A.values[k]));
          const auto sign = static_cast<std::int32_t>(j > i) - static_cast<std::int32_t>(j < i);
          const auto factor = static_cast<std::int32_t>(hash(row + column, row ^ column) >> 32) / 2;
          sum = add(sum, mul(static_cast<double>(sign * factor), entry.real()));
          if (ComplexValue<T>) sum = add(sum, mul(static_cast<double>(factor), entry.imag()));
        }
        return mul(mul(0x1p-30, scale[i]), sum);
      });
  const auto skew = distributed::sum<double, Space>(unknowns.ranks(), skews);
  return modulus(skew) <= mul(tolerance, root(static_cast<double>(unknowns.global_size())));
}

/// Where the unknowns of a Hermitian A have different units, such as the displacements and
/// rotations of a shell, 1-norms are far larger than the diagonal. They are then taken as if that
/// were 1.
template <class T, class Space>
Weights<T, Space> balanced(const AnyCsr<T, Space>& matrix, const Overlap<Space>& unknowns,
                           Magnitudes<Space>& magnitudes, const Weights<T, Space>& weights) {
  const Rows<T> A(matrix);
  const T* weight = weights.smoother.data();
  auto scales = tabulate<double>(
      matrix.space, matrix.rows, WEFT_LAMBDA(std::int64_t i) {
        return weight[i] != T{} ? div(1.0, root(modulus(A.at(i, i)))) : 0;
      });
  unknowns.refresh(scales);
  return weigh_rows(matrix, unknowns, magnitudes, scales.data());
}

/// The adjoint of A, on A's own pattern.
template <class T, class Space>
Vector<T, Space> adjoint_values(const AnyCsr<T, Space>& matrix, const Overlap<Space>& unknowns) {
  const auto own = distributed::own_rows(matrix, unknowns.own());
  const GhostRows<Space> ghosts(own, unknowns.numbering(), unknowns);
  const auto fetched = ghosts(own);
  const std::int64_t shift =
      ghosts.columns() ? ghosts.columns()->own().first - unknowns.own().first : 0;
  const Rows<T> A(matrix), mirrors(fetched.csr);
  return tabulate_entries<T>(
      matrix, WEFT_LAMBDA(std::int64_t i, std::int64_t k) {
        return conjugated(mirrors.at(A.columns[k], i + shift));
      });
}

/// The prolongator's weights for that adjoint. A row that has lost its entries, as where pure
/// upwinding stores none downwind, isn't smoothed.
template <class T, class Space>
Vector<T, Space> adjoint_weights(const AnyCsr<T, Space>& matrix, const T* adjoint,
                                 const T* weights) {
  const Rows<T> A(matrix);
  return tabulate<T>(
      matrix.space, matrix.rows, WEFT_LAMBDA(std::int64_t i) {
        double own = 0, mirrored = 0;
        for (const std::int64_t k : A.row(i)) {
          own = add(own, A.columns[k] != i ? modulus(A.values[k]) : 0);
          mirrored = add(mirrored, A.columns[k] != i ? modulus(adjoint[k]) : 0);
        }
        return mul(mirrored < own ? div(mirrored, own) : 1, conjugated(weights[i]));
      });
}

}  // namespace weft::detail::multigrid
