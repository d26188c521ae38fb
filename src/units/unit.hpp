// Each file in this folder instantiates some generic operations, and is compiled once for every
// space, which the build names in WEFT_UNIT_SPACE. These are the type lists of the whole library.
#pragma once

#include <cstdint>

#include <weft/detail/backends.hpp>
#include <weft/space/cuda.hpp>
#include <weft/value.hpp>

namespace weft::detail {
namespace {
using UnitSpace = WEFT_UNIT_SPACE;
}
}  // namespace weft::detail

// `Ops<T, UnitSpace, ...>` for each type of a list.
#define WEFT_FOR_REALS(Ops, ...)                                    \
  template struct Ops<float, UnitSpace __VA_OPT__(, ) __VA_ARGS__>; \
  template struct Ops<double, UnitSpace __VA_OPT__(, ) __VA_ARGS__>

#define WEFT_FOR_COMPLEXES(Ops, ...)                                         \
  template struct Ops<Complex<float>, UnitSpace __VA_OPT__(, ) __VA_ARGS__>; \
  template struct Ops<Complex<double>, UnitSpace __VA_OPT__(, ) __VA_ARGS__>

#define WEFT_FOR_VALUES(...)   \
  WEFT_FOR_REALS(__VA_ARGS__); \
  WEFT_FOR_COMPLEXES(__VA_ARGS__)

#define WEFT_FOR_INTEGERS(Ops, ...)                                        \
  template struct Ops<std::int32_t, UnitSpace __VA_OPT__(, ) __VA_ARGS__>; \
  template struct Ops<std::int64_t, UnitSpace __VA_OPT__(, ) __VA_ARGS__>

#define WEFT_FOR_NUMBERS(...)   \
  WEFT_FOR_VALUES(__VA_ARGS__); \
  WEFT_FOR_INTEGERS(__VA_ARGS__)

// `Ops<R<T>, T, UnitSpace>` for each number that has an order, or for every number.
// NOLINTBEGIN(bugprone-macro-parentheses): R is a template
#define WEFT_REDUCE_ORDERED(Ops, R)                              \
  template struct Ops<R<float>, float, UnitSpace>;               \
  template struct Ops<R<double>, double, UnitSpace>;             \
  template struct Ops<R<std::int32_t>, std::int32_t, UnitSpace>; \
  template struct Ops<R<std::int64_t>, std::int64_t, UnitSpace>

#define WEFT_REDUCE_NUMBERS(Ops, R)                                  \
  WEFT_REDUCE_ORDERED(Ops, R);                                       \
  template struct Ops<R<Complex<float>>, Complex<float>, UnitSpace>; \
  template struct Ops<R<Complex<double>>, Complex<double>, UnitSpace>
// NOLINTEND(bugprone-macro-parentheses)

// `each(..., Index, Offset)` for each pair of index types.
#define WEFT_FOR_INDEX_PAIRS(each, ...)          \
  each(__VA_ARGS__, std::int32_t, std::int32_t); \
  each(__VA_ARGS__, std::int32_t, std::int64_t); \
  each(__VA_ARGS__, std::int64_t, std::int64_t)

// `Ops<T, UnitSpace, ..., Stored>` for each matrix of `Stored` that multiplies vectors of `T`.
#define WEFT_FOR_PRODUCTS(Ops, ...)                                                            \
  template struct Ops<float, UnitSpace __VA_OPT__(, ) __VA_ARGS__, float>;                     \
  template struct Ops<double, UnitSpace __VA_OPT__(, ) __VA_ARGS__, double>;                   \
  template struct Ops<Complex<float>, UnitSpace __VA_OPT__(, ) __VA_ARGS__, Complex<float>>;   \
  template struct Ops<Complex<double>, UnitSpace __VA_OPT__(, ) __VA_ARGS__, Complex<double>>; \
  template struct Ops<double, UnitSpace __VA_OPT__(, ) __VA_ARGS__, float>;                    \
  template struct Ops<Complex<double>, UnitSpace __VA_OPT__(, ) __VA_ARGS__, Complex<float>>

#define WEFT_FOR_SPACE(Ops, ...) template struct Ops<UnitSpace __VA_OPT__(, ) __VA_ARGS__>
