// What the sliced products of all back ends share: the plain sum of a lane, and the epilogue.
#pragma once

#include <concepts>
#include <cstdint>

#include <weft/detail/arithmetic.hpp>
#include <weft/detail/small_array.hpp>
#include <weft/primitives/reducers.hpp>
#include <weft/tuned/detail/sliced.hpp>

namespace weft::detail {

namespace sliced {

/// The dot product of a lane's entries with x, which is read as `x[column]`.
template <class T, class V, class Stored, class X>
WEFT_HOST_DEVICE V sum_lane(const Matrix<Stored>& A, std::int64_t slice, int lane, const X& x) {
  const Header header = A.pattern.headers[slice];
  V sum{};
  walk_lane(A.pattern, header, slice, lane, [&](int /*step*/, int code, int value) {
    sum =
        add(sum, mul(T(A.values[header.values + value]), x[A.pattern.column(header, lane, code)]));
  });
  return sum;
}

}  // namespace sliced

/// The epilogue of a sliced product, which consumes the rows' sums.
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
