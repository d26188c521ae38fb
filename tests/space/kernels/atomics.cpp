#include <algorithm>
#include <numeric>

#include "support/support.hpp"

namespace test {
namespace {

template <class T>
using Line = weft::VectorView<T, Space>;

constexpr int n = 100'000;

template <class T>
class Atomics : public testing::Test {};
using Numbers = testing::Types<float, double, std::int32_t, std::uint32_t, std::int64_t,
                               std::uint64_t, long long, unsigned long long>;
TYPED_TEST_SUITE(Atomics, Numbers);

template <class T>
void take_tickets(Line<T> counter, Line<T> tickets) {
  weft::for_each(counter.space(), tickets.size(), [=] WEFT_HOST_DEVICE(std::int64_t i) {
    tickets[i] = weft::atomic_add(&counter[0], 1);
  });
}

TYPED_TEST(Atomics, AddLosesNoUpdateAndReturnsWhatItFound) {
  Vector<TypeParam> counter(space(), 1), tickets(space(), n);
  take_tickets(counter.view(), tickets.view());
  auto found = to_host(tickets);
  std::sort(found.begin(), found.end());
  std::vector<TypeParam> expected(n);
  std::iota(expected.begin(), expected.end(), TypeParam{});
  EXPECT_EQ(found, expected);
  EXPECT_THAT(to_host(counter), ElementsAre(TypeParam{n}));
}

/// Joins every value into a sum, a product, a min and a max that begin as the first.
template <class T>
std::vector<T> join_all(const std::vector<T>& list) {
  const auto values = on_space(list);
  auto results = on_space(std::vector<T>(4, list.front()));
  const auto in = values.view();
  const auto out = results.view();
  weft::for_each(space(), in.size() - 1, [=] WEFT_HOST_DEVICE(std::int64_t i) {
    weft::atomic_add(&out[0], in[i + 1]);
    weft::atomic_multiply(&out[1], in[i + 1]);
    weft::atomic_min(&out[2], in[i + 1]);
    weft::atomic_max(&out[3], in[i + 1]);
  });
  return to_host(results);
}

TYPED_TEST(Atomics, JoinManyValues) {
  using T = TypeParam;
  std::vector<T> values(n, 1);
  for (int i = 0; i < 20; ++i) values[i * 4999] = 2;
  values[n / 2] = 3;
  EXPECT_THAT(join_all(values), ElementsAre(T{n + 22}, T{3 << 20}, T{1}, T{3}));
}

TYPED_TEST(Atomics, FollowTheTypesSignAndWidth) {
  using T = TypeParam;
  constexpr T top = std::numeric_limits<T>::max();
  if constexpr (std::is_signed_v<T>) {
    EXPECT_THAT(join_all<T>({-2, 5, -7, -1}), ElementsAre(-5, -70, -7, 5));
  } else {
    EXPECT_THAT(join_all<T>({5, top, 2}), ElementsAre(T{6}, top - 9, T{2}, top));
  }
  if constexpr (std::is_integral_v<T>) {
    EXPECT_EQ(join_all<T>({top, 1}).front(), std::numeric_limits<T>::min());
  } else {
    for (const int place : {0, 1, 2}) {
      std::vector<T> values{1, -2, 3};
      values[place] = static_cast<T>(nan);
      EXPECT_THAT(join_all(values), Each(IsNan()));
    }
  }
}

struct Force {
  float x, y, z;
};
struct Matrix {
  Z at[2][2];
};
struct Totals {
  Z z;
  Force force;
  Matrix matrix;
};

void add_composites(weft::ScalarView<Totals, Space> totals) {
  weft::for_each(totals.space(), n, [=] WEFT_HOST_DEVICE(std::int64_t i) {
    Totals& sum = *totals;
    weft::atomic_add(&sum.z, Z(1, -static_cast<double>(i)));
    weft::atomic_add<float>(&sum.force, {1, 0, -2});
    weft::atomic_add<Z>(&sum.matrix, Matrix{{{Z(1, 2), Z(0, 0)}, {Z(0, 0), Z(3, 4)}}});
  });
}

TEST(AtomicAdd, TakesCompositesComponentByComponent) {
  weft::Scalar<Totals, Space> totals(space());
  add_composites(totals);
  const Totals sum = totals.get();
  EXPECT_EQ(sum.z, Z(n, -4'999'950'000));
  EXPECT_THAT(sum.force, testing::FieldsAre(n, 0, -2 * n));
  EXPECT_THAT(sum.matrix.at[0], ElementsAre(Z(n, 2 * n), Z(0, 0)));
  EXPECT_THAT(sum.matrix.at[1], ElementsAre(Z(0, 0), Z(3 * n, 4 * n)));
}

}  // namespace
}  // namespace test
