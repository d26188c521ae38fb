// Triplets to CSR on the host: a counting sort by row, and then a sort of each row in the cache.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <utility>

#include <weft/detail/arithmetic.hpp>
#include <weft/impl/generic/sparse/triplets.hpp>
#include <weft/impl/serial/sparse/counting_sort.hpp>
#include <weft/impl/serial/sparse/kernels.hpp>
#include <weft/impl/serial/sparse/row_ranges.hpp>
#include <weft/impl/serial/sparse/row_sorter.hpp>

namespace weft::detail {

namespace serial {

/// Triplets in the order of their rows, columns and input, each with a payload.
template <class Index, class Payload, class Space>
class SortedTriplets {
 public:
  template <class PayloadOf>
  SortedTriplets(const char* op, const Triplets<Space>& triplets, PayloadOf payload_of)
      : shape_(triplets),
        columns_(triplets.space, triplets.size(), uninitialized),
        payloads_(triplets.space, triplets.size(), uninitialized),
        starts_(sort_by_row(op, payload_of)),
        offsets_(triplets.space, triplets.rows + 1, uninitialized) {
    Index* lengths = offsets_.data();
    for_row_ranges(shape_.space, starts_.data(), shape_.rows,
                   [&](std::int64_t begin, std::int64_t end) { sort_rows(begin, end, lengths); });
    using Count = std::make_unsigned_t<Index>;
    auto* counts = reinterpret_cast<Count*>(lengths);
    counts[shape_.rows] = 0;
    PrefixSum<Space, Count>::exclusive(shape_.space, shape_.rows + 1, counts, counts);
  }

  /// The triplets that weren't skipped, and the distinct positions among them.
  [[nodiscard]] std::int64_t kept() const { return starts_.data()[shape_.rows]; }
  [[nodiscard]] std::int64_t entries() const { return offsets_.data()[shape_.rows]; }
  [[nodiscard]] Vector<Payload, Space>& payloads() { return payloads_; }

  /// Returns the pattern. Unless each triplet is an entry, it calls `visit(e, k, is_first)` for
  /// each sorted triplet `k` with its entry `e`.
  template <class Visit>
  OwnedPattern<Space> compress(const Visit& visit) {
    if (entries() < shape_.size()) {
      Vector<Index, Space> distinct(shape_.space, entries(), uninitialized);
      const Index *starts = starts_.data(), *offsets = offsets_.data(), *columns = columns_.data();
      const auto compress_rows = [=, out = distinct.data()](std::int64_t begin, std::int64_t end) {
        for (std::int64_t row = begin; row < end; ++row) {
          std::int64_t e = offsets[row] - 1;
          Index previous = -1;
          for (std::int64_t k = starts[row], last = starts[row + 1]; k < last; ++k) {
            const bool is_first = std::exchange(previous, columns[k]) != columns[k];
            out[e += is_first] = previous;
            visit(e, k, is_first);
          }
        }
      };
      for_row_ranges(shape_.space, starts, shape_.rows, compress_rows);
      columns_ = std::move(distinct);
    }
    return {shape_.rows, shape_.cols, std::move(offsets_), std::move(columns_)};
  }

 private:
  template <class PayloadOf>
  Vector<Index, Space> sort_by_row(const char* op, PayloadOf payload_of) {
    std::atomic<bool> is_outside = false;
    const auto key_of = [&is_outside, in = shape_](std::int64_t k) -> std::int64_t {
      const std::int64_t row = in.row_of[k], column = in.column_of[k];
      if ((row | column) < 0) return -1;
      if (row < in.rows && column < in.cols) return row;
      is_outside.store(true, std::memory_order_relaxed);
      return -1;
    };
    CountingSort<Index, Space> by_row(op, shape_.space, shape_.size(), shape_.rows, key_of);
    if (is_outside) check_triplets(op, shape_);
    return std::move(by_row).scatter([&](std::int64_t begin, std::int64_t end, Index* next) {
      const AnyIndices row_of = shape_.row_of, column_of = shape_.column_of;
      Index* columns = columns_.data();
      Payload* payloads = payloads_.data();
      for (std::int64_t k = begin; k < end; ++k) {
        const std::int64_t row = row_of[k], column = column_of[k];
        if ((row | column) < 0) continue;
        const Index place = next[row]++;
        columns[place] = static_cast<Index>(column);
        payloads[place] = payload_of(k);
      }
    });
  }

  /// Sorts those rows in place, and counts the distinct columns of each.
  void sort_rows(std::int64_t begin, std::int64_t end, Index* lengths) {
    RowSorter<Index> sorter;
    GrowingArray<Index> column_space;
    GrowingArray<Payload> payload_space;
    for (std::int64_t row = begin; row < end; ++row) {
      const std::int64_t first = starts_.data()[row], n = starts_.data()[row + 1] - first;
      Index* columns = columns_.data() + first;
      Payload* payloads = payloads_.data() + first;
      std::int64_t rising = 1;
      while (rising < n && columns[rising - 1] < columns[rising]) ++rising;
      auto length = static_cast<Index>(n);
      if (rising < n) {
        Index* old_columns = column_space.with_room(n);
        Payload* old_payloads = payload_space.with_room(n);
        std::copy_n(columns, n, old_columns);
        std::copy_n(payloads, n, old_payloads);
        sorter.template sort<true>(old_columns, n, [=](std::int64_t i, std::int64_t place) {
          columns[place] = old_columns[i];
          payloads[place] = old_payloads[i];
        });
        for (std::int64_t i = 1; i < n; ++i) length -= columns[i - 1] == columns[i];
      }
      lengths[row] = length;
    }
  }

  Triplets<Space> shape_;
  Vector<Index, Space> columns_;
  Vector<Payload, Space> payloads_;
  Vector<Index, Space> starts_;   // of each row's triplets
  Vector<Index, Space> offsets_;  // of each row's entries
};

template <class Index, class Space>
Grouping<Space> group(const char* op, const Triplets<Space>& triplets) {
  SortedTriplets<Index, Index, Space> sorted(op, triplets,
                                             [](std::int64_t k) { return static_cast<Index>(k); });
  Vector<Index, Space> starts(triplets.space, sorted.entries() + 1, uninitialized);
  iota(starts);
  Index* out = starts.data();
  out[sorted.entries()] = static_cast<Index>(sorted.kept());
  auto pattern = sorted.compress([=](std::int64_t e, std::int64_t k, bool is_first) {
    if (is_first) out[e] = static_cast<Index>(k);
  });
  return {std::move(pattern), std::move(sorted.payloads()), std::move(starts)};
}

template <class Index, class T, class Space>
OwnedCsr<T, Space> assemble(const char* op, const Triplets<Space>& triplets,
                            VectorView<const T, Space> values) {
  SortedTriplets<Index, T, Space> sorted(op, triplets, ReadFrom{values});
  const bool is_compact = sorted.entries() == triplets.size();
  Vector<T, Space> sums(triplets.space, is_compact ? 0 : sorted.entries(), uninitialized);
  auto pattern = sorted.compress([in = sorted.payloads().data(), out = sums.data()](
                                     std::int64_t e, std::int64_t k, bool is_first) {
    out[e] = is_first ? in[k] : add(out[e], in[k]);
  });
  return {std::move(pattern), std::move(is_compact ? sorted.payloads() : sums)};
}

}  // namespace serial

template <HostSpace Space>
Grouping<Space> SparseKernels<Space>::group(const char* op, const Triplets<Space>& triplets) {
  return triplets.is_narrow() ? serial::group<std::int32_t>(op, triplets)
                              : serial::group<std::int64_t>(op, triplets);
}

template <HostSpace Space>
template <class T>
OwnedCsr<T, Space> SparseKernels<Space>::assemble(const char* op, const Triplets<Space>& triplets,
                                                  VectorView<const T, Space> values) {
  return triplets.is_narrow() ? serial::assemble<std::int32_t>(op, triplets, values)
                              : serial::assemble<std::int64_t>(op, triplets, values);
}

}  // namespace weft::detail
