// The type lists of the whole library. In each macro, `K` is `template` or `extern template`, and
// `S` is a space.
#pragma once

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are keywords, types and templates
// clang-format off
#define WEFT_FOR_SPACE(K, S, Ops, ...) K struct Ops<S __VA_OPT__(,) __VA_ARGS__>;
#define WEFT_FOR_TYPE(K, S, Ops, T, ...) K struct Ops<T, S __VA_OPT__(,) __VA_ARGS__>;

// `Ops<T, S, ...>` for each type of a list.
#define WEFT_FOR_REALS(K, S, Ops, ...) \
  WEFT_FOR_TYPE(K, S, Ops, float, __VA_ARGS__) \
  WEFT_FOR_TYPE(K, S, Ops, double, __VA_ARGS__)
#define WEFT_FOR_COMPLEXES(K, S, Ops, ...) \
  WEFT_FOR_TYPE(K, S, Ops, Complex<float>, __VA_ARGS__) \
  WEFT_FOR_TYPE(K, S, Ops, Complex<double>, __VA_ARGS__)
#define WEFT_FOR_INTEGERS(K, S, Ops, ...) \
  WEFT_FOR_TYPE(K, S, Ops, std::int32_t, __VA_ARGS__) \
  WEFT_FOR_TYPE(K, S, Ops, std::int64_t, __VA_ARGS__)
#define WEFT_FOR_VALUES(...) WEFT_FOR_REALS(__VA_ARGS__) WEFT_FOR_COMPLEXES(__VA_ARGS__)
#define WEFT_FOR_NUMBERS(...) WEFT_FOR_VALUES(__VA_ARGS__) WEFT_FOR_INTEGERS(__VA_ARGS__)

// `Ops<R<T>, T, S>` for each number that has an order, or for every number.
#define WEFT_REDUCE_ORDERED(K, S, Ops, R) \
  K struct Ops<R<float>, float, S>; \
  K struct Ops<R<double>, double, S>; \
  K struct Ops<R<std::int32_t>, std::int32_t, S>; \
  K struct Ops<R<std::int64_t>, std::int64_t, S>;
#define WEFT_REDUCE_NUMBERS(K, S, Ops, R) \
  WEFT_REDUCE_ORDERED(K, S, Ops, R) \
  K struct Ops<R<Complex<float>>, Complex<float>, S>; \
  K struct Ops<R<Complex<double>>, Complex<double>, S>;

// `each(..., Index, Offset)` for each pair of index types.
#define WEFT_FOR_INDEX_PAIRS(each, ...) \
  each(__VA_ARGS__, std::int32_t, std::int32_t) \
  each(__VA_ARGS__, std::int32_t, std::int64_t) \
  each(__VA_ARGS__, std::int64_t, std::int64_t)

// `Ops<T, S, ..., Stored>` for each matrix of `Stored` that multiplies vectors of `T`.
#define WEFT_FOR_PRODUCTS(K, S, Ops, ...) \
  WEFT_FOR_TYPE(K, S, Ops, float __VA_OPT__(,) __VA_ARGS__, float) \
  WEFT_FOR_TYPE(K, S, Ops, double __VA_OPT__(,) __VA_ARGS__, double) \
  WEFT_FOR_TYPE(K, S, Ops, Complex<float> __VA_OPT__(,) __VA_ARGS__, Complex<float>) \
  WEFT_FOR_TYPE(K, S, Ops, Complex<double> __VA_OPT__(,) __VA_ARGS__, Complex<double>) \
  WEFT_FOR_TYPE(K, S, Ops, double __VA_OPT__(,) __VA_ARGS__, float) \
  WEFT_FOR_TYPE(K, S, Ops, Complex<double> __VA_OPT__(,) __VA_ARGS__, Complex<float>)

#define WEFT_CONVERT_FROM(K, S, T) \
  WEFT_FOR_NUMBERS(K, S, ConvertOps, T) \
  WEFT_FOR_TYPE(K, S, ConvertOps, std::uint8_t, T)

// `Ops<T, S, Stored>` for each format of `V` that has an owner, or that is a variant of CSR.
#define WEFT_FOR_OWNED(K, S, Ops, T, V) \
  WEFT_FOR_TYPE(K, S, Ops, T, formats::Filled<V, formats::Coo>) \
  WEFT_FOR_TYPE(K, S, Ops, T, formats::Filled<V, formats::Dia>) \
  WEFT_FOR_TYPE(K, S, Ops, T, formats::Filled<V, formats::Ell>) \
  WEFT_FOR_TYPE(K, S, Ops, T, formats::Filled<V, formats::Sell>) \
  WEFT_FOR_TYPE(K, S, Ops, T, formats::Filled<V, formats::Bsr>) \
  WEFT_FOR_TYPE(K, S, Ops, T, formats::Hyb<V>) \
  WEFT_FOR_TYPE(K, S, Ops, T, formats::Hdc<V>)
#define WEFT_FOR_RANGES(K, S, Ops, T, V) \
  WEFT_FOR_TYPE(K, S, Ops, T, formats::FilledRanges<V, std::int32_t, std::int32_t>) \
  WEFT_FOR_TYPE(K, S, Ops, T, formats::FilledRanges<V, std::int32_t, std::int64_t>) \
  WEFT_FOR_TYPE(K, S, Ops, T, formats::FilledRanges<V, std::int64_t, std::int64_t>)
#define WEFT_FORMAT_PRODUCTS(K, S, T, V) \
  WEFT_FOR_OWNED(K, S, formats::ProductOps, T, V) \
  WEFT_FOR_RANGES(K, S, formats::ProductOps, T, V) \
  WEFT_FOR_RANGES(K, S, RowProductOps, T, V)
#define WEFT_FORMATS(K, S, T) \
  WEFT_FOR_OWNED(K, S, formats::Ops, T, T) \
  WEFT_FOR_RANGES(K, S, formats::Ops, T, T) \
  WEFT_FOR_OWNED(K, S, formats::BuildOps, T, T) \
  WEFT_FORMAT_PRODUCTS(K, S, T, T)
// clang-format on
// NOLINTEND(bugprone-macro-parentheses)
