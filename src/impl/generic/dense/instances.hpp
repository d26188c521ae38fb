// What the library compiles of the dense module, for each of its spaces.
#pragma once

#include <weft/impl/generic/dense/array_ops.hpp>
#include <weft/impl/generic/dense/convert.hpp>
#include <weft/impl/generic/dense/elementwise.hpp>
#include <weft/impl/generic/dense/farthest_pair.hpp>
#include <weft/impl/generic/dense/gather.hpp>
#include <weft/impl/generic/dense/index_checks.hpp>
#include <weft/impl/generic/dense/lapack.hpp>
#include <weft/impl/generic/dense/multi_dot.hpp>
#include <weft/impl/generic/dense/product.hpp>
#include <weft/impl/generic/dense/reductions.hpp>
#include <weft/impl/generic/dense/region.hpp>
#include <weft/impl/generic/dense/scans.hpp>
#include <weft/impl/generic/dense/sort.hpp>
#include <weft/impl/generic/dense/statistics.hpp>
#include <weft/impl/generic/instantiate.hpp>

namespace weft::detail {

// clang-format off
WEFT_FOR_SPACE(RegionOps)
WEFT_FOR_SPACE(GatherOps)
WEFT_FOR_SPACE(IndexChecks)
WEFT_FOR_VALUES(ElementwiseOps)
WEFT_FOR_VALUES(ArrayOps)
WEFT_FOR_NUMBERS(IotaOps)

WEFT_FOR_NUMBERS(ConvertOps, float)
WEFT_FOR_NUMBERS(ConvertOps, double)
WEFT_FOR_NUMBERS(ConvertOps, std::uint8_t)
WEFT_FOR_NUMBERS(ConvertOps, std::int32_t)
WEFT_FOR_NUMBERS(ConvertOps, std::int64_t)
WEFT_FOR_COMPLEXES(ConvertOps, Complex<float>)
WEFT_FOR_COMPLEXES(ConvertOps, Complex<double>)
WEFT_FOR_TYPE(ConvertOps, std::uint8_t, float)
WEFT_FOR_TYPE(ConvertOps, std::uint8_t, double)
WEFT_FOR_TYPE(ConvertOps, std::uint8_t, std::int32_t)
WEFT_FOR_TYPE(ConvertOps, std::uint8_t, std::int64_t)

// `Ops<T, Space, R<T>>` for each number that has an order, or for every number.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are templates
#define WEFT_FOR_ORDERED(Ops, R) \
  WEFT_FOR_TYPE(Ops, float, R<float>) \
  WEFT_FOR_TYPE(Ops, double, R<double>) \
  WEFT_FOR_TYPE(Ops, std::int32_t, R<std::int32_t>) \
  WEFT_FOR_TYPE(Ops, std::int64_t, R<std::int64_t>)
#define WEFT_FOR_ANY(Ops, R) \
  WEFT_FOR_ORDERED(Ops, R) \
  WEFT_FOR_TYPE(Ops, Complex<float>, R<Complex<float>>) \
  WEFT_FOR_TYPE(Ops, Complex<double>, R<Complex<double>>)
// NOLINTEND(bugprone-macro-parentheses)
WEFT_FOR_ANY(ReduceOps, Sum)
WEFT_FOR_ANY(ReduceOps, Product)
WEFT_FOR_ORDERED(ReduceOps, Min)
WEFT_FOR_ORDERED(ReduceOps, Max)
WEFT_FOR_ORDERED(ReduceOps, MinMax)
WEFT_FOR_ORDERED(ReduceOps, ArgMin)
WEFT_FOR_ORDERED(ReduceOps, ArgMax)
WEFT_FOR_ANY(ScanOps, Sum)
WEFT_FOR_ORDERED(ScanOps, Min)
WEFT_FOR_ORDERED(ScanOps, Max)
#undef WEFT_FOR_ANY
#undef WEFT_FOR_ORDERED

WEFT_FOR_VALUES(NormOps)
WEFT_FOR_VALUES(MultiDotOps)
WEFT_FOR_NUMBERS(StatisticsOps)
WEFT_FOR_SPACE(HistogramOps)

WEFT_FOR_SPACE(BinOps)
WEFT_FOR_REALS(KeyOps)
WEFT_FOR_INTEGERS(KeyOps)
WEFT_FOR_TYPE(KeyOps, std::uint32_t)
WEFT_FOR_TYPE(KeyOps, std::uint64_t)

WEFT_FOR_VALUES(DenseProductOps)
WEFT_FOR_VALUES(LapackOps)
WEFT_FOR_REALS(FarthestPairOps)
WEFT_FOR_TYPE(FarthestPairOps, std::uint8_t)
// clang-format on

}  // namespace weft::detail
