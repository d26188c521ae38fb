// Dense products on the calling thread. No operand is empty.
#pragma once

#include <weft/dense/detail/product.hpp>

namespace weft::detail::serial {

/// Our own loops, for any strides and sizes.
template <class T>
void blocked_multiply(const DenseProduct<T>& product);

/// How many threads may be inside BLAS at once, or 0 if there is none. The first call loads it, and
/// throws ArgumentError if `WEFT_BLAS` names a library that can't be used.
[[nodiscard]] int blas_callers();

/// For a product from `in_blas_form` whose sizes fit 32 bits.
template <class T>
void blas_multiply(const DenseProduct<T>& product);

}  // namespace weft::detail::serial
