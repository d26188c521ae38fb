// The ELL product, which SELL and DIA share. In all three, a row's slots are a fixed stride apart,
// and interleaved with those of the neighbouring rows. One thread adds up a row from left to right.
#pragma once

#include <cstdint>

#include <weft/impl/generic/formats/common.hpp>

namespace weft::detail::formats {

struct RowSlots {
  std::int64_t first;
  Index stride;
  Index length;
};

/// `slots_of(A, row)` says where a row is stored. `column_at(A, row, step, slot)` is the column of
/// one of its slots, or negative for padding.
template <class P>
concept EllLike = requires(const P A) {
  { slots_of(A, 0) } -> std::same_as<RowSlots>;
  { column_at(A, 0, 0, 0) } -> std::same_as<Index>;
};

template <EllLike P, class Use>
WEFT_HOST_DEVICE void each_entry(const P& A, std::int64_t row, const Use& use) {
  const RowSlots own = slots_of(A, row);
  for (Index step = 0; step < own.length; ++step) {
    const std::int64_t slot = own.first + std::int64_t{step} * own.stride;
    if (const Index column = column_at(A, row, step, slot); column >= 0) use(column, slot);
  }
}

template <class T, class Space, class Stored, EllLike P>
struct SumRowSlots {
  WithValues<Stored, P> A;
  VectorView<const T, Space> x;

  WEFT_HOST_DEVICE T operator()(std::int64_t row) const {
    T sum{};
    each_entry<P>(A, row, [&](Index column, std::int64_t slot) {
      sum = add(sum, mul(T(A.values[slot]), x[column]));
    });
    return sum;
  }
};

template <class T, class Space, class Stored, EllLike P>
void multiply(const WithValues<Stored, P>& A, const Spmv<T, Space>& product) {
  FormatKernels<Space>::multiply_ell(A, product);
}

}  // namespace weft::detail::formats
