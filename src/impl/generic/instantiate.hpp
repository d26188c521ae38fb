// The macros with which each module's instances.hpp lists what the library compiles.
//
// In a back end's instances.cpp or .cu, a list instantiates its operations for that back end's
// spaces. Elsewhere it declares them `extern` for all the library's spaces. A file that sees the
// definitions, as one that uses a portable space does, then still links to the library's instances.
#pragma once

#include <cstdint>

#include <weft/config.hpp>
#include <weft/primitives/backends.hpp>
#include <weft/space/cuda.hpp>
#include <weft/value.hpp>

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are keywords, types and templates
// clang-format off
#if WEFT_HAS_OPENMP
#define WEFT_ON_HOST(each, K, ...) each(K, Serial, __VA_ARGS__) each(K, OpenMP, __VA_ARGS__)
#else
#define WEFT_ON_HOST(each, K, ...) each(K, Serial, __VA_ARGS__)
#endif

// `each(keyword, Space, ...)` for each space.
#if defined(WEFT_INSTANTIATE) && defined(__CUDACC__)
#define WEFT_ON_SPACES(each, ...) each(template, Cuda, __VA_ARGS__)
#elif defined(WEFT_INSTANTIATE)
#define WEFT_ON_SPACES(each, ...) WEFT_ON_HOST(each, template, __VA_ARGS__)
#elif WEFT_HAS_CUDA
#define WEFT_ON_SPACES(each, ...) \
  WEFT_ON_HOST(each, extern template, __VA_ARGS__) each(extern template, Cuda, __VA_ARGS__)
#else
#define WEFT_ON_SPACES(each, ...) WEFT_ON_HOST(each, extern template, __VA_ARGS__)
#endif

#define WEFT_OF_SPACE(K, S, Ops, ...) K struct Ops<S __VA_OPT__(,) __VA_ARGS__>;
#define WEFT_OF_TYPE(K, S, Ops, T, ...) K struct Ops<T, S __VA_OPT__(,) __VA_ARGS__>;

// `Ops<Space, ...>`
#define WEFT_FOR_SPACE(...) WEFT_ON_SPACES(WEFT_OF_SPACE, __VA_ARGS__)

// `Ops<T, Space, ...>` for one type, or each of a list.
#define WEFT_FOR_TYPE(...) WEFT_ON_SPACES(WEFT_OF_TYPE, __VA_ARGS__)
#define WEFT_FOR_REALS(Ops, ...) \
  WEFT_FOR_TYPE(Ops, float, __VA_ARGS__) WEFT_FOR_TYPE(Ops, double, __VA_ARGS__)
#define WEFT_FOR_COMPLEXES(Ops, ...) \
  WEFT_FOR_TYPE(Ops, Complex<float>, __VA_ARGS__) WEFT_FOR_TYPE(Ops, Complex<double>, __VA_ARGS__)
#define WEFT_FOR_INTEGERS(Ops, ...) \
  WEFT_FOR_TYPE(Ops, std::int32_t, __VA_ARGS__) WEFT_FOR_TYPE(Ops, std::int64_t, __VA_ARGS__)
#define WEFT_FOR_VALUES(...) WEFT_FOR_REALS(__VA_ARGS__) WEFT_FOR_COMPLEXES(__VA_ARGS__)
#define WEFT_FOR_NUMBERS(...) WEFT_FOR_VALUES(__VA_ARGS__) WEFT_FOR_INTEGERS(__VA_ARGS__)

// `Ops<T, Space, ..., Stored>` for each matrix of `Stored` that multiplies vectors of `T`.
#define WEFT_FOR_PRODUCTS(Ops, ...) \
  WEFT_FOR_TYPE(Ops, float __VA_OPT__(,) __VA_ARGS__, float) \
  WEFT_FOR_TYPE(Ops, double __VA_OPT__(,) __VA_ARGS__, double) \
  WEFT_FOR_TYPE(Ops, double __VA_OPT__(,) __VA_ARGS__, float) \
  WEFT_FOR_TYPE(Ops, Complex<float> __VA_OPT__(,) __VA_ARGS__, Complex<float>) \
  WEFT_FOR_TYPE(Ops, Complex<double> __VA_OPT__(,) __VA_ARGS__, Complex<double>) \
  WEFT_FOR_TYPE(Ops, Complex<double> __VA_OPT__(,) __VA_ARGS__, Complex<float>)

// `each(..., Index, Offset)` for each pair of index types.
#define WEFT_FOR_INDEX_PAIRS(each, ...) \
  each(__VA_ARGS__, std::int32_t, std::int32_t) \
  each(__VA_ARGS__, std::int32_t, std::int64_t) \
  each(__VA_ARGS__, std::int64_t, std::int64_t)
// clang-format on
// NOLINTEND(bugprone-macro-parentheses)
