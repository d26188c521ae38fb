#include <weft/impl/generic/formats/dense.hpp>
#include <weft/impl/generic/formats/ops.hpp>

#ifdef __CUDACC__
#include <weft/impl/cuda/formats/blocks.cuh>
#include <weft/impl/cuda/formats/lanes.cuh>
#include <weft/impl/cuda/formats/ranges.cuh>
#endif

#include "unit.hpp"

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and templates
// `each(..., Stored)` for each format of `T` that has an owner, or that is a variant of CSR.
#define WEFT_FOR_OWNED(each, T, ...)                    \
  each(__VA_ARGS__, formats::Filled<T, formats::Coo>);  \
  each(__VA_ARGS__, formats::Filled<T, formats::Dia>);  \
  each(__VA_ARGS__, formats::Filled<T, formats::Ell>);  \
  each(__VA_ARGS__, formats::Filled<T, formats::Sell>); \
  each(__VA_ARGS__, formats::Filled<T, formats::Bsr>);  \
  each(__VA_ARGS__, formats::Hyb<T>);                   \
  each(__VA_ARGS__, formats::Hdc<T>)
#define WEFT_FOR_RANGES(each, T, ...)                                      \
  each(__VA_ARGS__, formats::FilledRanges<T, std::int32_t, std::int32_t>); \
  each(__VA_ARGS__, formats::FilledRanges<T, std::int32_t, std::int64_t>); \
  each(__VA_ARGS__, formats::FilledRanges<T, std::int64_t, std::int64_t>)

#define WEFT_ONE(Ops, T, ...) template struct Ops<T, UnitSpace, __VA_ARGS__>
#define WEFT_PRODUCTS(T, Stored)                             \
  WEFT_FOR_OWNED(WEFT_ONE, Stored, formats::ProductOps, T);  \
  WEFT_FOR_RANGES(WEFT_ONE, Stored, formats::ProductOps, T); \
  WEFT_FOR_RANGES(WEFT_ONE, Stored, RowProductOps, T)
#define WEFT_FORMATS(T)                              \
  WEFT_FOR_OWNED(WEFT_ONE, T, formats::Ops, T);      \
  WEFT_FOR_RANGES(WEFT_ONE, T, formats::Ops, T);     \
  WEFT_FOR_OWNED(WEFT_ONE, T, formats::BuildOps, T); \
  WEFT_PRODUCTS(T, T)
// NOLINTEND(bugprone-macro-parentheses)

namespace weft::detail {

WEFT_FORMATS(float);
WEFT_FORMATS(double);
WEFT_FORMATS(Complex<float>);
WEFT_FORMATS(Complex<double>);
WEFT_PRODUCTS(double, float);
WEFT_PRODUCTS(Complex<double>, Complex<float>);
WEFT_FOR_VALUES(DenseConvertOps);

}  // namespace weft::detail
