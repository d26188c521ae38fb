#pragma once

#include <cstdint>

#include <weft/detail/arithmetic.hpp>
#include <weft/impl/generic/lambda.hpp>
#include <weft/impl/generic/sparse/entries.hpp>
#include <weft/sparse/structure.hpp>

namespace weft::detail {

template <class T, class Space>
DerivedPattern<Space> DropOps<T, Space>::above(const char* op, const AnyCsr<T, Space>& A,
                                               double tolerance) {
  return select<Space>(
      op, A, WEFT_LAMBDA(std::int64_t /*row*/, std::int64_t k) {
        return !(modulus(A.values[k]) <= tolerance);
      });
}

}  // namespace weft::detail
