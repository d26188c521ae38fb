// Seeded matrices of awkward shapes, and a dense matrix of `long double` to judge results by.
#pragma once

#include <cmath>
#include <complex>

#include "support/tuned.hpp"

namespace test {

struct Oracle {
  using Exact = std::complex<long double>;

  /// `entry(i, j)` for each place.
  template <class Entry>
  Oracle(std::int64_t row_count, std::int64_t col_count, Entry entry)
      : rows(row_count), cols(col_count) {
    for (std::int64_t i = 0; i < rows * cols; ++i) entries.push_back(entry(i / cols, i % cols));
  }

  template <weft::CsrLike Matrix>
  explicit Oracle(const Matrix& A) : rows(A.rows()), cols(A.cols()), entries(rows * cols) {
    weft::validate(A);
    const auto offsets = to_host(A.offsets());
    const auto columns = to_host(A.columns());
    const auto values = to_host(A.values());
    for (std::int64_t i = 0; i < rows; ++i) {
      for (auto k = offsets[i]; k < offsets[i + 1]; ++k)
        entries[i * cols + columns[k]] += exact(values[k]);
    }
  }

  template <class T>
  static Exact exact(T value) {
    const weft::Complex<weft::RealOf<T>> z = value;
    return {z.real(), z.imag()};
  }

  Exact operator()(std::int64_t i, std::int64_t j) const { return entries[i * cols + j]; }
  friend bool operator==(const Oracle&, const Oracle&) = default;

  std::int64_t rows;
  std::int64_t cols;
  std::vector<Exact> entries;
};

/// Small whole numbers, zeros among them, whose sums and products are exact in any order.
template <class T = double>
std::vector<T> whole_values(std::int64_t n, unsigned seed) {
  std::mt19937 engine(seed);
  const auto next = [&] { return static_cast<weft::RealOf<T>>(engine() % 9) - 4; };
  std::vector<T> values(n);
  for (T& value : values) {
    value = next();
    if constexpr (!std::is_arithmetic_v<T>) value += T(0, next());
  }
  return values;
}

/// Unsorted, with duplicates and stored zeros. By seed, it may have a long row, or a band.
template <class T = double, class Index = std::int32_t, class Offset = Index>
HostCsr<T, Index, Offset> seeded_matrix(int rows, int cols, unsigned seed) {
  std::mt19937 engine(seed);
  HostCsr<T, Index, Offset> a{.cols = cols};
  for (int i = 0; i < rows; ++i) {
    for (int j = i - 1; seed % 3 == 1 && j < std::min(i + 3, cols); ++j) {
      if (j >= 0) a.add(j, T{});
    }
    const unsigned scattered = cols == 0 || seed % 8 == 7       ? 0
                               : seed % 4 == 2 && i == rows / 2 ? 300
                                                                : engine() % 4;
    for (unsigned k = 0; k < scattered; ++k) a.add(static_cast<int>(engine() % cols), T{});
    a.end_row();
  }
  a.values = whole_values<T>(std::ssize(a.values), seed);
  return a;
}

/// Calls `check(matrix, seed)` for empty shapes, and then for random ones up to `count` in all.
template <class T = double, class Index = std::int32_t, class Offset = Index, class Check>
void for_seeded_matrices(unsigned count, Check check) {
  std::mt19937 engine(count);
  for (unsigned seed = 0; seed < count; ++seed) {
    const int rows = seed < 2 ? 0 : 1 + static_cast<int>(engine() % 70);
    const int cols = seed == 0 || seed == 3 ? 0
                     : seed % 2 == 0        ? rows
                                            : 1 + static_cast<int>(engine() % 70);
    SCOPED_TRACE(testing::Message() << "seed " << seed << ", " << rows << " x " << cols);
    check(seeded_matrix<T, Index, Offset>(rows, cols, seed), seed);
  }
}

/// Checks y = 2 A x - 3 y, with vectors of `T`.
template <class T, class Matrix>
void expect_product(const Matrix& A, const Oracle& a) {
  const auto x = whole_values<T>(a.cols, 1), before = whole_values<T>(a.rows, 2);
  auto y = on_space(before);
  weft::spmv(2, A, on_space(x), -3, y);
  const auto after = to_host(y);
  for (std::int64_t i = 0; i < a.rows; ++i) {
    Oracle::Exact sum = 0;
    for (std::int64_t j = 0; j < a.cols; ++j) sum += a(i, j) * Oracle::exact(x[j]);
    ASSERT_EQ(Oracle::exact(after[i]), 2.0L * sum - 3.0L * Oracle::exact(before[i])) << "row " << i;
  }
}

template <class Matrix>
std::vector<typename Matrix::value_type> product_of(
    const Matrix& A, std::initializer_list<typename Matrix::value_type> x) {
  using T = typename Matrix::value_type;
  auto y = on_space(std::vector<T>(A.rows(), T(nan)));
  weft::spmv(A, vector_of<T>(x), y);
  return to_host(y);
}

}  // namespace test
