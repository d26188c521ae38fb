// The host walks a slice in a way that depends on its runs. These are all mixes of them.
#include <algorithm>
#include <cmath>

#include "support/order.hpp"
#include "support/tuned.hpp"

namespace test {
namespace {

struct Runs {
  unsigned longest;  // rows in a run
  unsigned entries;  // in a row, at most
  int cols;
  bool repeat_values;
};

/// Runs of rows that repeat the columns of the row before, or those plus one.
template <class T>
HostCsr<T> matrix_of(Runs runs) {
  std::mt19937 engine(31);
  HostCsr<T> a{.cols = runs.cols};
  for (unsigned seed = 0; a.rows() < 700; ++seed) {
    const auto count = static_cast<int>(1 + engine() % runs.longest);
    const auto kind = engine() % 3;
    std::vector<int> columns(engine() % (runs.entries + 1));
    for (int& column : columns) column = static_cast<int>(engine() % (runs.cols - count + 1));
    for (int i = 0; i < count; ++i) {
      const int shift = i > 0 && (kind == 2 ? engine() % 2 : kind) == 1 ? 1 : 0;
      if (!runs.repeat_values) ++seed;
      const auto values = random_values<T>(std::ssize(columns), seed);
      for (std::size_t k = 0; k < columns.size(); ++k) a.add(columns[k] += shift, values[k]);
      a.end_row();
    }
  }
  return a;
}

template <class T, class Stored>
std::vector<T> documented_product(const HostCsr<Stored>& a, const std::vector<T>& x) {
  std::vector<T> y;
  for (int row = 0; row < a.rows(); ++row) {
    std::vector<T> terms;
    for (int k = a.offsets[row]; k < a.offsets[row + 1]; ++k) {
      terms.push_back(a.values[k] * x[a.columns[k]]);
    }
    y.push_back(documented_sum(terms));
  }
  return y;
}

template <class T, class Stored>
void expect_documented_product(const HostCsr<Stored>& a, const auto& A) {
  auto x = random_values<T>(a.cols, 32);
  x[a.columns[a.columns.size() / 2]] = std::numeric_limits<T>::infinity();
  Vector<T> y(space(), a.rows());
  weft::spmv(A, on_space(x), y);
  auto actual = to_host(y);
  auto expected = documented_product(a, x);
  for (auto* sums : {&actual, &expected}) {
    std::ranges::replace_if(*sums, [](T sum) { return std::isnan(sum); }, T(nan));
  }
  EXPECT_TRUE(same_bits(actual, expected));
}

template <class T, class Stored>
void expect_all_runs() {
  for (const unsigned longest : {1, 4, 12, 90}) {
    for (const unsigned entries : {2, 9, 140}) {
      for (const int cols : {200, 90'000}) {
        for (const bool repeat_values : {false, true}) {
          SCOPED_TRACE(testing::PrintToString(std::tuple(longest, entries, cols, repeat_values)));
          const auto a = matrix_of<Stored>({longest, entries, cols, repeat_values});
          expect_documented_product<T>(a, sliced(a.on_space()));
        }
      }
    }
  }
}

TEST(TunedRuns, KeepTheOrderInDouble) { expect_all_runs<double, double>(); }
TEST(TunedRuns, KeepTheOrderInFloat) { expect_all_runs<float, float>(); }
TEST(TunedRuns, KeepTheOrderWithFloatStorage) { expect_all_runs<double, float>(); }

TEST(TunedRuns, WithinLongRowsKeepTheOrder) {
  for (const int cols : {900, 400'000}) {
    std::mt19937 engine(5);
    HostCsr<float> a{.cols = cols};
    for (const int run : {2, 3, 4, 8, 16, 32, 256}) {
      // Runs of adjacent columns. The last ends with x.
      std::vector<int> starts(768 / run, cols - run);
      for (std::size_t k = 0; k + 1 < starts.size(); ++k)
        starts[k] = static_cast<int>(engine() % (cols - run));
      const auto values = random_values<float>(768, run);
      for (int k = 0; k < 768; ++k) a.add(starts[k / run] + k % run, values[k]);
      a.end_row();
    }
    expect_documented_product<float>(a, sliced(a.on_space()));
    expect_documented_product<double>(a, sliced(a.on_space()));
  }
}

TEST(ScatteredColumns, KeepTheOrderInBothLayouts) {
  std::vector<int> lengths(9000);
  for (int row = 0; row < 9000; ++row) lengths[row] = row % 500 == 0 ? 700 : row % 23;
  const auto a = random_csr(lengths, 300'000, 33);
  expect_documented_product<double>(a, a.on_space());
  expect_documented_product<double>(a, weft::tune(a.on_space()));
}

}  // namespace
}  // namespace test
