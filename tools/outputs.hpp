#pragma once

#include <cmath>
#include <limits>
#include <span>
#include <string>

#include <weft/weft.hpp>

namespace command {

/// A CPU and a GPU give a NaN different signs, which would show in the file.
inline double without_nan_sign(double x) {
  return std::isnan(x) ? std::numeric_limits<double>::quiet_NaN() : x;
}
inline weft::Complex<double> without_nan_sign(weft::Complex<double> z) {
  return {without_nan_sign(z.real()), without_nan_sign(z.imag())};
}

/// Writes `x` in the same bytes from every space, unless the path is empty.
template <class Vector>
void save(const std::string& path, const Vector& x) {
  if (path.empty()) return;
  auto host = weft::copy_to(weft::Serial{}, x);
  for (auto& element : host) element = without_nan_sign(element);
  weft::write_matrix_market(path, host);
}

/// The same for the columns of a dense matrix.
template <class Matrix>
void save_columns(const std::string& path, const Matrix& X) {
  if (path.empty()) return;
  auto host = weft::copy_to(weft::Serial{}, X);
  for (auto& element : std::span(host.data(), host.size())) element = without_nan_sign(element);
  weft::write_matrix_market(path, host);
}

}  // namespace command
