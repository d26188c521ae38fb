// What the products of the sliced layout do with a lane, and with its sum.
#pragma once

#include <concepts>
#include <cstdint>

#include <weft/detail/arithmetic.hpp>
#include <weft/detail/small_array.hpp>
#include <weft/primitives/reducers.hpp>
#include <weft/tuned/detail/sliced.hpp>

namespace weft::detail {

namespace sliced {

/// The sum of a lane, with `x[column]` for its element of x.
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

/// Takes a product's rows. Each sum goes to `update`. If it `reduces`, what that returns goes to
/// `term`, and the join of the terms, in the order of order.hpp, to `finish`. Where all that comes
/// to storing the sums in an array, `plain_output` is that array, and otherwise null.
template <class F, class T>
concept Finisher =
    Reducer<decltype(F::reducer)> && requires(const F rows, std::int64_t row, T sum) {
      { rows.reduces } -> std::convertible_to<bool>;
      { rows.plain_output() } -> std::same_as<T*>;
      rows.finish(rows.reducer(rows.reducer.identity(), rows.term(row, rows.update(row, sum))));
    };

}  // namespace weft::detail
