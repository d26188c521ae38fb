// What the library compiles of the formats module, for each of its spaces.
#pragma once

#include <weft/impl/generic/formats/bsr.hpp>
#include <weft/impl/generic/formats/coo.hpp>
#include <weft/impl/generic/formats/dense.hpp>
#include <weft/impl/generic/formats/dia.hpp>
#include <weft/impl/generic/formats/dynamic.hpp>
#include <weft/impl/generic/formats/ell.hpp>
#include <weft/impl/generic/formats/gapped_csr.hpp>
#include <weft/impl/generic/formats/hybrids.hpp>
#include <weft/impl/generic/formats/ops.hpp>
#include <weft/impl/generic/instantiate.hpp>

namespace weft::detail {

// clang-format off
WEFT_FOR_VALUES(DenseConvertOps)
WEFT_FOR_VALUES(DynamicOps)
WEFT_FOR_PRODUCTS(DynamicProductOps)

namespace formats {

// These instantiate `Ops<T, Space, Stored>`. The variadic argument is an alias template that maps a
// value type to `Stored`. A product also takes vectors in double for values in single precision.
#define WEFT_FOR_STORED(Ops, ...) \
  WEFT_FOR_TYPE(Ops, float, __VA_ARGS__<float>) \
  WEFT_FOR_TYPE(Ops, double, __VA_ARGS__<double>) \
  WEFT_FOR_TYPE(Ops, Complex<float>, __VA_ARGS__<Complex<float>>) \
  WEFT_FOR_TYPE(Ops, Complex<double>, __VA_ARGS__<Complex<double>>)
#define WEFT_FOR_STORED_PRODUCTS(Ops, ...) \
  WEFT_FOR_STORED(Ops, __VA_ARGS__) \
  WEFT_FOR_TYPE(Ops, double, __VA_ARGS__<float>) \
  WEFT_FOR_TYPE(Ops, Complex<double>, __VA_ARGS__<Complex<float>>)
// NOLINTEND(bugprone-macro-parentheses)
#define WEFT_FOR_VIEW(...) \
  WEFT_FOR_STORED(Ops, __VA_ARGS__) WEFT_FOR_STORED_PRODUCTS(ProductOps, __VA_ARGS__)
#define WEFT_FOR_FORMAT(...) WEFT_FOR_VIEW(__VA_ARGS__) WEFT_FOR_STORED(BuildOps, __VA_ARGS__)
#define WEFT_FOR_CSR_VARIANT(...) \
  WEFT_FOR_VIEW(__VA_ARGS__) WEFT_FOR_STORED_PRODUCTS(RowProductOps, __VA_ARGS__)

template <class Pattern>
struct Of {
  template <class T>
  using Stored = WithValues<T, Pattern>;
};

WEFT_FOR_FORMAT(Of<Coo>::Stored)
WEFT_FOR_FORMAT(Of<Dia>::Stored)
WEFT_FOR_FORMAT(Of<Ell>::Stored)
WEFT_FOR_FORMAT(Of<Sell>::Stored)
WEFT_FOR_FORMAT(Of<Bsr>::Stored)
WEFT_FOR_CSR_VARIANT(Of<GappedCsr<std::int32_t, std::int32_t>>::Stored)
WEFT_FOR_CSR_VARIANT(Of<GappedCsr<std::int32_t, std::int64_t>>::Stored)
WEFT_FOR_CSR_VARIANT(Of<GappedCsr<std::int64_t, std::int64_t>>::Stored)
WEFT_FOR_FORMAT(Hyb)
WEFT_FOR_FORMAT(Hdc)

#undef WEFT_FOR_CSR_VARIANT
#undef WEFT_FOR_FORMAT
#undef WEFT_FOR_VIEW
#undef WEFT_FOR_STORED_PRODUCTS
#undef WEFT_FOR_STORED

}  // namespace formats
// clang-format on

}  // namespace weft::detail
