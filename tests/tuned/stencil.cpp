// The stencil layout: its three ways to store values, and the matrices that it must turn down.
#include <bit>
#include <cmath>

#include "support/tuned.hpp"

namespace test {
namespace {

/// Entries at `row + offset`, for which `value(row, column)` is not zero.
template <class T = double, class Value>
HostCsr<T> on_diagonals(int rows, int cols, const std::vector<int>& offsets, Value value) {
  HostCsr<T> a{.cols = cols};
  for (int row = 0; row < rows; ++row) {
    for (const int offset : offsets) {
      const int column = row + offset;
      if (column >= 0 && column < cols && T(value(row, column)) != T{})
        a.add(column, value(row, column));
    }
    a.end_row();
  }
  return a;
}

const std::vector five_points{-37, -1, 0, 1, 37};
constexpr int side = 37, nodes = side * 61;

/// On a grid, so that rows at its edges lack a neighbour.
template <class T = double, class Value>
HostCsr<T> on_grid(Value value) {
  return on_diagonals<T>(nodes, nodes, five_points, [&](int i, int j) {
    return std::abs(i - j) == 1 && i / side != j / side ? T{} : T(value(i, j));
  });
}

template <class T>
struct Case {
  const char* details;
  HostCsr<T> a;
};

template <class T>
std::vector<Case<T>> stencils() {
  const auto pool = random_values<T>(9973, 41);
  const auto any = [&](int i, int j) { return pool[(i * 61 + j * 7) % 9973]; };
  const auto mirrored = [&](int i, int j) { return any(std::min(i, j), std::max(i, j)); };
  const auto period = [&](int rows) {
    return [&, rows](int i, int j) { return any(i % rows, j - i + 2000); };
  };
  std::vector<int> most(32);
  std::iota(most.begin(), most.end(), -20);
  return {
      {"5 diagonals", on_grid<T>(any)},
      {"5 diagonals, symmetric", on_grid<T>(mirrored)},
      {"4 diagonals, symmetric", on_diagonals<T>(1000, 1000, {-999, -3, 3, 999}, mirrored)},
      {"5 diagonals, 9 kinds of rows", on_grid<T>(period(1))},
      {"3 diagonals, 102 kinds of rows", on_diagonals<T>(3000, 3000, {-1, 0, 1}, period(100))},
      {"1 diagonals, 300 kinds of rows", on_diagonals<T>(3000, 3000, {0}, period(300))},
      {"32 diagonals", on_diagonals<T>(600, 600, most, any)},
      {"3 diagonals", on_diagonals<T>(700, 90, {-600, -10, 5}, any)},
      {"2 diagonals", on_diagonals<T>(100, 5000, {7, 4950}, any)},
      {"1 diagonals", on_diagonals<T>(1, 1, {0}, any)},
  };
}

template <class T>
class TypedTunedStencil : public testing::Test {};
TYPED_TEST_SUITE(TypedTunedStencil, ValueTypes);

TYPED_TEST(TypedTunedStencil, ProductsHaveTheBitsOfCsrOnSerial) {
  using T = TypeParam;
  using Wide = weft::detail::Double<T>;
  for (const auto& [details, a] : stencils<T>()) {
    SCOPED_TRACE(details);
    const auto A = as_stencil(a.on_space());
    EXPECT_EQ(A.describe().layout, "stencil");
    if (a.rows() != 700) {  // whose empty rows are one kind
      EXPECT_EQ(A.describe().details, details);
    }
    EXPECT_TRUE(same_bits(seeded_product<T>(A), seeded_product<T>(a.view())));
    EXPECT_TRUE(same_bits(seeded_product<T>(A, 2), seeded_product<T>(a.view(), 2)));
    EXPECT_TRUE(same_bits(seeded_product<Wide>(A), seeded_product<Wide>(a.view())));

    const auto back = weft::convert<weft::CsrMatrix>(A);
    EXPECT_EQ(to_host(back.offsets()), a.offsets);
    EXPECT_EQ(to_host(back.columns()), a.columns);
    EXPECT_TRUE(same_bits(to_host(back.values()), a.values));
  }
}

TYPED_TEST(TypedTunedStencil, FusedAndBlockProductsHaveThemToo) {
  using T = TypeParam;
  for (const auto& [details, a] : stencils<T>()) {
    SCOPED_TRACE(details);
    const auto csr = a.on_space();
    const auto x = on_space(random_values<T>(a.cols, 1));
    const auto b = on_space(random_values<T>(a.rows(), 2));
    const auto elements = on_space(random_values<T>(a.cols * 12, 3));
    const auto results = [&](const auto& A) {
      Vector<T> r(space(), a.rows());
      std::vector<T> found{weft::residual(A, x, b, r)};
      if (a.rows() == a.cols) found.push_back(weft::spmv_dot(A, x, r));
      for (const auto& [width, layout] :
           {std::pair{12, weft::Layout::row_major}, {3, weft::Layout::column_major}}) {
        const weft::DenseMatrixView<const T, Space> X(space(), elements.data(), {a.cols, width},
                                                      layout);
        weft::DenseMatrix<T, Space> Y(space(), {a.rows(), width}, layout);
        weft::spmm(A, X, Y);
        std::ranges::copy(to_host(Y.view().flat()), std::back_inserter(found));
      }
      return found;
    };
    EXPECT_TRUE(same_bits(results(as_stencil(csr)), results(csr)));
  }
}

TEST(TunedStencil, AnInfinityOrNanReachesOnlyRowsThatStoreIt) {
  for (auto [details, a] : stencils<double>()) {
    auto x = random_values(a.cols, 1);
    x.front() = nan;
    x[std::min<std::int64_t>(side, a.cols - 1)] = x.back() = inf;
    a.values[a.values.size() / 3] = std::bit_cast<double>(~std::uint64_t{0});
    std::vector<double> expected(a.rows());
    weft::spmv(a.view(), weft::view_of(x), weft::view_of(expected));
    auto y = on_space(std::vector(a.rows(), nan));
    weft::spmv(as_stencil(a.on_space()), on_space(x), y);
    EXPECT_THAT(to_host(y), testing::Pointwise(testing::NanSensitiveDoubleEq(), expected))
        << details;
  }
}

TEST(TunedStencil, UpdatesKeepUpAsCompressionsComeAndGo) {
  const auto symmetric = [](double scale) {
    return on_grid([=](int i, int j) { return scale * (1 + i + j); });
  };
  auto nearly = symmetric(0.1);
  nearly.values[nearly.values.size() - 2] = 7;
  const std::tuple<HostCsr<>, bool, const char*> steps[] = {
      {on_grid([](int i, int j) { return i == j ? 5 : -2; }), false, "kinds of rows, values in s"},
      {on_grid([](int i, int j) { return i == j ? 0.7 : 0.1; }), true, "kinds of rows"},
      {symmetric(1), true, "symmetric, values in single"},
      {symmetric(0.1), true, "symmetric"},
      {symmetric(0.3), false, "symmetric"},
      {nearly, true, "5 diagonals"},
      {symmetric(1), false, "5 diagonals"},
  };
  auto A = as_stencil(on_grid([](int i, int j) { return i == j ? 4 : -1; }).on_space(),
                      {.transpose = true});
  for (const auto& [a, moves, details] : steps) {
    EXPECT_EQ(A.update_values(a.on_space()), moves) << details;
    EXPECT_THAT(A.describe().details, HasSubstr(details));
    EXPECT_TRUE(same_bits(seeded_product<double>(A), seeded_product<double>(a.view())));
    EXPECT_TRUE(same_bits(seeded_product<double>(weft::transpose(A)),
                          seeded_product<double>(weft::transpose(a.view()))));
  }
}

TEST(TunedStencil, AnEntryWithNoMirrorImageIsNoSymmetry) {
  for (const int lost : {-1, 1}) {
    const auto a =
        on_grid([=](int i, int j) { return i == 2000 && j == i + lost ? 0 : 0.1 * (1 + i + j); });
    const auto A = as_stencil(a.on_space());
    EXPECT_EQ(A.describe().details, "5 diagonals");
    EXPECT_TRUE(same_bits(seeded_product<double>(A), seeded_product<double>(a.view())));
  }
}

TEST(TunedStencil, KindsThatLieScatteredAreNotUsed) {
  std::mt19937 engine(42);
  std::vector<double> values(9000);
  for (double& value : values) value = 0.1 + static_cast<double>(engine() % 500);
  const auto a = on_diagonals(9000, 9000, {0}, [&](int i, int) { return values[i]; });
  EXPECT_EQ(as_stencil(a.on_space()).describe().details, "1 diagonals");
}

TEST(TunedStencil, TurnsDownOtherMatrices) {
  const auto two = [](int) { return 2; };
  const auto layout_of = [](const HostCsr<>& a) {
    return as_stencil(a.on_space()).describe().layout;
  };
  const auto last_row = [&](int first, int second) {
    return patterned(5000, 5001, two, [=](int row, int k) {
      return row + (row < 4999 ? k : k == 0 ? first : second);
    });
  };
  EXPECT_EQ(layout_of(last_row(0, 1)), "stencil");
  EXPECT_NE(layout_of(last_row(1, 0)), "stencil") << "unsorted";
  EXPECT_NE(layout_of(last_row(1, 1)), "stencil") << "a duplicate";
  EXPECT_NE(layout_of(patterned(
                330, 400, [](int) { return 1; }, [](int row, int) { return row + row / 10; })),
            "stencil")
      << "33 diagonals";
}

TEST(TunedStencil, IsChosenWhereItsDiagonalsAreNearlyFull) {
  constexpr int n = 60'000;
  const auto full = on_diagonals(n, n, five_points, [](int i, int j) { return 0.1 * (1 + i + j); });
  const weft::TunedDescription description = weft::tune(full.on_space()).describe();
  EXPECT_THAT(to_string(description), HasSubstr("stencil (5 diagonals, symmetric)"));
  EXPECT_NEAR(description.bytes_per_entry, (3 * 8 + 4) / 5.0, 0.02);
  const auto gappy = on_diagonals(n, n, five_points, [](int i, int j) { return (i + j) % 3; });
  EXPECT_NE(weft::tune(gappy.on_space()).describe().layout, "stencil");
}

TEST(TunedStencil, ServesInASolve) {
  for (const double slope : {0.0, 1e-4}) {
    const auto A =
        on_grid([=](int i, int j) { return i == j ? 4.1 : slope * (i + j) - 1; }).on_space();
    const auto solve = [](const auto& M) {
      Vector<> x(space(), nodes);
      EXPECT_TRUE(weft::cg(M, on_space(random_values(nodes, 1)), x, weft::Jacobi(M)).converged());
      return to_host(x);
    };
    EXPECT_TRUE(same_bits(solve(as_stencil(A)), solve(A)));
  }
}

}  // namespace
}  // namespace test
