// Dense matrices in long double, as the reference for the batched and dense algebra.
#pragma once

#include <algorithm>
#include <complex>
#include <vector>

#include "support/arrays.hpp"

namespace test {

using Exact = std::complex<long double>;

struct Dense {
  int rows, cols;
  std::vector<Exact> values = std::vector<Exact>(static_cast<std::size_t>(rows) * cols);

  Exact& operator()(int i, int j) { return values[i * cols + j]; }
  Exact operator()(int i, int j) const { return values[i * cols + j]; }

  template <class Element>
  static Dense of(int rows, int cols, const Element& element) {
    Dense a{rows, cols};
    for (int e = 0; e < rows * cols; ++e) a.values[e] = element(e / cols, e % cols);
    return a;
  }
  static Dense identity(int n) {
    return of(n, n, [](int i, int j) { return i == j ? 1 : 0; });
  }

  [[nodiscard]] Dense adjoint() const {
    return of(cols, rows, [&](int i, int j) { return std::conj((*this)(j, i)); });
  }
  /// The triangle on and below the diagonal.
  [[nodiscard]] Dense lower() const {
    return of(rows, cols, [&](int i, int j) { return j <= i ? (*this)(i, j) : Exact{}; });
  }
  /// Frobenius's.
  [[nodiscard]] long double norm() const {
    long double squares = 0;
    for (const Exact z : values) squares += z.real() * z.real() + z.imag() * z.imag();
    return std::sqrt(squares);
  }

  friend Dense operator-(const Dense& a, const Dense& b) {
    return of(a.rows, a.cols, [&](int i, int j) { return a(i, j) - b(i, j); });
  }
  friend Dense operator*(Exact factor, const Dense& a) {
    return of(a.rows, a.cols, [&](int i, int j) { return factor * a(i, j); });
  }
  // It is spelt out in reals, since tests are compiled unoptimised.
  friend Dense operator*(const Dense& a, const Dense& b) {
    const auto* left = reinterpret_cast<const long double*>(a.values.data());
    const auto* right = reinterpret_cast<const long double*>(b.values.data());
    return of(a.rows, b.cols, [&](std::int64_t i, std::int64_t j) {
      long double real = 0, imag = 0;
      for (std::int64_t k = 0; k < a.cols; ++k) {
        const long double *x = left + 2 * (i * a.cols + k), *y = right + 2 * (k * b.cols + j);
        real += x[0] * y[0] - x[1] * y[1];
        imag += x[0] * y[1] + x[1] * y[0];
      }
      return Exact(real, imag);
    });
  }
};

template <class T>
Exact exact(T value) {
  const weft::Complex<weft::RealOf<T>> z(value);
  return {z.real(), z.imag()};
}

template <class T>
T rounded(Exact z) {
  using R = weft::RealOf<T>;
  if constexpr (std::is_same_v<T, R>) {
    return static_cast<R>(z.real());
  } else {
    return {static_cast<R>(z.real()), static_cast<R>(z.imag())};
  }
}

template <class T>
inline constexpr long double eps = std::numeric_limits<weft::RealOf<T>>::epsilon();

/// The `rows` x `cols` matrices that lie one after another in `values`.
template <class T>
std::vector<Dense> matrices_in(const std::vector<T>& values, int rows, int cols) {
  std::vector<Dense> all;
  for (std::size_t first = 0; first < values.size(); first += static_cast<std::size_t>(rows) * cols)
    all.push_back(Dense::of(rows, cols, [&](int i, int j) {
      return exact(values[first + static_cast<std::size_t>(i) * cols + j]);
    }));
  return all;
}

/// The matrices of a batch, whose vectors count as columns.
template <weft::ArrayLike A>
std::vector<Dense> matrices_of(const A& batch) {
  const auto extent = [&](int axis) { return axis < A::rank ? int(batch.extent(axis)) : 1; };
  return matrices_in(by_rows(batch), extent(1), extent(2));
}

template <weft::DenseMatrixLike A>
Dense matrix_of(const A& a) {
  return matrices_in(by_rows(a), int(a.rows()), int(a.cols())).front();
}

template <class T>
Array<3, T> batch_of(const std::vector<Dense>& matrices) {
  std::vector<T> values;
  for (const Dense& a : matrices)
    std::ranges::transform(a.values, std::back_inserter(values), rounded<T>);
  return array_of<3, T>({std::ssize(matrices), matrices[0].rows, matrices[0].cols}, values);
}

template <class T>
Array<2, T> array_of(const Dense& a, weft::Layout layout) {
  const auto batch = batch_of<T>({a});
  return weft::copy_to(space(), batch.view().slice(0, weft::all, weft::all), layout);
}

template <class T, int Rank>
Array<Rank, T> random_array(const weft::Indices<Rank>& shape, unsigned seed) {
  return array_of<Rank, T>(shape, random_values<T>(weft::detail::volume(shape), seed));
}

/// A' A + I, for each of some random matrices.
template <class T>
std::vector<Dense> random_definite(int count, int n, unsigned seed) {
  auto all = matrices_in(random_values<T>(std::int64_t{count} * n * n, seed), n, n);
  for (Dense& a : all) a = a.adjoint() * a - Exact(-1) * Dense::identity(n);
  return all;
}

/// |A x - b| / (|A| |x|), in units of T's epsilon.
template <class T>
long double backward_error(const Dense& A, const Dense& x, const Dense& b) {
  return (A * x - b).norm() / (A.norm() * x.norm() * eps<T>);
}

/// |Q' Q - I|, in units of T's epsilon for each column.
template <class T>
long double loss_of_orthogonality(const Dense& Q) {
  return (Q.adjoint() * Q - Dense::identity(Q.cols)).norm() / (Q.cols * eps<T>);
}

}  // namespace test
