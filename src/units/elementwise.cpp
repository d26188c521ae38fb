#include <weft/impl/generic/array_ops.hpp>
#include <weft/impl/generic/convert.hpp>
#include <weft/impl/generic/elementwise.hpp>

#include "unit.hpp"

namespace weft::detail {

WEFT_FOR_VALUES(ElementwiseOps);
WEFT_FOR_VALUES(ArrayOps);
WEFT_FOR_NUMBERS(IotaOps);

#define WEFT_CONVERT_FROM(T)       \
  WEFT_FOR_NUMBERS(ConvertOps, T); \
  template struct ConvertOps<std::uint8_t, UnitSpace, T>
WEFT_CONVERT_FROM(float);
WEFT_CONVERT_FROM(double);
WEFT_CONVERT_FROM(std::int32_t);
WEFT_CONVERT_FROM(std::int64_t);
WEFT_FOR_NUMBERS(ConvertOps, std::uint8_t);
WEFT_FOR_COMPLEXES(ConvertOps, Complex<float>);
WEFT_FOR_COMPLEXES(ConvertOps, Complex<double>);

}  // namespace weft::detail
