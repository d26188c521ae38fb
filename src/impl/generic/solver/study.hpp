// Two passes over a matrix: one over its entries for the symmetries, and one over its rows.
#pragma once

#include <cstdint>

#include <weft/detail/arithmetic.hpp>
#include <weft/detail/small_array.hpp>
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
void find_asymmetry(const char* op, const AnyCsr<T, Space>& A, const T* diagonal,
                    MatrixStudy& study) {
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
  study.equals_transpose = found[kinds - 1] == A.entries();
  if (const std::int64_t k = found[0]; k < A.entries()) {
    study.asymmetric_column = fetch(A.space, A.columns, k);
    study.asymmetric_row = find_first(
        op, A.space, A.rows, WEFT_LAMBDA(std::int64_t row) { return A.offsets[row + 1] > k; });
  }
}

/// A row's terms of the sums that a study is made from.
template <class T, class Space>
struct RowTerms {
  enum : std::uint8_t { positive, negative, zero, balanced, opposing, coupled, steps, breaks };
  /// At `breaks + k`, the rows inside blocks of k + 2 whose pattern differs from the row before.
  using Sums = SmallArray<double, breaks + 5>;

  AnyCsr<T, Space> A;
  const T* diagonal;

  WEFT_HOST_DEVICE Sums operator()(std::int64_t row) const {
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

    const bool repeats = row > 0 && end > begin && A.length(row - 1) == end - begin &&
                         A.columns[A.offsets[row - 1]] == A.columns[begin] &&
                         A.columns[begin - 1] == A.columns[end - 1];
    for (int k = 0; k < 5; ++k) terms.at[breaks + k] = !repeats && row % (k + 2) != 0 ? 1 : 0;
    return terms;
  }
};

template <class T, class Space>
MatrixStudy StudyOps<T, Space>::study(const AnyCsr<T, Space>& A) {
  using Terms = RowTerms<T, Space>;
  using Sums = typename Terms::Sums;
  const char* op = "study_matrix";
  MatrixStudy study;
  if (A.rows == 0) return study;
  Vector<T, Space> diagonal(A.space, A.rows, uninitialized);
  DiagonalOps<T, Space>::get(op, A, diagonal);
  find_asymmetry(op, A, diagonal.data(), study);

  const auto sums = await<Sums>(A.space, [&](Sums* result) {
    Backend<Space>::reduce(op, A.space, A.rows, Sum<Sums>{}, Terms{A, diagonal.data()},
                           StoreTo<Sums>{result});
  });
  const auto count = [&](int which) { return static_cast<std::int64_t>(sums.at[which]); };
  study.positive_rows = count(Terms::positive);
  study.negative_rows = count(Terms::negative);
  study.zero_diagonal_rows = count(Terms::zero);
  study.balanced_rows = count(Terms::balanced);
  if (sums.at[Terms::coupled] > 0)
    study.opposition = sums.at[Terms::opposing] / sums.at[Terms::coupled];
  study.elimination_steps = sums.at[Terms::steps];
  for (int size = 2; size <= 6; ++size) {
    if (A.rows % size == 0 && 10 * count(Terms::breaks + size - 2) < A.rows)
      study.block_size = size;
  }
  return study;
}

}  // namespace weft::detail
