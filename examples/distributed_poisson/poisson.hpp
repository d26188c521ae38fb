#pragma once

#include <cstdint>
#include <utility>

#include <weft/weft.hpp>

using GlobalRows = weft::CsrMatrix<double, weft::Serial, std::int64_t>;

/// `count` rows from `first` of the 7-point Laplacian on a cube of `n` points to a side, with
/// global columns.
inline GlobalRows poisson_rows(std::int64_t n, std::int64_t first, std::int64_t count) {
  const weft::Serial host;
  weft::Vector<std::int64_t, weft::Serial> offsets(host, count + 1), columns(host, 7 * count);
  weft::Vector<double, weft::Serial> values(host, 7 * count);
  std::int64_t entries = 0;
  const auto put = [&](std::int64_t column, double value) {
    columns[entries] = column;
    values[entries++] = value;
  };
  for (std::int64_t row = first; row < first + count; ++row) {
    for (const std::int64_t step : {n * n, n, std::int64_t{1}}) {
      if (row / step % n > 0) put(row - step, -1);
    }
    put(row, 6);
    for (const std::int64_t step : {std::int64_t{1}, n, n * n}) {
      if (row / step % n < n - 1) put(row + step, -1);
    }
    offsets[row - first + 1] = entries;
  }
  return {count, n * n * n, std::move(offsets),
          weft::copy_to(host, columns.view().slice(0, entries)),
          weft::copy_to(host, values.view().slice(0, entries))};
}
