// The values of a factored matrix. With two triangles, the first has a unit diagonal.
#pragma once

#include <cstdint>
#include <memory>
#include <utility>

#include <weft/dense/copy.hpp>
#include <weft/detail/factors.hpp>
#include <weft/impl/generic/solvers/pivots.hpp>
#include <weft/impl/generic/solvers/triangles.hpp>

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

/// The values of `patterns.whole`, once they are eliminated.
template <class T, class Space>
Vector<T, Space> eliminated(const Factoring& how, const FactorPatterns<Space>& patterns,
                            const Dependencies& whole, const TrianglePattern<Space>& lower,
                            const AnyCsr<T, Space>& A) {
  const std::int64_t* diagonal = patterns.diagonal.data();
  const AnyIndices sources = patterns.sources.view();
  const bool is_mirrored = how.kind == Factoring::Kind::ic;
  const auto boost = static_cast<RealOf<T>>(1 + how.shift);
  Vector<T, Space> storage(A.space, is_mirrored ? sources.size : A.entries(), uninitialized);
  T* values = storage.data();
  for_each_entry(
      how.op, A.space, whole.offsets, whole.rows, 0, storage.size(),
      WEFT_LAMBDA(std::int64_t row, std::int64_t k) {
        const T value = A.values[is_mirrored ? sources[k] : k];
        values[k] = k == diagonal[row]                 ? mul(boost, value)
                    : is_mirrored && k > diagonal[row] ? conjugated(value)
                                                       : value;
      });
  return Wavefront<Space>::eliminate(how.op, Eliminate{whole, diagonal}, lower.schedule,
                                     std::move(storage));
}

/// Of two triangles, the first is divided by the pivots: M = (I + L D^-1) (D + U).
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

/// Takes the values of a canonical `A`. Nothing is written before all that can fail has passed.
template <class T, class Space>
void take_values(const Factoring& how, FactorState<T, Space>& state, const AnyCsr<T, Space>& A) {
  const FactorPatterns<Space>& patterns = state.patterns;
  Vector<T, Space> factored(A.space);
  const T* values = A.values;
  if (const auto& lower = patterns.triangles[0]; patterns.whole && lower) {
    factored = eliminated(how, patterns, patterns.whole->view(), *lower, A);
    values = factored.data();
  }
  if (!how.unit_diagonal) {
    const auto pivots = gather_pivots(how, patterns.diagonal.view(), values);
    check_pivots<T, Space>(how.op, patterns.whole ? "pivot" : "diagonal entry", pivots,
                           how.kind == Factoring::Kind::ic);
    copy(pivots, state.pivots);
  }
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
    auto state =
        std::make_unique<FactorState<T, Space>>(A.space, study_pattern<Space>(how, sorted));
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
    take_values(how, *state, sorted);
    return state;
  });
}

template <class T, class Space>
void FactorOps<T, Space>::update(const Factoring& how, Factors& factors,
                                 const AnyCsr<T, Space>& A) {
  auto& state = static_cast<FactorState<T, Space>&>(factors);
  const auto take_if_same = [&](const AnyCsr<T, Space>& B) {
    const bool is_same = PatternOps<Space>::fingerprint(how.op, B) == state.fingerprint;
    if (is_same) take_values(how, state, B);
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
      Wavefront<Space>::substitute(
          op, TriangleView<T>{triangle->entries.view(), state.values[which].data(), diagonal},
          triangle->schedule, b, x);
      b = x;
    }
  }
}

}  // namespace weft::detail
