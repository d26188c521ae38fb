// Sparse matrices for tests.
#pragma once

#include <cstdint>
#include <random>
#include <vector>

#include "support/support.hpp"

namespace test {

/// CSR arrays on the host.
template <class T = double, class Index = std::int32_t, class Offset = Index>
struct HostCsr {
  std::int64_t cols = 0;
  std::vector<Offset> offsets{0};
  std::vector<Index> columns{};
  std::vector<T> values{};

  void add(std::int64_t column, T value) {
    columns.push_back(static_cast<Index>(column));
    values.push_back(value);
  }
  void end_row() { offsets.push_back(static_cast<Offset>(values.size())); }

  [[nodiscard]] std::int64_t rows() const { return std::ssize(offsets) - 1; }
  [[nodiscard]] auto view() const {
    return weft::CsrView(weft::Serial{}, rows(), cols, std::ssize(values), offsets.data(),
                         columns.data(), values.data());
  }
  [[nodiscard]] auto on_space() const { return weft::copy_to(space(), view()); }
};

template <class T = double>
auto csr_from_dense(const std::vector<std::vector<std::type_identity_t<T>>>& rows) {
  HostCsr<T> a{.cols = std::ssize(rows.at(0))};
  for (const auto& row : rows) {
    for (std::size_t j = 0; j < row.size(); ++j) {
      if (row[j] != T{}) a.add(static_cast<std::int64_t>(j), row[j]);
    }
    a.end_row();
  }
  return a.on_space();
}

template <weft::CsrLike Matrix>
auto values_of(const Matrix& A) {
  return to_host(A.values());
}

/// Rows of the given lengths, unsorted and with duplicates.
template <class T = double, class Index = std::int32_t, class Offset = Index>
HostCsr<T, Index, Offset> random_csr(const std::vector<int>& lengths, int cols, unsigned seed) {
  std::mt19937 engine(seed);
  HostCsr<T, Index, Offset> a{.cols = cols};
  for (const int length : lengths) {
    for (int k = 0; k < length; ++k) a.add(static_cast<std::int64_t>(engine() % cols), T{});
    a.end_row();
  }
  a.values = random_values<T>(std::ssize(a.values), seed);
  return a;
}

/// The tridiagonal matrix with `diagonal(i)`, `above` over it, and `below` under it.
template <class T, class Diagonal>
HostCsr<T> tridiagonal(int n, T below, Diagonal diagonal, T above) {
  HostCsr<T> a{.cols = n};
  for (int i = 0; i < n; ++i) {
    if (i > 0) a.add(i - 1, below);
    a.add(i, diagonal(i));
    if (i + 1 < n) a.add(i + 1, above);
    a.end_row();
  }
  return a;
}

}  // namespace test
