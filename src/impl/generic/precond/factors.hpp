// The numeric phase of the triangular factors, and their solves. triangles.hpp has the symbolic
// phase. Where there are two triangles, the first has a unit diagonal.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <utility>

#include <weft/dense/copy.hpp>
#include <weft/impl/generic/lambda.hpp>
#include <weft/impl/generic/precond/definite.hpp>
#include <weft/impl/generic/precond/kernels.hpp>
#include <weft/impl/generic/precond/pivots.hpp>
#include <weft/impl/generic/precond/triangles.hpp>
#include <weft/precond/detail/factors.hpp>

namespace weft::detail {

template <class T, class Space>
struct FactorState final : Factors {
  FactorState(Space space, FactorPatterns<Space> found)
      : patterns(std::move(found)),
        values{Vector<T, Space>(space), Vector<T, Space>(space)},
        pivots(space) {}

  FactorPatterns<Space> patterns;
  Vector<T, Space> values[2];
  Vector<T, Space> pivots;  // the diagonal of the last triangle, or nothing for ones
  std::uint64_t fingerprint = 0;
};

template <class T, class Space>
Vector<T, Space> gather_pivots(const Factoring& how, VectorView<const std::int64_t, Space> diagonal,
                               const T* values) {
  Vector<T, Space> pivots(diagonal.space(), diagonal.size(), uninitialized);
  const bool is_real = how.kind == Factoring::Kind::ic;
  assign(
      how.op, pivots.view(), WEFT_LAMBDA(std::int64_t row) {
        const T pivot = diagonal[row] < 0 ? T{} : values[diagonal[row]];
        return is_real ? T(real_part(pivot)) : pivot;
      });
  return pivots;
}

template <class T, class Space>
struct Eliminated {
  Vector<T, Space> values;  // of `patterns.whole`
  Vector<T, Space> pivots;
  double shift;
};

/// The incomplete factorisation of A, with its diagonal multiplied by 1 + shift.
template <class T, class Space>
Eliminated<T, Space> eliminated(const Factoring& how, const FactorPatterns<Space>& patterns,
                                const Dependencies& whole, const TrianglePattern<Space>& lower,
                                const AnyCsr<T, Space>& A, double shift) {
  const std::int64_t* diagonal = patterns.diagonal.data();
  const AnyIndices sources = patterns.sources.view();
  const bool is_mirrored = how.kind == Factoring::Kind::ic, reads_upper = patterns.reads_upper;
  const auto boost = static_cast<RealOf<T>>(1 + shift);
  Vector<T, Space> storage(A.space, sources.size > 0 ? sources.size : A.entries(), uninitialized);
  T* values = storage.data();
  for_each_entry(
      how.op, A.space, whole.offsets, whole.rows, 0, storage.size(),
      WEFT_LAMBDA(std::int64_t row, std::int64_t k) {
        const std::int64_t source = sources.size > 0 ? sources[k] : k;
        const T value = source < A.entries() ? A.values[source] : T{};
        const bool is_image = is_mirrored && (k < diagonal[row]) == reads_upper;
        values[k] = k == diagonal[row] ? mul(boost, value) : is_image ? conjugated(value) : value;
      });
  auto factored = PrecondKernels<Space>::eliminate(how.op, Eliminate{whole, diagonal},
                                                   lower.schedule, std::move(storage));
  auto pivots = gather_pivots(how, patterns.diagonal.view(), factored.data());
  return {std::move(factored), std::move(pivots), shift};
}

/// Incomplete Cholesky can meet a pivot of the wrong sign although A is definite. The shift is then
/// doubled until none is left, as it must be once the diagonal dominates (Manteuffel, 1980).
template <class T, class Space>
Eliminated<T, Space> shifted_cholesky(const Factoring& how, const FactorPatterns<Space>& patterns,
                                      const Dependencies& whole,
                                      const TrianglePattern<Space>& lower,
                                      const AnyCsr<T, Space>& A) {
  using R = RealOf<T>;
  constexpr double first_shift = 0x1p-10;
  const MirroredValues<T> values{A.values, patterns.sources.view(), patterns.diagonal.data()};
  for (double shift = how.shift;; shift = std::max(2 * shift, first_shift)) {
    auto found = eliminated(how, patterns, whole, lower, A, shift);
    // The exact factor's pivots exceed the shift, and one far below it would spoil M.
    const bool is_first = shift == how.shift;
    const R margin = is_first ? 8 * epsilon<R> : static_cast<R>(shift / 2);
    const std::int64_t row = first_weak_pivot<T, Space>(how.op, values, found.pivots, margin);
    if (row == A.rows) return found;
    if (is_first) check_may_be_definite(how.op, A.space, whole, values, static_cast<R>(1 + shift));
    if (shift > 4 * (1 + how.shift) * static_cast<double>(A.rows))
      fail_pivot(how.op, "pivot", row, "out of range; scale A");
  }
}

/// Whether A has an entry below its diagonal if `lower`, or else above. With `nonzero`, stored
/// zeros don't count. Waits.
template <class T, class Space>
bool has_entry(const char* op, const AnyCsr<T, Space>& A, bool lower, bool nonzero) {
  return any_entry<Space>(
      op, A, WEFT_LAMBDA(std::int64_t row, std::int64_t k) {
        return (lower ? A.columns[k] < row : A.columns[k] > row) &&
               (!nonzero || A.values[k] != T{});
      });
}

/// Whether A holds only its upper triangle. The lower may have stored zeros, as in a block format.
template <class T, class Space>
bool holds_upper_triangle(const char* op, const AnyCsr<T, Space>& A) {
  const auto any = [&](bool lower, bool nonzero) { return has_entry(op, A, lower, nonzero); };
  return !any(true, true) && (any(false, true) || !any(true, false));
}

/// Gathers the values of triangle `which`. The first of two is divided by the pivots, so
/// that M = (I + L D^-1) (D + U).
template <class T, class Space>
void gather_triangle(const Factoring& how, const FactorState<T, Space>& state, int which,
                     const TrianglePattern<Space>& triangle, const T* values,
                     VectorView<T, Space> out) {
  const AnyIndices origins = triangle.origins.view();
  const std::int32_t* columns = triangle.entries.columns.data();
  const T* pivots = state.pivots.data();
  const bool divides = which == 0 && state.patterns.triangles[1];
  const bool mirrors = which == 1 && how.kind == Factoring::Kind::ic;
  assign(
      how.op, out, WEFT_LAMBDA(std::int64_t k) {
        const T value = values[origins[k]];
        return divides ? div(value, pivots[columns[k]]) : mirrors ? conjugated(value) : value;
      });
}

/// Computes the factors' values from a canonical `A`. If it throws, `state` is unchanged.
template <class T, class Space>
void compute_factors(const Factoring& how, FactorState<T, Space>& state,
                     const AnyCsr<T, Space>& A) {
  const FactorPatterns<Space>& patterns = state.patterns;
  Eliminated<T, Space> found{Vector<T, Space>(A.space), Vector<T, Space>(A.space), 0};
  const bool is_cholesky = how.kind == Factoring::Kind::ic;
  if (const auto& lower = patterns.triangles[0]; patterns.whole && lower) {
    const Dependencies whole = patterns.whole->view();
    found = is_cholesky ? shifted_cholesky(how, patterns, whole, *lower, A)
                        : eliminated(how, patterns, whole, *lower, A, how.shift);
  } else if (!how.unit_diagonal) {
    found.pivots = gather_pivots(how, patterns.diagonal.view(), A.values);
  }
  if (!how.unit_diagonal) {
    if (!is_cholesky)
      check_pivots<T, Space>(how.op, patterns.whole ? "pivot" : "diagonal entry", found.pivots);
    copy(found.pivots, state.pivots);
  }
  state.shift = found.shift;
  const T* values = patterns.whole ? found.values.data() : A.values;
  for (const int which : {0, 1}) {
    if (const auto& triangle = patterns.triangles[which]) {
      gather_triangle(how, state, which, *triangle, values, state.values[which].view());
    }
  }
  A.space.fence();
}

template <class T, class Space>
std::unique_ptr<Factors> FactorOps<T, Space>::build(const Factoring& how,
                                                    const AnyCsr<T, Space>& A) {
  check_not_negative(how.op, "shift", how.shift);
  if (A.rows > highest<std::int32_t>) {
    fail<LimitError>(how.op, ": A has ", A.rows, " rows; the most is ", highest<std::int32_t>);
  }
  if (A.rows == 0) return nullptr;
  return on_canonical(how.op, A, [&](const AnyCsr<T, Space>& sorted) -> std::unique_ptr<Factors> {
    const bool reads_upper =
        how.kind == Factoring::Kind::ic && holds_upper_triangle(how.op, sorted);
    auto state = std::make_unique<FactorState<T, Space>>(
        A.space, analyse_pattern<Space>(how, sorted, reads_upper));
    const FactorPatterns<Space>& patterns = state->patterns;
    if (patterns.whole && weft::min(patterns.diagonal) < 0) {
      fail_pivot(how.op, "diagonal entry", argmin(patterns.diagonal).index, "missing");
    }
    state->rows = A.rows;
    state->colours = patterns.colours;
    state->fingerprint = PatternOps<Space>::fingerprint(how.op, sorted);
    if (!how.unit_diagonal) state->pivots = {A.space, A.rows, uninitialized};
    for (const int which : {0, 1}) {
      if (const auto& triangle = patterns.triangles[which]) {
        state->values[which] = {A.space, triangle->origins.size(), uninitialized};
      }
    }
    compute_factors(how, *state, sorted);
    return state;
  });
}

template <class T, class Space>
void FactorOps<T, Space>::update(const Factoring& how, Factors& factors,
                                 const AnyCsr<T, Space>& A) {
  auto& state = static_cast<FactorState<T, Space>&>(factors);
  const auto take_if_same = [&](const AnyCsr<T, Space>& B) {
    const bool is_same = PatternOps<Space>::fingerprint(how.op, B) == state.fingerprint;
    if (is_same) compute_factors(how, state, B);
    return is_same;
  };
  if (A.offsets.size == 0 || !(take_if_same(A) || take_if_same(canonical_copy(how.op, A).view()))) {
    fail<StructureError>(how.op, ": A's pattern differs from its first matrix's; make a new one");
  }
}

template <class T, class Space>
void FactorOps<T, Space>::apply(const char* op, const Factors& factors,
                                VectorView<const T, Space> b, VectorView<T, Space> x) {
  const auto& state = static_cast<const FactorState<T, Space>&>(factors);
  const auto& triangles = state.patterns.triangles;
  for (const int which : {0, 1}) {
    if (const auto& triangle = triangles[which]) {
      const T* diagonal = which == 0 && triangles[1] ? nullptr : state.pivots.data();
      PrecondKernels<Space>::substitute(
          op, TriangleView<T>{triangle->entries.view(), state.values[which].data(), diagonal},
          triangle->schedule, b, x);
      b = x;
    }
  }
}

}  // namespace weft::detail
