// The symbolic phase of the triangular factors: their patterns and schedules, which don't depend
// on the values.
#pragma once

#include <cstdint>
#include <optional>
#include <utility>

#include <weft/dense/reductions.hpp>
#include <weft/detail/search.hpp>
#include <weft/graph/detail/graph_ops.hpp>
#include <weft/impl/generic/graph/levels.hpp>
#include <weft/impl/generic/lambda.hpp>
#include <weft/impl/generic/sparse/entries.hpp>
#include <weft/precond/detail/factors.hpp>

namespace weft::detail {

/// A pattern in the one pair of index types that the solves are compiled for.
template <class Space>
struct FixedPattern {
  Vector<std::int64_t, Space> offsets;
  Vector<std::int32_t, Space> columns;

  explicit FixedPattern(OwnedPattern<Space> pattern)
      : offsets(pattern.offsets.template take_as<std::int64_t>()),
        columns(pattern.columns.template take_as<std::int32_t>()) {}

  [[nodiscard]] Dependencies view() const {
    return {offsets.size() - 1, offsets.data(), columns.data()};
  }
};

template <class Space>
struct TrianglePattern {
  FixedPattern<Space> entries;
  IndexArray<Space> origins;  // where each entry's value is, in A or in `whole`
  Schedule<Space> schedule;
};

/// The triangles take their values from a canonical A. For ILU and Cholesky they go by way of
/// `whole`, the matrix in which the elimination runs.
template <class Space>
struct FactorPatterns {
  std::optional<FixedPattern<Space>> whole;
  // Where each entry of `whole` is in A, or past A's end for a zero. Empty if the patterns agree.
  IndexArray<Space> sources;
  Vector<std::int64_t, Space> diagonal;                // where each row's diagonal entry is, or -1
  std::optional<TrianglePattern<Space>> triangles[2];  // the first to be solved, and the second
  std::int64_t colours = 0;
  bool reads_upper = false;  // Cholesky mirrors A's upper triangle, and not its lower
};

/// A strict triangle: the entries whose column comes `before` their row, or else after it. The
/// order is that of `colours`, if given. An upper triangle's rows are reversed, so that in both
/// triangles a row ends with the unknown that is solved last.
template <class Space>
DerivedPattern<Space> strict_triangle(const char* op, const AnyPattern<Space>& A, bool before,
                                      const std::int32_t* colours) {
  auto side = select(
      op, A, WEFT_LAMBDA(std::int64_t row, std::int64_t k) {
        const std::int64_t column = A.columns[k];
        const std::int64_t lead =
            colours != nullptr ? colours[column] - colours[row] : column - row;
        return before ? lead < 0 : lead > 0;
      });
  if (before) return side;
  const AnyPattern<Space> B = side.pattern.view();
  const auto columns = side.pattern.columns.out(), origins = side.origins.out();
  for_each_entry(
      op, B, WEFT_LAMBDA(std::int64_t row, std::int64_t k) {
        const std::int64_t mirror = B.offsets[row] + B.offsets[row + 1] - 1 - k;
        if (k >= mirror) return;
        const std::int64_t column = columns[k], origin = origins[k];
        columns.set(k, columns[mirror]);
        origins.set(k, origins[mirror]);
        columns.set(mirror, column);
        origins.set(mirror, origin);
      });
  return side;
}

/// Points each entry of `B` at its place in the upper triangle of `A`, or else the lower.
template <class Space>
void locate_in_triangle(const char* op, const AnyPattern<Space>& B, const AnyPattern<Space>& A,
                        bool upper, WritableIndices places) {
  for_each_entry(
      op, B, WEFT_LAMBDA(std::int64_t row, std::int64_t k) {
        const std::int64_t low = min(row, B.columns[k]), high = max(row, B.columns[k]);
        places.set(k, upper ? index_of_entry(A, low, high) : index_of_entry(A, high, low));
      });
}

/// The transpose of a pattern that has no duplicates, with sorted rows.
template <class Space>
OwnedPattern<Space> transposed(const char* op, const AnyPattern<Space>& A) {
  const auto rows = PatternOps<Space>::row_indices(op, A);
  return GroupOps<Space>::group(op, {A.space, A.cols, A.rows, A.columns, rows.view()}).pattern;
}

/// One triangle of A, and its mirror image.
template <class Space>
DerivedPattern<Space> mirrored(const char* op, const AnyPattern<Space>& A, bool upper) {
  using Ops = PatternOps<Space>;
  const auto triangle = [&](std::int64_t gap) {
    return Ops::band(op, A, upper ? gap : lowest<std::int64_t>,
                     upper ? highest<std::int64_t> : -gap)
        .pattern;
  };
  const auto stored = triangle(0), image = transposed(op, triangle(1).view());
  const auto left = (upper ? image : stored).view(), right = (upper ? stored : image).view();
  DerivedPattern<Space> whole{Ops::join(op, left, right, false).pattern,
                              {A.space, left.entries() + right.entries(), A.entries()}};
  locate_in_triangle(op, whole.pattern.view(), A, upper, whole.origins.out());
  return whole;
}

template <class Space>
Vector<std::int64_t, Space> find_diagonal(const char* op, const AnyPattern<Space>& A) {
  Vector<std::int64_t, Space> places(A.space, A.rows, uninitialized);
  assign(op, places.view(), WEFT_LAMBDA(std::int64_t row) { return index_of_entry(A, row, row); });
  return places;
}

/// A with the diagonal entries that it lacks, or nothing if it lacks none.
template <class Space>
std::optional<DerivedPattern<Space>> with_whole_diagonal(const char* op,
                                                         const AnyPattern<Space>& A) {
  const auto diagonal = find_diagonal(op, A);
  if (weft::min(diagonal) >= 0) return {};
  const std::int64_t* place = diagonal.data();
  auto missing = pattern_with_row_lengths(
                     op, A.space, A.rows, A.cols, 0,
                     WEFT_LAMBDA(std::int64_t row) { return std::int64_t{place[row] < 0 ? 1 : 0}; })
                     .pattern;
  const auto columns = missing.columns.out();
  for_each_entry(
      op, missing.view(), WEFT_LAMBDA(std::int64_t row, std::int64_t k) { columns.set(k, row); });
  return PatternOps<Space>::join(op, A, missing.view(), true);
}

/// The symbolic phase, for a canonical pattern with at least one row.
template <class Space>
FactorPatterns<Space> analyse_pattern(const Factoring& how, const AnyPattern<Space>& A,
                                      bool reads_upper) {
  using Kind = Factoring::Kind;
  const char* op = how.op;
  std::optional<DerivedPattern<Space>> widened;
  if (how.kind == Kind::ic) widened = mirrored(op, A, reads_upper);
  if (how.kind == Kind::ilu) widened = with_whole_diagonal(op, A);
  const AnyPattern<Space> whole = widened ? widened->pattern.view() : A;
  const auto colours = how.kind == Kind::gauss_seidel ? GraphOps<Space>::colouring(op, A).labels
                                                      : Vector<std::int32_t, Space>(A.space);

  FactorPatterns<Space> found{{}, IndexArray<Space>(A.space), find_diagonal(op, whole), {}};
  found.reads_upper = reads_upper;
  for (const bool before : {true, false}) {
    if (how.kind == (before ? Kind::upper : Kind::lower)) continue;
    auto side = strict_triangle(op, whole, before, colours.data());
    // Cholesky's second factor takes the first one's values, which makes M exactly Hermitian.
    if (how.kind == Kind::ic && !before)
      locate_in_triangle(op, side.pattern.view(), whole, false, side.origins.out());
    FixedPattern<Space> entries(std::move(side.pattern));
    auto schedule = colours.empty() ? schedule_triangle(op, A.space, entries.view(),
                                                        before ? Direction::down : Direction::up)
                                    : schedule_levels<Space>(op, entries.view(),
                                                             Direction::by_level, colours, !before);
    if (!colours.empty()) found.colours = schedule.levels;
    found.triangles[before ? 0 : 1] = {std::move(entries), std::move(side.origins),
                                       std::move(schedule)};
  }
  if (widened) {
    found.whole.emplace(std::move(widened->pattern));
    found.sources = std::move(widened->origins);
  } else if (how.kind == Kind::ilu) {
    found.whole.emplace(PatternOps<Space>::copy(op, A));
  }
  return found;
}

}  // namespace weft::detail
