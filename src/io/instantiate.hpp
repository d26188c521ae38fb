#pragma once

#include <cstdint>

#include <weft/complex.hpp>

// `each(T)` for each value type, and `each(T, Index, Offset)` for each pair of index types.
#define WEFT_IO_FOR_VALUES(each) \
  each(float);                   \
  each(double);                  \
  each(Complex<float>);          \
  each(Complex<double>)

#define WEFT_IO_FOR_INDEX_PAIRS(each, T) \
  each(T, std::int32_t, std::int32_t);   \
  each(T, std::int32_t, std::int64_t);   \
  each(T, std::int64_t, std::int64_t)
