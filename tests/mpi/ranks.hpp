// Small problems that every rank knows whole, and their parts.
#pragma once

#include <weft/mpi.hpp>

#include "support/support.hpp"

namespace test {

inline std::int64_t swaps = 0, duplicates = 0, frees = 0;

inline int my_rank() { return weft::Partition(MPI_COMM_WORLD, 0).rank(); }
inline int rank_count() { return weft::Partition(MPI_COMM_WORLD, 0).ranks(); }
inline bool is_last_rank() { return my_rank() == rank_count() - 1; }
inline std::string from_last(const std::string& text) {
  return "rank " + std::to_string(rank_count() - 1) + ": " + text;
}

/// Even ranges; uneven ones, of which rank 1's is empty; and all on the last rank.
inline std::vector<weft::Partition> partitions_of(std::int64_t n) {
  const std::int64_t rank = my_rank(), ranks = rank_count();
  const auto first = [&](std::int64_t r) {
    return r == ranks ? n : n * (r == 2 ? 1 : r) * (r == 2 ? 1 : r) / (ranks * ranks);
  };
  return {weft::Partition::even(MPI_COMM_WORLD, n),
          {MPI_COMM_WORLD, first(rank + 1) - first(rank)},
          {MPI_COMM_WORLD, rank == ranks - 1 ? n : 0}};
}

/// Seeded random cuts. Some ranges are empty or tiny.
inline weft::Partition random_partition(std::int64_t n, unsigned seed) {
  std::mt19937 engine(seed);
  std::vector<std::int64_t> cuts{0, n};
  for (int rank = 1; rank < rank_count(); ++rank) {
    const auto draw = static_cast<std::int64_t>(engine() % (n + 1));
    const std::int64_t cut = engine() % 3 == 0 ? cuts[engine() % cuts.size()] + draw % 4 : draw;
    cuts.push_back(std::min(cut, n));
  }
  std::ranges::sort(cuts);
  return {MPI_COMM_WORLD, cuts[my_rank() + 1] - cuts[my_rank()]};
}

/// Those of `partitions_of`, and some random ones. `WEFT_TEST_PARTITIONS` asks for more of them.
inline std::vector<weft::Partition> many_partitions(std::int64_t n, unsigned count = 2) {
  auto ranges = partitions_of(n);
  if (rank_count() == 1) return {ranges.front()};
  if (const char* asked = std::getenv("WEFT_TEST_PARTITIONS")) count = std::stoi(asked);
  for (unsigned seed = 0; seed < count; ++seed)
    ranges.push_back(random_partition(n, seed + static_cast<unsigned>(n)));
  return ranges;
}

template <class T>
std::vector<T> part_of(const weft::Partition& range, const std::vector<T>& whole) {
  return {whole.begin() + range.first(), whole.begin() + range.first() + range.local_size()};
}

template <class T, class S = Space>
weft::DistributedVector<T, S> spread(const weft::Partition& range, const std::vector<T>& whole,
                                     S on = space()) {
  const auto own = part_of(range, whole);
  return {range, weft::copy_to(on, weft::view_of(own))};
}

template <class T>
struct Whole {
  std::int64_t cols;
  std::vector<std::int64_t> offsets{0};
  std::vector<std::int64_t> columns{};
  std::vector<T> values{};

  void put(std::int64_t column, T value) {
    columns.push_back(column);
    values.push_back(value);
  }
  void end_row() { offsets.push_back(std::ssize(columns)); }

  [[nodiscard]] auto rows(std::int64_t first, std::int64_t count) const {
    std::vector<std::int64_t> own(offsets.begin() + first, offsets.begin() + first + count + 1);
    for (auto& offset : own) offset -= offsets[first];
    return weft::copy_to(weft::Serial{}, weft::CsrView(weft::Serial{}, count, cols, own.back(),
                                                       own.data(), columns.data() + offsets[first],
                                                       values.data() + offsets[first]));
  }
  [[nodiscard]] auto rows(const weft::Partition& range) const {
    return rows(range.first(), range.local_size());
  }
  [[nodiscard]] std::vector<T> times(const std::vector<T>& x, T alpha = 1, T beta = 0,
                                     std::vector<T> y = {}) const {
    y.resize(offsets.size() - 1);
    weft::spmv(alpha, rows(0, std::ssize(y)), weft::view_of(x), beta, weft::view_of(y));
    return y;
  }
};

/// A five-point stencil with a random diagonal. It is symmetric if there is no `drift`.
template <class T = double>
Whole<T> grid(std::int64_t side, T drift = 0) {
  Whole<T> A{side * side};
  const auto noise = random_values(A.cols, 5);
  for (std::int64_t row = 0; row < A.cols; ++row) {
    A.put(row, T(4.4 + noise[row] / 1000));
    for (const std::int64_t step : {side, std::int64_t{1}}) {
      if (row / step % side > 0) A.put(row - step, T(-1) - drift);
      if (row / step % side < side - 1) A.put(row + step, T(-1) + drift);
    }
    A.end_row();
  }
  return A;
}

/// Unsorted rows near the diagonal, with duplicates. Some are empty, and some long and scattered.
template <class T = double>
Whole<T> ragged(std::int64_t rows, std::int64_t cols) {
  Whole<T> A{cols};
  std::mt19937 engine(1);
  for (std::int64_t row = 0; row < rows; ++row) {
    const bool is_long = row % 701 == 3;
    for (const T value : random_values<T>(is_long ? 700 : row % 9, engine())) {
      const auto step = static_cast<std::int64_t>(engine() % (is_long ? cols : 12));
      A.put((row * cols / rows + step) % cols, value);
    }
    A.end_row();
  }
  return A;
}

/// Whether A's rows on this rank are those of an undistributed matrix, entry by entry.
template <class T, class Matrix>
testing::AssertionResult is_spread_of(const weft::DistributedMatrix<T, Space>& A,
                                      const Matrix& matrix) {
  const auto offsets = to_host(matrix.offsets());
  const auto columns = to_host(matrix.columns());
  const Whole<T> whole{matrix.cols(),
                       {offsets.begin(), offsets.end()},
                       {columns.begin(), columns.end()},
                       to_host(matrix.values())};
  if (A.rows() != matrix.rows() || A.cols() != matrix.cols())
    return testing::AssertionFailure() << "it is " << A.rows() << " x " << A.cols();
  const auto expected = whole.rows(A.partition());
  const auto found = A.local_rows();
  if (to_host(found.offsets()) != to_host(expected.offsets()) ||
      to_host(found.columns()) != to_host(expected.columns()))
    return testing::AssertionFailure() << "the pattern differs";
  return same_bits(to_host(found.values()), to_host(expected.values()));
}

}  // namespace test
