// All that the library compiles for each of its spaces, in the units of src/units. A file that sees
// the definitions, as one with a portable space does, declares these `extern`.
#pragma once

#include <cstdint>

#include <weft/primitives/backends.hpp>
#include <weft/impl/generic/type_lists.hpp>
#include <weft/space/cuda.hpp>
#include <weft/value.hpp>

// clang-format off
#define WEFT_UNIT(...) namespace weft::detail { __VA_ARGS__ }

#define WEFT_UNIT_CSR(K, S) WEFT_UNIT( \
  WEFT_FOR_INDEX_PAIRS(WEFT_FOR_PRODUCTS, K, S, CsrProductOps))
#define WEFT_UNIT_CSR_STRUCTURE(K, S) WEFT_UNIT( \
  WEFT_FOR_INDEX_PAIRS(WEFT_FOR_SPACE, K, S, CsrPatternOps) \
  WEFT_FOR_INDEX_PAIRS(WEFT_FOR_VALUES, K, S, TransposeOps))
#define WEFT_UNIT_DENSE_PRODUCT(K, S) WEFT_UNIT( \
  WEFT_FOR_VALUES(K, S, DenseProductOps))
#define WEFT_UNIT_DYNAMIC(K, S) WEFT_UNIT( \
  WEFT_FOR_VALUES(K, S, DynamicOps) \
  WEFT_FOR_PRODUCTS(K, S, DynamicProductOps))
#define WEFT_UNIT_ELEMENTWISE(K, S) WEFT_UNIT( \
  WEFT_FOR_VALUES(K, S, ElementwiseOps) \
  WEFT_FOR_VALUES(K, S, ArrayOps) \
  WEFT_FOR_NUMBERS(K, S, IotaOps) \
  WEFT_CONVERT_FROM(K, S, float) \
  WEFT_CONVERT_FROM(K, S, double) \
  WEFT_CONVERT_FROM(K, S, std::int32_t) \
  WEFT_CONVERT_FROM(K, S, std::int64_t) \
  WEFT_FOR_NUMBERS(K, S, ConvertOps, std::uint8_t) \
  WEFT_FOR_COMPLEXES(K, S, ConvertOps, Complex<float>) \
  WEFT_FOR_COMPLEXES(K, S, ConvertOps, Complex<double>))
#define WEFT_UNIT_FARTHEST_PAIR(K, S) WEFT_UNIT( \
  WEFT_FOR_TYPE(K, S, FarthestPairOps, std::uint8_t) \
  WEFT_FOR_REALS(K, S, FarthestPairOps))
#define WEFT_UNIT_FORMATS(K, S) WEFT_UNIT( \
  WEFT_FORMATS(K, S, float) \
  WEFT_FORMATS(K, S, double) \
  WEFT_FORMATS(K, S, Complex<float>) \
  WEFT_FORMATS(K, S, Complex<double>) \
  WEFT_FORMAT_PRODUCTS(K, S, double, float) \
  WEFT_FORMAT_PRODUCTS(K, S, Complex<double>, Complex<float>) \
  WEFT_FOR_VALUES(K, S, DenseConvertOps))
#define WEFT_UNIT_KEYS(K, S) WEFT_UNIT( \
  WEFT_FOR_SPACE(K, S, GatherOps) \
  WEFT_FOR_SPACE(K, S, IndexChecks) \
  WEFT_FOR_SPACE(K, S, BinOps) \
  WEFT_FOR_REALS(K, S, KeyOps) \
  WEFT_FOR_INTEGERS(K, S, KeyOps) \
  WEFT_FOR_TYPE(K, S, KeyOps, std::uint32_t) \
  WEFT_FOR_TYPE(K, S, KeyOps, std::uint64_t))
#define WEFT_UNIT_MATRIX_VALUES(K, S) WEFT_UNIT( \
  WEFT_FOR_VALUES(K, S, DiagonalOps) \
  WEFT_FOR_VALUES(K, S, DirichletOps) \
  WEFT_FOR_VALUES(K, S, DropOps) \
  WEFT_FOR_SPACE(K, S, CensusOps) \
  WEFT_FOR_VALUES(K, S, MatrixStatisticsOps))
#define WEFT_UNIT_PATTERNS(K, S) WEFT_UNIT( \
  WEFT_FOR_SPACE(K, S, PatternOps) \
  WEFT_FOR_SPACE(K, S, GroupOps) \
  WEFT_FOR_VALUES(K, S, GroupSumOps) \
  WEFT_FOR_SPACE(K, S, SpgemmPatternOps) \
  WEFT_FOR_VALUES(K, S, SpgemmOps))
#define WEFT_UNIT_PRECONDITIONERS(K, S) WEFT_UNIT( \
  WEFT_FOR_VALUES(K, S, JacobiOps) \
  WEFT_FOR_VALUES(K, S, ChebyshevOps) \
  WEFT_FOR_VALUES(K, S, FactorOps))
#define WEFT_UNIT_REDUCTIONS(K, S) WEFT_UNIT( \
  WEFT_FOR_VALUES(K, S, NormOps) \
  WEFT_REDUCE_NUMBERS(K, S, ReduceOps, Sum) \
  WEFT_REDUCE_NUMBERS(K, S, ReduceOps, Product) \
  WEFT_REDUCE_ORDERED(K, S, ReduceOps, Min) \
  WEFT_REDUCE_ORDERED(K, S, ReduceOps, Max) \
  WEFT_REDUCE_ORDERED(K, S, ReduceOps, MinMax) \
  WEFT_REDUCE_ORDERED(K, S, ReduceOps, ArgMin) \
  WEFT_REDUCE_ORDERED(K, S, ReduceOps, ArgMax))
#define WEFT_UNIT_REGION(K, S) WEFT_UNIT( \
  WEFT_FOR_SPACE(K, S, RegionOps))
#define WEFT_UNIT_SCANS(K, S) WEFT_UNIT( \
  WEFT_REDUCE_NUMBERS(K, S, ScanOps, Sum) \
  WEFT_REDUCE_ORDERED(K, S, ScanOps, Min) \
  WEFT_REDUCE_ORDERED(K, S, ScanOps, Max))
#define WEFT_UNIT_SOLVERS(K, S) WEFT_UNIT( \
  WEFT_FOR_VALUES(K, S, SolverOps, Method::cg) \
  WEFT_FOR_VALUES(K, S, SolverOps, Method::bicgstab) \
  WEFT_FOR_VALUES(K, S, SolverOps, Method::gmres))
#define WEFT_UNIT_STATISTICS(K, S) WEFT_UNIT( \
  WEFT_FOR_VALUES(K, S, MultiDotOps) \
  WEFT_FOR_NUMBERS(K, S, StatisticsOps) \
  WEFT_FOR_SPACE(K, S, HistogramOps))
#define WEFT_UNIT_TUNE(K, S) WEFT_UNIT( \
  WEFT_FOR_VALUES(K, S, TunedOps))
#define WEFT_UNIT_TUNED_PRODUCTS(K, S) WEFT_UNIT( \
  WEFT_FOR_PRODUCTS(K, S, TunedProductOps))

#define WEFT_ALL_UNITS(K, S) \
  WEFT_UNIT_CSR(K, S) \
  WEFT_UNIT_CSR_STRUCTURE(K, S) \
  WEFT_UNIT_DENSE_PRODUCT(K, S) \
  WEFT_UNIT_DYNAMIC(K, S) \
  WEFT_UNIT_ELEMENTWISE(K, S) \
  WEFT_UNIT_FARTHEST_PAIR(K, S) \
  WEFT_UNIT_FORMATS(K, S) \
  WEFT_UNIT_KEYS(K, S) \
  WEFT_UNIT_MATRIX_VALUES(K, S) \
  WEFT_UNIT_PATTERNS(K, S) \
  WEFT_UNIT_PRECONDITIONERS(K, S) \
  WEFT_UNIT_REDUCTIONS(K, S) \
  WEFT_UNIT_REGION(K, S) \
  WEFT_UNIT_SCANS(K, S) \
  WEFT_UNIT_SOLVERS(K, S) \
  WEFT_UNIT_STATISTICS(K, S) \
  WEFT_UNIT_TUNE(K, S) \
  WEFT_UNIT_TUNED_PRODUCTS(K, S)
// clang-format on
