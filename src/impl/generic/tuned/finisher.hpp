// The epilogue that the tuned products of all back ends share.
#pragma once

#include <concepts>
#include <cstdint>

#include <weft/primitives/reducers.hpp>

namespace weft::detail {

/// The epilogue of a product, which consumes the rows' sums.
///
///   update(row, sum)    is called once for each row
///   term(row, updated)  if `reduces`, makes a term for `reducer` from what `update` returned
///   finish(total)       gets the reduction of the terms, in the order of primitives/order.hpp
///   plain_output()      is an array if storing the sums there is all there is to do, or else null
template <class F, class T>
concept Finisher =
    Reducer<decltype(F::reducer)> && requires(const F rows, std::int64_t row, T sum) {
      { rows.reduces } -> std::convertible_to<bool>;
      { rows.plain_output() } -> std::same_as<T*>;
      rows.finish(rows.reducer(rows.reducer.identity(), rows.term(row, rows.update(row, sum))));
    };

/// Passes a reduction's result to a `Finisher`.
template <class Rows>
struct CallFinish {
  Rows rows;

  template <class V>
  WEFT_HOST_DEVICE void operator()(const V& total) const {
    rows.finish(total);
  }
};

}  // namespace weft::detail
