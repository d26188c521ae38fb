// The CSR product on both host spaces, for a contiguous x.
#pragma once

#include <cstdint>
#include <utility>

#include <weft/impl/serial/primitives/loops.hpp>
#include <weft/impl/serial/simd/prefetch.hpp>
#include <weft/impl/serial/sparse/row_update.hpp>
#include <weft/primitives/backend.hpp>
#include <weft/primitives/segments.hpp>

namespace weft::detail::serial {

/// A CSR matrix's `EntryProduct`, with a loop over rows that keeps all it needs in registers.
template <class Term>
struct RowLoop : Term {
  // The processor's own prefetcher stops at every page, and falls behind where gathers miss.
  static constexpr std::int64_t ahead = 512;
  static constexpr std::int64_t step = cache_line / sizeof(*Term::values);

  /// Each row prefetches as many entries as an average row has, so that the branch is predictable.
  std::int64_t span;

  RowLoop(const Term& term, std::int64_t mean_length) : Term(term), span(mean_length) {}

  template <class Offset, class T, class Space>
  void reduce_segments(std::int64_t begin, std::int64_t end, OffsetSegments<Offset> rows,
                       UpdateHostRow<T, Space> update) const {
    const auto scale = [alpha = update.alpha, y = update.y.data()](std::int64_t row, T sum) {
      y[row] = mul(alpha, sum);
    };
    const auto run = [&](auto store) {
      span > step ? loop<true, T>(begin, end, rows.offsets, store)
                  : loop<false, T>(begin, end, rows.offsets, store);
    };
    const bool only_scales = !update.reads_z && update.y.stride() == 1;
    only_scales ? run(scale) : run(update);
  }

 private:
  template <bool Wide, class T, class Offset, class Store>
  [[gnu::noinline]] void loop(std::int64_t row, std::int64_t end, const Offset* offsets,
                              Store store) const {
    const Term term = *this;
    for (std::int64_t k = offsets[row]; row < end; ++row) {
      const std::int64_t last = offsets[row + 1];
      T sum{};
      if (last - k > short_length) [[unlikely]] {
        sum = leaves(std::exchange(k, last), last, Sum<T>{}, static_cast<const Term&>(*this));
      } else {
        for (std::int64_t i = 0; i < (Wide ? span : 1); i += step) {
          prefetch(term.values, k + ahead + i);
          prefetch(term.columns, k + ahead + i);
        }
        for (; k < last; ++k) sum = add(sum, term(k));
      }
      store(row, sum);
    }
  }
};

}  // namespace weft::detail::serial
