#include "support/matrices.hpp"

namespace test {
namespace {

// nvcc takes no extended lambda in a test's body, so each has a function of its own.
void add_index(weft::VectorView<double, Space> x, std::int64_t n) {
  weft::for_each(x.space(), n,
                 [=] WEFT_HOST_DEVICE(std::int64_t i) { x[i] += static_cast<double>(i); });
}

TEST(ForEach, VisitsEachIndexOnce) {
  for (const int n : {0, 1, 255, 257, 100003}) {
    Vector<> x(space(), n + 1);
    add_index(x, n);
    std::vector<double> expected(n + 1);
    for (int i = 0; i < n; ++i) expected[i] = i;
    EXPECT_EQ(to_host(x), expected);
  }
}

TEST(ForEach, RefusesANegativeCount) {
  Vector<> x(space(), 1);
  EXPECT_ERROR(add_index(x, -1), DimensionError, "for_each: the count is -1");
}

void scale_rows(weft::CsrView<double, Space> A, weft::ScalarView<const double, Space> factor) {
  weft::for_each(A.space(), A.rows(), [=] WEFT_HOST_DEVICE(std::int64_t i) {
    for (auto k = A.offsets()[i]; k < A.offsets()[i + 1]; ++k) A.values()[k] *= *factor + double(i);
  });
}

TEST(ForEach, MatrixAndScalarViewsWorkInsideKernels) {
  auto A = csr_from_dense({{1, 2}, {0, 3}});
  const weft::Scalar<double, Space> factor(space(), 10);
  scale_rows(A, factor);
  EXPECT_THAT(to_host(A.values()), ElementsAre(10, 20, 33));
}

template <class S, class T>
std::vector<T> complex_formulas(S on, const std::vector<T>& operands) {
  auto values = weft::copy_to(on, weft::view_of(operands));
  const auto z = values.view();
  weft::for_each(on, z.size() / 2, [=] WEFT_HOST_DEVICE(std::int64_t i) {
    const T a = z[2 * i], b = z[2 * i + 1];
    z[2 * i] = a * b + a / b;
    z[2 * i + 1] = T(abs(a), norm(b));
  });
  return to_host(values);
}

TEST(ForEach, ComplexArithmeticHasTheBitsOfSerial) {
  const auto doubles = random_values<Z>(4000, 1);
  const auto floats = random_values<weft::Complex<float>>(4000, 2);
  EXPECT_TRUE(
      same_bits(complex_formulas(space(), doubles), complex_formulas(weft::Serial{}, doubles)));
  EXPECT_TRUE(
      same_bits(complex_formulas(space(), floats), complex_formulas(weft::Serial{}, floats)));
}

}  // namespace
}  // namespace test
