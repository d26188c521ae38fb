// What a back end supplies for the sliced layout.
#pragma once

#include <concepts>
#include <cstdint>

#include <weft/dense/reducers.hpp>

namespace weft::detail {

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

/// `multiply(op, A, x, finisher)` runs on x's space.
template <class Space>
struct SlicedKernels;

/// `multiply(A, spmm)` runs on Y's space.
template <class Space>
struct SlicedBlockKernels;

}  // namespace weft::detail
