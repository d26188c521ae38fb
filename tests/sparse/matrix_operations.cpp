#include <map>
#include <numeric>

#include "support/oracle.hpp"

namespace test {
namespace {

using Exact = Oracle::Exact;

template <class Matrix>
bool is_canonical(const Matrix& A) {
  const auto offsets = to_host(A.offsets());
  const auto columns = to_host(A.columns());
  for (std::int64_t i = 0; i < A.rows(); ++i) {
    const auto end = columns.begin() + offsets[i + 1];
    if (std::adjacent_find(columns.begin() + offsets[i], end, std::greater_equal{}) != end)
      return false;
  }
  return true;
}

std::vector<int> shuffled(std::int64_t n, unsigned seed) {
  std::vector<int> order(n);
  std::iota(order.begin(), order.end(), 0);
  std::shuffle(order.begin(), order.end(), std::mt19937(seed));
  return order;
}

template <class Host>
void check_structure(const Host& host, unsigned seed) {
  const Oracle a(host.view());
  const auto A = host.on_space();
  const auto sorted = weft::sort_rows(A), summed = weft::sum_duplicates(A);
  EXPECT_EQ(Oracle(sorted), a);
  EXPECT_EQ(sorted.entries(), A.entries());
  EXPECT_EQ(Oracle(summed), a);
  EXPECT_TRUE(is_canonical(summed));
  EXPECT_EQ(Oracle(weft::transpose(A)),
            Oracle(a.cols, a.rows, [&](auto i, auto j) { return a(j, i); }));

  const auto where = [&](auto keep) {
    return Oracle(a.rows, a.cols, [&](auto i, auto j) { return keep(i, j) ? a(i, j) : 0; });
  };
  const int k = static_cast<int>(seed % 5) - 2;
  EXPECT_EQ(Oracle(weft::lower_triangle(A, k)), where([&](auto i, auto j) { return j - i <= k; }));
  EXPECT_EQ(Oracle(weft::upper_triangle(A, k)), where([&](auto i, auto j) { return j - i >= k; }));
  EXPECT_EQ(Oracle(weft::drop_small(summed, 2.5)),
            where([&](auto i, auto j) { return std::abs(a(i, j)) > 2.5; }));

  auto p = shuffled(a.rows, seed), q = shuffled(a.cols, seed + 1);
  const auto taken = [&] {
    return Oracle(std::ssize(p), std::ssize(q), [&](auto i, auto j) { return a(p[i], q[j]); });
  };
  const auto permuted = weft::permute(summed, on_space(p), on_space(q));
  EXPECT_EQ(Oracle(permuted), taken());
  EXPECT_TRUE(is_canonical(permuted));
  p.resize(p.size() / 2 * 3);  // row 0 comes many times
  q.resize(q.size() / 2);
  EXPECT_EQ(Oracle(weft::submatrix(A, on_space(p), on_space(q))), taken());
  EXPECT_EQ(Oracle(weft::submatrix(A, weft::all, weft::Slice{a.cols / 3, a.cols / 4, 2})),
            Oracle(a.rows, a.cols / 4, [&](auto i, auto j) { return a(i, a.cols / 3 + 2 * j); }));
}

template <class T, class Index, class Offset>
void check_arithmetic(const HostCsr<T, Index, Offset>& host, unsigned seed) {
  const Oracle a(host.view());
  auto A = host.on_space();
  const auto rows = static_cast<int>(a.rows), cols = static_cast<int>(a.cols);
  const auto B = seeded_matrix<T>(rows, cols, seed + 1).on_space();
  const auto C = seeded_matrix<T>(cols, 17, seed + 2).on_space();
  const Oracle b(B), c(C),
      sum(rows, cols, [&](auto i, auto j) { return 2.0L * a(i, j) - 3.0L * b(i, j); });
  const auto tidy = weft::sum_duplicates(A);
  for (const auto& S : {weft::add(2, A, -3, B), weft::add(2, tidy, -3, weft::sum_duplicates(B))}) {
    EXPECT_EQ(Oracle(S), sum);
    EXPECT_TRUE(is_canonical(S));
  }
  EXPECT_EQ(Oracle(weft::add(3, tidy, -2, tidy)), a);

  const auto product = weft::spgemm(A, C);
  EXPECT_TRUE(is_canonical(product));
  EXPECT_EQ(Oracle(product), Oracle(rows, 17, [&](auto i, auto j) {
              Exact total = 0;
              for (int k = 0; k < cols; ++k) total += a(i, k) * c(k, j);
              return total;
            }));

  std::vector<long double> across(rows + 1), down(cols + 1);
  long double squares = 0;
  for (int i = 0; i < rows * cols; ++i) {
    across[i / cols] += std::abs(a.entries[i]);
    down[i % cols] += std::abs(a.entries[i]);
    squares += std::norm(a.entries[i]);
  }
  EXPECT_NEAR(weft::norm1(A), std::ranges::max(down), 1e-11);
  EXPECT_NEAR(weft::norm_inf(A), std::ranges::max(across), 1e-11);
  EXPECT_NEAR(weft::norm_frobenius(A), std::sqrt(squares), 1e-11);

  const auto d = to_host(weft::diagonal(A));
  ASSERT_EQ(d.size(), std::min(rows, cols));
  for (int i = 0; i < std::ssize(d); ++i) EXPECT_EQ(Oracle::exact(d[i]), a(i, i));
  const auto left = whole_values<T>(rows, 3), right = whole_values<T>(cols, 4);
  weft::scale_rows(on_space(left), A);
  weft::scale_columns(on_space(right), A);
  EXPECT_EQ(Oracle(A), Oracle(rows, cols, [&](auto i, auto j) {
              return Oracle::exact(left[i]) * a(i, j) * Oracle::exact(right[j]);
            }));
}

TEST(Operations, OnStructureAgreeWithTheOracle) {
  for_seeded_matrices(24, check_structure<HostCsr<>>);
  for_seeded_matrices<Z, std::int64_t>(8, check_structure<HostCsr<Z, std::int64_t>>);
}

TEST(Operations, OnValuesAgreeWithTheOracle) {
  for_seeded_matrices(24, check_arithmetic<double, int, int>);
  for_seeded_matrices<Z, int, std::int64_t>(8, check_arithmetic<Z, int, std::int64_t>);
}

TEST(Operations, HaveTheBitsOfSerial) {
  std::vector lengths(3000, 12);
  lengths[1500] = 20'000;
  const auto a = random_csr(lengths, 3000, 5);
  const auto results = [](const auto& A) {
    const auto C = weft::add(0.3, weft::spgemm(A, A), 0.7, A);
    auto values = to_host(C.values());
    values.insert(values.end(), {weft::norm1(C), weft::norm_inf(C), weft::norm_frobenius(C),
                                 weft::statistics(C).per_row.deviation});
    return values;
  };
  EXPECT_TRUE(same_bits(results(a.on_space()), results(a.view())));
}

TEST(Operations, AddMergesRowsThatCrossManySpans) {
  // Columns that are multiples of 2 and of 3 meet at the multiples of 6.
  HostCsr<> a{.cols = 90'000}, b{.cols = a.cols}, sum{.cols = a.cols};
  for (const int end : {0, 90'000, 0, 0, 7, 20'001, 0}) {
    for (int j = 0; j < end; ++j) {
      if (j % 2 == 0) a.add(j, j);
      if (j % 3 == 0) b.add(j, 1);
      if (j % 2 == 0 || j % 3 == 0) sum.add(j, (j % 2 == 0 ? 2 * j : 0) + (j % 3 == 0 ? 5 : 0));
    }
    for (auto* m : {&a, &b, &sum}) m->end_row();
  }
  const auto C = weft::add(2, a.on_space(), weft::Scalar<double, Space>(space(), 5), b.on_space());
  EXPECT_EQ(to_host(C.offsets()), sum.offsets);
  EXPECT_EQ(to_host(C.columns()), sum.columns);
  EXPECT_EQ(to_host(C.values()), sum.values);
}

TEST(Operations, SortRowsOfEveryLengthStably) {
  std::vector<int> lengths(300);
  std::iota(lengths.begin(), lengths.end(), 0);
  const auto a = random_csr(lengths, 700, 1);
  std::vector<double> expected;
  for (int i = 0; i < a.rows(); ++i) {
    std::multimap<int, double> row;
    for (int k = a.offsets[i]; k < a.offsets[i + 1]; ++k) row.emplace(a.columns[k], a.values[k]);
    for (const auto& entry : row) expected.push_back(entry.second);
  }
  const auto A = a.on_space();
  EXPECT_EQ(values_of(weft::sort_rows(A)), expected);
  EXPECT_EQ(values_of(weft::submatrix(A, weft::all, weft::all)), expected);
  EXPECT_EQ(values_of(weft::transpose(weft::transpose(A))), expected);
}

TEST(Operations, ReachColumnsPast32Bits) {
  constexpr std::int64_t far = std::int64_t{1} << 40;
  const auto A =
      HostCsr<double, std::int64_t>{far + 1, {0, 3, 4}, {far, 1, far, 0}, {1, 2, 3, 4}}.on_space();
  const auto C = weft::spgemm(weft::identity_matrix<double, std::int64_t>(space(), 2), A);
  EXPECT_THAT(to_host(C.columns()), ElementsAre(1, far, 0));
  EXPECT_THAT(to_host(C.values()), ElementsAre(2, 4, 4));
  EXPECT_EQ(weft::statistics(A).upper_bandwidth, far);
  EXPECT_EQ(weft::submatrix(A, weft::all, weft::Slice{far, 1}).entries(), 2);
}

TEST(Operations, RefuseBadOperands) {
  const auto A = csr_from_dense({{1, 2, 0}, {0, 0, 3}});
  EXPECT_ERROR(weft::spgemm(A, A), DimensionError, "A is 2 x 3, but B is 2 x 3");
  EXPECT_ERROR(weft::add(1, A, 1, weft::transpose(A)), DimensionError, "B is 3 x 2");
  EXPECT_ERROR(weft::permute(A, vector_of<int>({1, 1}), weft::all), ArgumentError,
               "rows[0] and rows[1] are both 1");
  EXPECT_ERROR(weft::permute(A, vector_of<int>({1, 0})), DimensionError, "have 2 and 2 elements");
  EXPECT_ERROR(weft::submatrix(A, weft::all, vector_of<int>({3})), ArgumentError, "is 3");
  EXPECT_ERROR(weft::submatrix(A, weft::Slice{1, 2}, weft::all), DimensionError, "don't fit in 2");
  EXPECT_ERROR(weft::drop_small(A, nan), ArgumentError, "the tolerance is");
}

TEST(Operations, ThatWaitValidateAView) {
  const auto offsets = vector_of<int>({0, 2, 3}), columns = vector_of<int>({0, -1000000, 1});
  auto values = vector_of({1, 2, 3}), b = vector_of({1, 1});
  const weft::CsrView A(space(), 2, 2, 3, offsets.data(), columns.data(), values.data());
  const char* fault = "columns[1], in row 0, is -1000000";
  EXPECT_ERROR(weft::transpose(A), StructureError, fault);
  EXPECT_ERROR(weft::adjoint(A), StructureError, fault);
  EXPECT_ERROR(weft::Jacobi(A), StructureError, fault);
  EXPECT_ERROR(weft::Chebyshev(A), StructureError, fault);
  EXPECT_ERROR(weft::set_diagonal(b, A), StructureError, fault);
  EXPECT_ERROR(weft::apply_dirichlet(vector_of<int>({1}), vector_of({5}), A, b, {.columns = true}),
               StructureError, fault);
  EXPECT_THAT(to_host(values), ElementsAre(1, 2, 3));
}

TEST(Operations, GiveTheWiderIndexTypes) {
  using Wide = weft::CsrMatrix<double, Space, std::int64_t>;
  const auto A = csr_from_dense({{1, 2}});
  const Wide W = weft::csr_from_triplets<std::int64_t>(1, 2, vector_of<int>({0}),
                                                       vector_of<int>({1}), vector_of({3}));
  const Wide sum = weft::add(1, A, 1, W);
  EXPECT_THAT(to_host(sum.values()), ElementsAre(1, 5));
  const Wide product = weft::spgemm(weft::transpose_view(W), A);
  EXPECT_THAT(to_host(product.values()), ElementsAre(3, 6));

  const auto vast = weft::csr_from_triplets<std::int64_t>(
      1, std::numeric_limits<std::int64_t>::max(), vector_of<int>({0}), vector_of<int>({1}),
      vector_of({3}));
  EXPECT_THROW((void)weft::transpose(vast), weft::LimitError);
}

TEST(Operations, KeepNansAndIgnoreBUnderAZeroBeta) {
  const auto B = csr_from_dense({{nan, 1e-300}});
  EXPECT_EQ(weft::drop_small(B, 1).entries(), 1);
  EXPECT_THAT(weft::norm1(B), IsNan());
  const auto sum = weft::add(1, csr_from_dense({{0, 5}}), 0, B);
  EXPECT_THAT(to_host(sum.values()), ElementsAre(0, 5));
}

TEST(Operations, SortingKeepsDuplicatesInOrder) {
  const auto A = weft::sort_rows(HostCsr<>{3, {0, 4}, {2, 0, 2, 1}, {1, 2, 3, 4}}.on_space());
  EXPECT_THAT(to_host(A.columns()), ElementsAre(0, 1, 2, 2));
  EXPECT_THAT(to_host(A.values()), ElementsAre(2, 4, 1, 3));
}

TEST(SetDiagonal, ReplacesDuplicatesAndNeedsEveryEntry) {
  auto A = HostCsr<>{2, {0, 3, 4, 5}, {0, 1, 0, 1, 0}, {1, 2, 3, 4, 5}}.on_space();
  weft::set_diagonal(vector_of({8, 9}), A);
  EXPECT_THAT(to_host(A.values()), ElementsAre(8, 2, 0, 9, 5));
  auto B = csr_from_dense({{1, 0}, {2, 0}});
  EXPECT_ERROR(weft::set_diagonal(vector_of({8, 9}), B), StructureError,
               "row 1 (counted from 0) stores no diagonal");
  EXPECT_THAT(to_host(B.values()), ElementsAre(1, 2));
}

TEST(MatrixStatistics, OnPaper) {
  const auto A =
      HostCsr<>{4, {0, 4, 4, 5, 7}, {3, 0, 0, 2, 2, 0, 3}, {7, 1, 1, 0, 3, 7, 4}}.on_space();
  EXPECT_THAT(
      weft::statistics(A),
      testing::FieldsAre(6, 1, 1, testing::FieldsAre(0, 3, 1.5, testing::DoubleEq(std::sqrt(1.25))),
                         4, testing::FieldsAre(1, 3, 1.5, testing::DoubleEq(std::sqrt(0.75))), 3, 3,
                         false, true, true));
  EXPECT_THAT(to_host(weft::entries_per_row(A)), ElementsAre(4, 0, 1, 2));
  const auto [offsets, entries] = weft::entries_per_diagonal(A);
  EXPECT_THAT(to_host(offsets), ElementsAre(-3, 0, 2, 3));
  EXPECT_THAT(to_host(entries), ElementsAre(1, 4, 1, 1));

  const auto complex = weft::statistics(csr_from_dense<Z>({{1, {0, 2}}, {{0, -2}, 0}}));
  EXPECT_TRUE(complex.hermitian && complex.symmetric_pattern && !complex.symmetric);
  const auto none = weft::statistics(weft::CsrMatrix<double, Space>(space(), 0, 3));
  EXPECT_EQ(none.lower_bandwidth + none.upper_bandwidth + none.per_row.max, 0);
}

TEST(Printing, IsAbridged) {
  using testing::PrintToString;
  weft::Array<int, 3, Space> box(space(), {2, 2, 9});
  weft::iota(box.flat());
  EXPECT_EQ(PrintToString(box),
            "[[[0, 1, 2, ..., 6, 7, 8],\n  [9, 10, 11, ..., 15, 16, 17]],\n [[18, 19, 20, ..., 24, "
            "25, 26],\n  [27, 28, 29, ..., 33, 34, 35]]]");
  const auto bytes = vector_of<std::uint8_t>({65, 0});
  EXPECT_EQ(PrintToString(bytes.view()), "[65, 0]");
  EXPECT_EQ(PrintToString(weft::Scalar<Z, Space>(space())), "(0,0)");
  EXPECT_EQ(PrintToString(weft::convert<weft::EllMatrix>(csr_from_dense({{0, 0}, {1.5, 2}}))),
            "2 x 2 with 2 entries\n  (1, 0) 1.5\n  (1, 1) 2");
  EXPECT_THAT(PrintToString(weft::identity_matrix<float>(space(), 99)),
              HasSubstr("(2, 2) 1\n  ...\n  (96, 96) 1"));
}

}  // namespace
}  // namespace test
