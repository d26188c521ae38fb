#include <thrust/device_vector.h>
#include <thrust/system/cpp/vector.h>

#include "support/support.hpp"

namespace test {
namespace {

template <class X>
concept HasViewOf = requires(X& x) { weft::view_of(x); };
static_assert(!HasViewOf<thrust::cpp::vector<double>>, "that is on the host");

TEST(OtherData, AThrustVectorIsViewedInPlace) {
  thrust::device_vector<double> x(3, 2.0);
  x[1] = 5;
  weft::scale(10, weft::view_of(x));
  EXPECT_EQ(x[1], 50);
  static_assert(std::same_as<decltype(weft::view_of(std::as_const(x))),
                             weft::VectorView<const double, weft::Cuda>>);
  EXPECT_EQ(weft::sum(weft::view_of(std::as_const(x))), 90);
  static_assert(
      std::same_as<decltype(weft::VectorView(space(), std::declval<std::complex<double>*>(), 1)),
                   weft::VectorView<Z, Space>>);
  const thrust::device_vector<double> none;
  EXPECT_TRUE(weft::view_of(none).empty());
}

}  // namespace
}  // namespace test
