// Two passes over a matrix: one over its entries for the symmetries, and one over its rows.
#pragma once

#include <array>
#include <cstdint>

#include <weft/detail/arithmetic.hpp>
#include <weft/detail/small_array.hpp>
#include <weft/impl/generic/distributed/add_over_ranks.hpp>
#include <weft/impl/generic/sparse/entries.hpp>
#include <weft/solver/study.hpp>
#include <weft/sparse/diagonal.hpp>

namespace weft::detail {

/// |re| + |im|
template <Value T>
WEFT_HOST_DEVICE RealOf<T> taxicab(T value) {
  if constexpr (Real<T>) {
    return modulus(value);
  } else {
    return add(modulus(value.real()), modulus(value.imag()));
  }
}

template <class T, class Space>
void find_asymmetry(const char* op, const AnyCsr<T, Space>& A, const T* diagonal, Slice own,
                    const distributed::Numbering* numbering, MatrixStudy& study) {
  using R = RealOf<T>;
  // Terms that cancel in an assembly leave noise of the diagonal's scale.
  const auto relative = static_cast<R>(sizeof(R) == 4 ? 1e-5 : 1e-10);
  const auto noise = static_cast<R>(sizeof(R) == 4 ? 1e-6 : 1e-13);
  // The first entry that isn't Hermitian, and the first that isn't symmetric.
  Vector<std::int64_t, Space> storage(A.space, 2, uninitialized);
  fill(storage, A.entries());
  std::int64_t* first = storage.data();
  constexpr int kinds = Real<T> ? 1 : 2;
  for_each_entry(
      op, A, WEFT_LAMBDA(std::int64_t row, std::int64_t k) {
        if (row < own.first || row >= own.first + own.count) return;
        const std::int64_t column = A.columns[k];
        const std::int64_t at = index_of_entry(A, column, row);
        const T value = A.values[k], mirror = at < 0 ? T{} : A.values[at];
        for (int kind = 0; kind < kinds; ++kind) {
          const R skew = taxicab(sub(value, kind == 0 ? conjugated(mirror) : mirror));
          if (skew > mul(relative, taxicab(value)) &&
              skew > mul(noise, min(taxicab(diagonal[row]), taxicab(diagonal[column]))) &&
              k < atomic_read(first + kind))
            weft::atomic_min(first + kind, k);
        }
      });
  const auto found = copy_to(Serial{}, storage);
  const distributed::Ranges* ranks = numbering != nullptr ? &numbering->range() : nullptr;
  study.equals_transpose = joined(ranks, A.entries() - found[kinds - 1], Max<std::int64_t>{}) == 0;
  using Place = std::array<std::int64_t, 2>;
  Place place{-1, -1};
  if (const std::int64_t k = found[0]; k < A.entries()) {
    place = {
        find_first(
            op, A.space, A.rows, WEFT_LAMBDA(std::int64_t row) { return A.offsets[row + 1] > k; }),
        fetch(A.space, A.columns, k)};
    if (numbering != nullptr) place = {numbering->global(place[0]), numbering->global(place[1])};
  }
  place =
      joined(ranks, place, [](Place lower, Place upper) { return lower[0] >= 0 ? lower : upper; });
  study.asymmetric_row = place[0];
  study.asymmetric_column = place[1];
}

/// A row's terms of the sums that a study is made from.
template <class T, class Space>
struct RowTerms {
  enum : std::uint8_t { positive, negative, zero, balanced, opposing, coupled, steps, breaks };
  /// At `breaks + k`, the rows inside blocks of k + 2 whose pattern differs from the row before.
  using Sums = SmallArray<double, breaks + 5>;

  AnyCsr<T, Space> A;
  const T* diagonal;
  std::int64_t first_row;  // of this rank, in A
  std::int64_t first_global;

  WEFT_HOST_DEVICE Sums operator()(std::int64_t i) const {
    const std::int64_t row = first_row + i, global = first_global + i;
    Sums terms{};
    const std::int64_t begin = A.offsets[row], end = A.offsets[row + 1];
    double sum = 0, norm = 0;
    std::int64_t walked = 0;
    for (std::int64_t k = begin; k < end; ++k) {
      const std::int64_t column = A.columns[k];
      if (column == row) continue;
      sum = add(sum, double{real_part(A.values[k])});
      norm = add(norm, double{taxicab(A.values[k])});
      // An entry below the diagonal walks the shorter of its own row and its pivot's.
      if (column < row) walked += min(end - begin, A.length(column));
    }
    terms.at[steps] = static_cast<double>(walked);

    const double d = real_part(diagonal[row]);
    terms.at[positive] = d > 0 ? 1 : 0;
    terms.at[negative] = d < 0 ? 1 : 0;
    terms.at[zero] = diagonal[row] == T{} ? 1 : 0;
    if (d != 0) {
      terms.at[opposing] = -div(sum, d);
      terms.at[coupled] = div(norm, modulus(d));
      terms.at[balanced] = modulus(div(add(sum, d), d)) < 0.002 ? 1 : 0;
    }

    const bool repeats = global > 0 && end > begin && A.length(row - 1) == end - begin &&
                         A.columns[A.offsets[row - 1]] == A.columns[begin] &&
                         A.columns[begin - 1] == A.columns[end - 1];
    for (int k = 0; k < 5; ++k) terms.at[breaks + k] = !repeats && global % (k + 2) != 0 ? 1 : 0;
    return terms;
  }
};

/// With `numbering`, A has this rank's rows, their neighbours and the row before them.
template <class T, class Space>
MatrixStudy study_rows(const AnyCsr<T, Space>& A, const distributed::Numbering* numbering) {
  using Terms = RowTerms<T, Space>;
  using Sums = typename Terms::Sums;
  const char* op = "study_matrix";
  MatrixStudy study;
  const distributed::Ranges* ranks = numbering != nullptr ? &numbering->range() : nullptr;
  const Slice own = numbering != nullptr ? numbering->own() : Slice{0, A.rows};
  const std::int64_t rows = global_size(ranks, A.rows);
  if (rows == 0) return study;
  Vector<T, Space> diagonal(A.space, A.rows, uninitialized);
  DiagonalOps<T, Space>::get(op, A, diagonal);
  find_asymmetry(op, A, diagonal.data(), own, numbering, study);

  const auto sums = distributed::sum_of_terms<Sums, double>(
      op, ranks, A.space, own.count, Terms{A, diagonal.data(), own.first, first_index(ranks)});
  const auto count = [&](int which) { return static_cast<std::int64_t>(sums.at[which]); };
  study.positive_rows = count(Terms::positive);
  study.negative_rows = count(Terms::negative);
  study.zero_diagonal_rows = count(Terms::zero);
  study.balanced_rows = count(Terms::balanced);
  if (sums.at[Terms::coupled] > 0)
    study.opposition = sums.at[Terms::opposing] / sums.at[Terms::coupled];
  study.elimination_steps = sums.at[Terms::steps];
  for (int size = 2; size <= 6; ++size) {
    if (rows % size == 0 && 10 * count(Terms::breaks + size - 2) < rows) study.block_size = size;
  }
  return study;
}

template <class T, class Space>
MatrixStudy StudyOps<T, Space>::study(const AnyCsr<T, Space>& A) {
  return study_rows(A, nullptr);
}

template <class T, class Space>
MatrixStudy StudyOps<T, Space>::study_on_ranks(const distributed::Block<T, Space>& A) {
  const distributed::Ranges& rows = A.columns.range();
  const bool has_previous = rows.first() > 0 && rows.local_size() > 0;
  const auto wide =
      A.square_with_rows(has_previous ? A.columns.with({rows.first() - 1}) : A.columns);
  return study_rows<T, Space>(wide.csr, &wide.columns);
}

}  // namespace weft::detail
