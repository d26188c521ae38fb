// The CSR product on both host spaces, for a contiguous x.
#pragma once

#include <cstdint>
#include <cstdlib>

#include <weft/impl/generic/backend.hpp>
#include <weft/impl/generic/row_updates.hpp>
#include <weft/impl/generic/segments.hpp>
#include <weft/impl/serial/prefetch.hpp>

namespace weft::detail::serial {

/// Whether gathers from x are likely to miss the cache: x is large, and in a sample of rows most
/// read far from where the row before did.
template <class T, class View>
bool gathers_miss(View A) {
  constexpr std::int64_t cached = (512 << 10) / sizeof(T);
  constexpr int samples = 61;  // a prime, so as not to fall in step with a grid
  if (A.cols() <= cached || A.entries() <= cached || A.rows() < 2) return false;
  int votes = 0;
  for (int i = 0; i < samples; ++i) {
    const auto* starts = A.offsets().data() + (A.rows() - 1) * (2 * i + 1) / (2 * samples);
    if (starts[0] == starts[1] || starts[1] == starts[2]) continue;
    const auto middle_of = [&](int row) -> std::int64_t {
      return A.columns()[starts[row] + (starts[row + 1] - starts[row]) / 2];
    };
    votes += std::abs(middle_of(1) - middle_of(0)) > cache_line / int{sizeof(T)} ? 1 : -1;
  }
  return votes >= 0;
}

/// The processor looks no further ahead than the end of a row that it mispredicts. This does.
template <class Term>
struct PrefetchingX {
  static constexpr int lookahead = 48;

  Term term;
  std::int64_t last_entry;

  auto operator()(std::int64_t k) const {
    prefetch(term.x, term.columns[lesser(k + lookahead, last_entry)]);
    return term(k);
  }
};

/// `term` is the `EntryProduct` of `A`.
template <class View, class Term, class T, class Space>
void multiply_csr(View A, const Term& term, const Spmv<T, Space>& product) {
  const auto run = [&](const auto& chosen) {
    Backend<Space>::reduce_segments(
        "spmv", product.y.space(),
        OffsetSegments<typename View::offset_type>{A.rows(), A.entries(), A.offsets().data()},
        Sum<T>{}, chosen, UpdateHostRow<T, Space>(product));
  };
  gathers_miss<T>(A) ? run(PrefetchingX<Term>{term, A.entries() - 1}) : run(term);
}

}  // namespace weft::detail::serial
