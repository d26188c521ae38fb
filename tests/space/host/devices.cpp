// Operands on two GPUs are refused before any call into CUDA, so no GPU is needed to see it.
#include <bit>

#include "support/support.hpp"

#if WEFT_HAS_CUDA

namespace test {
namespace {

weft::Cuda unopened(int ordinal) {
  struct Fields {
    weft::Device device;
    void* stream;
  };
  return std::bit_cast<weft::Cuda>(Fields{weft::Device{ordinal}, nullptr});
}

TEST(Devices, OperandsOnDifferentOnesAreRefused) {
  double numbers[4] = {};
  const int offsets[] = {0, 1}, column = 0;
  const weft::VectorView x(unopened(0), numbers, 1), y(unopened(0), numbers + 1, 1),
      far(unopened(1), numbers + 2, 1);
  const weft::CsrView A(unopened(0), 1, 1, 1, offsets, &column, numbers + 3);
  const char* apart = "is on device 0, but ";
  EXPECT_ERROR(weft::axpy(1, x, far), ArgumentError, apart);
  EXPECT_ERROR(weft::spmv(A, x, far), ArgumentError, apart);
  EXPECT_ERROR(weft::spmv(A, far, y), ArgumentError, apart);
  EXPECT_ERROR(weft::dot(x, y, weft::ScalarView(unopened(1), numbers + 2)), ArgumentError, apart);
  EXPECT_ERROR(weft::cg(A, x, far), ArgumentError, apart);
  EXPECT_ERROR(x.on(unopened(1)), ArgumentError, apart);
}

}  // namespace
}  // namespace test

#endif
