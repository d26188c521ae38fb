#include <algorithm>
#include <numeric>

#include "support/order.hpp"
#include "support/support.hpp"

namespace test {
namespace {

using testing::FieldsAre;
using In = weft::VectorView<const double, Space>;

struct Times {
  WEFT_HOST_DEVICE double operator()(double a, double b) const { return a * b; }
};

template <class... Result>
auto sum_of_products(In x, In y, Result&... result) {
  return weft::transform_reduce(x, y, weft::Sum<double>{}, Times{}, result...);
}

TEST(TransformReduce, HasTheBitsOfTheBuiltInReduction) {
  for (const int n : awkward_sizes) {
    const auto x = on_space(random_values(n, 1)), y = on_space(random_values(n, 2));
    weft::Scalar<double, Space> queued(space());
    sum_of_products(x, y, queued);
    EXPECT_TRUE(same_bits(sum_of_products(x, y), weft::dot(x, y))) << n;
    EXPECT_TRUE(same_bits(queued.get(), weft::dot(x, y))) << n;
  }
  EXPECT_ERROR(sum_of_products(In(space(), nullptr, 0), In(space(), &nan, 1)), DimensionError,
               "x has 0");
}

std::uint64_t xor_up_to(std::int64_t n) {
  const auto join = [] WEFT_HOST_DEVICE(std::uint64_t a, std::uint64_t b) { return a ^ b; };
  return weft::transform_reduce(space(), n, weft::monoid(std::uint64_t{0}, join),
                                [] WEFT_HOST_DEVICE(std::int64_t i) { return i << 33; });
}

TEST(TransformReduce, TakesARangeAndALambda) {
  EXPECT_EQ(xor_up_to(100'001), std::uint64_t{100'000} << 33);
  EXPECT_ERROR(xor_up_to(-1), DimensionError, "the size is -1");
}

/// Products of these don't commute, and are exact.
struct Matrix3 {
  Z at[3][3];
  friend bool operator==(const Matrix3&, const Matrix3&) = default;
};

struct MatrixProduct {
  using value_type = Matrix3;
  [[nodiscard]] WEFT_HOST_DEVICE Matrix3 identity() const {
    return {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  }
  WEFT_HOST_DEVICE Matrix3 operator()(const Matrix3& a, const Matrix3& b) const {
    Matrix3 c{};
    for (int i = 0; i < 27; ++i)
      c.at[i / 9][i / 3 % 3] += a.at[i / 9][i % 3] * b.at[i % 3][i / 3 % 3];
    return c;
  }
};

TEST(Reduce, InOrderMultipliesMatrices) {
  std::mt19937 engine(3);
  const auto small = [&] {
    return Z(static_cast<int>(engine() % 5) - 2, static_cast<int>(engine() % 3) - 1);
  };
  for (const int n : {0, 100, 257, 20'001}) {
    std::vector<Matrix3> host(n);
    for (Matrix3& m : host) m = {{{1, small(), small()}, {0, 1, small()}, {0, 0, 1}}};
    const MatrixProduct product;
    EXPECT_EQ(weft::reduce(on_space(host), weft::in_order(product)),
              std::accumulate(host.begin(), host.end(), product.identity(), product))
        << n;
  }
}

/// x -> slope * x + shift, modulo 2^32. `Pad` makes it too large for shared memory.
template <int Pad>
struct Affine {
  unsigned slope, shift, unused[Pad];
  friend bool operator==(const Affine&, const Affine&) = default;
};

template <int Pad>
struct Compose {
  using value_type = Affine<Pad>;
  [[nodiscard]] WEFT_HOST_DEVICE value_type identity() const { return {1, 0, {}}; }
  WEFT_HOST_DEVICE value_type operator()(const value_type& a, const value_type& b) const {
    return {a.slope * b.slope, a.shift * b.slope + b.shift, {}};
  }
};

template <int Pad>
void check_compositions() {
  std::mt19937 engine(4);
  std::vector<Affine<Pad>> host(70'001), expected(host.size());
  for (auto& f : host)
    f = {static_cast<unsigned>(engine()) | 1, static_cast<unsigned>(engine()), {}};
  const Compose<Pad> compose;
  std::inclusive_scan(host.begin(), host.end(), expected.begin(), compose);
  auto x = on_space(host);
  Vector<Affine<Pad>> blocks(space(), 2);
  weft::reduce_blocks(x, 70'000, weft::in_order(compose), blocks);
  EXPECT_THAT(to_host(blocks), ElementsAre(expected[69'999], host.back()));
  weft::inclusive_scan(x, compose, x);
  EXPECT_TRUE(to_host(x) == expected);
}

TEST(Reduce, ScansAndBlocksKeepTheOrderOfAnyType) {
  check_compositions<1>();
  check_compositions<9>();
}

weft::Tuple<double, weft::Extremum<double>> sum_and_largest_square(In x) {
  return weft::transform_reduce(x, weft::together(weft::Sum<double>{}, weft::ArgMax<double>{}),
                                [] WEFT_HOST_DEVICE(double a) { return weft::Tuple{a, a * a}; });
}

TEST(Reduce, TogetherGivesEachItsOwnBits) {
  const auto x = on_space(random_values(30'000, 5));
  const auto [sum, bounds, moments] = weft::reduce(
      x, weft::together(weft::Sum<double>{}, weft::MinMax<double>{}, weft::MeanVariance<double>{}));
  EXPECT_TRUE(same_bits(sum, weft::sum(x)));
  EXPECT_TRUE(same_bits(bounds, weft::minmax(x)));
  EXPECT_TRUE(same_bits(moments.variance(), weft::variance(x)));
  EXPECT_DOUBLE_EQ(moments.variance(1), moments.variance() * 30'000 / 29'999);

  const auto y = vector_of({1, -3, 2.5});
  EXPECT_THAT(sum_and_largest_square(y), FieldsAre(0.5, FieldsAre(9, 1)));
}

TEST(Reduce, ArgMinInBinsReportsIndicesOfTheInput) {
  Vector<weft::Extremum<double>> out(space(), 3);
  weft::reduce_by_bin(vector_of<int>({2, 0, 2, 0, 2}), vector_of({5, 4, 1, 7, 1}),
                      weft::ArgMin<double>{}, out);
  EXPECT_THAT(to_host(out), ElementsAre(FieldsAre(4, 1), FieldsAre(inf, -1), FieldsAre(1, 2)));
}

void select(weft::VectorView<const int, Space> which, In a, weft::VectorView<float, Space> b) {
  weft::transform(
      [] WEFT_HOST_DEVICE(int w, double u, float v) { return w != 0 ? static_cast<float>(u) : -v; },
      which, a, b, b);
}

TEST(Transform, TakesInputsOfAnyNumberAndType) {
  const auto which = vector_of<int>({1, 0, 1});
  const auto a = vector_of({1, 2, 3});
  auto b = vector_of<float>({10, 20, 30});
  select(which, a, b);
  EXPECT_THAT(to_host(b), ElementsAre(1, -20, 3));
  EXPECT_ERROR(select(which, a.view().slice(0, 2), b), DimensionError, "an input has 2");
}

struct SumOfDoubles : weft::Sum<double> {
  [[nodiscard]] WEFT_HOST_DEVICE double of(double x, std::int64_t /*index*/) const { return 2 * x; }
};

TEST(Reduce, AppliesOfOnceWhereTheElementHasTheValuesType) {
  const auto x = on_space(std::vector(1000, 1.0));
  EXPECT_EQ(weft::reduce(x, SumOfDoubles{}), 2000);
  Vector<> prefixes(space(), 1000), bins(space(), 1);
  weft::inclusive_scan(x, SumOfDoubles{}, prefixes);
  EXPECT_EQ(to_host(prefixes).back(), 2000);
  weft::reduce_by_bin(Vector<int>(space(), 1000), x, SumOfDoubles{}, bins);
  EXPECT_THAT(to_host(bins), ElementsAre(2000));
}

}  // namespace
}  // namespace test
