// Matrices that reach each part of the sliced layout.
#pragma once

#include <utility>

#include "support/matrices.hpp"

namespace test {

/// `tune` would leave matrices as small as these in CSR.
template <class Matrix>
auto sliced(const Matrix& A, weft::TuneOptions options = {}) {
  return weft::TunedMatrix<typename Matrix::value_type, typename Matrix::space_type>(
      weft::detail::Unchecked{}, A, options, weft::detail::Choice::sliced);
}

template <class Matrix>
auto as_stencil(const Matrix& A, weft::TuneOptions options = {}) {
  return weft::TunedMatrix<typename Matrix::value_type, typename Matrix::space_type>(
      weft::detail::Unchecked{}, A, options, weft::detail::Choice::stencil);
}

/// Rows whose columns are `column(row, k)` for each k below `length(row)`, with random values.
template <class T = double, class Length, class Column>
HostCsr<T> patterned(int rows, int cols, Length length, Column column) {
  HostCsr<T> a{.cols = cols};
  for (int row = 0; row < rows; ++row) {
    for (int k = 0; k < length(row); ++k) a.add(column(row, k) % cols, T{});
    a.end_row();
  }
  a.values = random_values<T>(std::ssize(a.values), 21);
  return a;
}

template <class T = double>
HostCsr<T> banded(int rows, int gap) {
  return patterned<T>(
      rows, rows + 4 * gap, [](int row) { return row % 50 == 0 ? 3 : 5; },
      [=](int row, int k) { return row + k * gap; });
}

template <class T = double>
std::vector<std::pair<const char*, HostCsr<T>>> awkward_matrices() {
  std::mt19937 engine(22);
  std::vector<int> skewed(1500);
  for (int& length : skewed)
    length = static_cast<int>(engine() % (1 + engine() % (1 + engine() % 400)));
  auto constant = banded<T>(900, 7);
  for (std::size_t k = 0; k < 3000; ++k) constant.values[k] = T(0.1F) * T(0.3F);
  auto whole = banded<T>(300, 2);
  for (std::size_t k = 0; k < whole.values.size(); ++k)
    whole.values[k] = T(static_cast<float>(k % 11) - 5);
  return {
      {"one entry", random_csr<T>({1}, 1, 1)},
      {"few rows", random_csr<T>({128, 0, 129, 256, 257, 3, 2048, 2049}, 900, 2)},
      {"huge row", random_csr<T>({2, 70'000, 0}, 100'000, 3)},
      {"skewed", random_csr<T>(skewed, 70'000, 4)},
      {"narrow band", banded<T>(1100, 3)},
      {"widest narrow codes", banded<T>(600, 16'383)},
      {"wide band", banded<T>(513, 16'384)},
      {"nodes", patterned<T>(
                    700, 5000, [](int row) { return 9 + row / 3 % 5 * 3; },
                    [](int row, int k) { return row / 3 * 7 + k / 3 * 31 + k % 3; })},
      {"long runs", patterned<T>(
                        140, 9000, [](int row) { return 120 + row * 5; },
                        [](int row, int k) { return row + k / 8 * 19 + k % 8; })},
      {"constant", constant},
      {"whole numbers", whole},
  };
}

/// alpha A x + beta y, for seeded vectors of `T`.
template <class T, class Matrix>
std::vector<T> seeded_product(const Matrix& A, int stride = 1) {
  const auto x = weft::copy_to(A.space(), on_space(random_values<T>(A.cols() * stride, 23)));
  auto y = weft::copy_to(A.space(), on_space(random_values<T>(A.rows() * stride, 24)));
  weft::spmv(0.3, A, x.view().slice(0, A.cols(), stride), -1.7,
             y.view().slice(0, A.rows(), stride));
  return to_host(y);
}

}  // namespace test
