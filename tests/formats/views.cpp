// The formats as the caller lays them out, and as `convert` does.
#include "support/oracle.hpp"

namespace test {
namespace {

const auto ints = vector_of<int>;

/// Checks a view of [[1, 2, 0], [0, 3, 4], [0, 0, 5]], and its copies.
template <class View>
void expect_bidiagonal(View A) {
  weft::validate(A);
  EXPECT_THAT(product_of(A, {1, 10, 100}), ElementsAre(21, 430, 500));
  EXPECT_EQ(Oracle(weft::convert<weft::CsrMatrix>(A)),
            Oracle(csr_from_dense({{1, 2, 0}, {0, 3, 4}, {0, 0, 5}})));
  auto owner = weft::copy_to(space(), weft::copy_to(weft::Serial{}, A));
  const auto moved = std::move(owner);
  EXPECT_THAT(product_of(moved, {1, 10, 100}), ElementsAre(21, 430, 500));
  EXPECT_THAT(product_of(owner, {}), ElementsAre());  // NOLINT(bugprone-use-after-move)
}

TEST(Views, Coo) {
  const auto rows = ints({2, 0, 1, 0, 1, 0}), columns = ints({2, 0, 2, 1, 1, 1});
  auto values = vector_of({5, 1, 4, 3, 3, -1});
  const auto view = [&](int row_count, weft::CooOrder order) {
    return weft::CooView(space(), row_count, 3, 6, rows.data(), columns.data(), values.data(),
                         order);
  };
  expect_bidiagonal(view(3, weft::CooOrder::any));
  EXPECT_ERROR(weft::validate(view(3, weft::CooOrder::by_row)), StructureError,
               "row_indices[1] is less");
  EXPECT_ERROR(weft::tune(view(2, weft::CooOrder::any)), StructureError, "row_indices[0] is 2");
  EXPECT_ERROR(
      weft::spmv(view(3, weft::CooOrder::any), vector_of({1, 1, 1}), values.view().slice(0, 3)),
      ArgumentError, "y overlaps A");
}

TEST(Views, CooByRowHasTheBitsOfCsr) {
  for (const auto& [name, a] : awkward_matrices()) {
    const auto A = weft::convert<weft::CooMatrix>(a.on_space());
    const weft::CooView bare(space(), A.rows(), A.cols(), A.entries(),
                             A.view().row_indices().data(), A.view().columns().data(),
                             A.values().data(), weft::CooOrder::by_row);
    EXPECT_TRUE(same_bits(seeded_product<double>(bare), seeded_product<double>(a.view()))) << name;
  }
}

TEST(Views, CooFindsRowsAcrossGapsOfAnyLength) {
  for (const int rows : {1, 64, 65, 128, 129, 700}) {
    for (const std::vector<int>& used :
         {std::vector{0}, {rows - 1}, {0, rows / 2, rows / 2, rows - 1}, {rows / 3}}) {
      const auto row_indices = on_space(used), columns = on_space(std::vector(used.size(), 0));
      const auto values = on_space(std::vector(used.size(), 1.0));
      std::vector<double> expected(rows);
      for (const int row : used) ++expected[row];
      EXPECT_EQ(product_of(weft::CooView(space(), rows, 1, values.size(), row_indices.data(),
                                         columns.data(), values.data(), weft::CooOrder::by_row),
                           {1}),
                expected);
    }
  }
}

TEST(Views, EllAndHyb) {
  const auto columns = ints({0, -1, 2, 99, 1, 1, -1, 99});
  const auto values = vector_of({1, nan, 5, nan, 2, 3, nan, nan});
  const weft::EllView ell(space(), 3, 3, 2, 4, columns.data(), values.data());
  const auto row = ints({1}), column = ints({2});
  const auto value = vector_of({4});
  expect_bidiagonal(
      weft::HybView(ell, weft::CooView(space(), 3, 3, 1, row.data(), column.data(), value.data())));
  EXPECT_ERROR(weft::validate(weft::EllView(space(), 4, 3, 2, 4, columns.data(), values.data())),
               StructureError, "columns[3] is 99, but the matrix has 3 columns");
  EXPECT_ERROR(weft::EllView(space(), 3, 3, 2, 2, columns.data(), values.data()), DimensionError,
               "pitch is 2; the least is 3");
  EXPECT_ERROR(weft::EllView(space(), 3, 3, 2, 4, nullptr, values.data()), ArgumentError,
               "columns is null");
}

TEST(Views, Sell) {
  const auto offsets = ints({0, 4, 6}), columns = ints({0, 1, 1, 2, 2, -1});
  const auto values = vector_of({1, 3, 2, 4, 5, nan});
  expect_bidiagonal(
      weft::SellView(space(), 3, 3, 2, 6, offsets.data(), columns.data(), values.data()));
  EXPECT_ERROR(weft::validate(weft::SellView(space(), 4, 3, 3, 6, offsets.data(), columns.data(),
                                             values.data())),
               StructureError,
               "slice_offsets[1] is 4, but the 3 of them must rise from 0 to 6 by multiples of 3");
}

TEST(Views, DiaAndHdc) {
  const auto offsets = ints({1, -2'147'483'647, 0});
  const auto values = vector_of({2, 4, nan, nan, nan, nan, 1, 3, 5});
  expect_bidiagonal(weft::DiaView(space(), 3, 3, 3, 3, offsets.data(), values.data()));
  const weft::DiaView upper(space(), 3, 3, 1, 3, offsets.data(), values.data());
  const auto rest = weft::diagonal_matrix(vector_of({1, 3, 5})),
             small = weft::identity_matrix<double>(space(), 2);
  expect_bidiagonal(weft::HdcView(upper, rest.view()));
  EXPECT_ERROR(weft::HdcView(upper, small.view()), DimensionError, "the parts are 3 x 3 and 2 x 2");
}

TEST(Views, Bsr) {
  const auto offsets = ints({0, 2, 3}), columns = ints({1, 0, 1});
  const auto by_rows = vector_of({0, nan, 4, nan, 1, 2, 0, 3, 5, nan, nan, nan}),
             by_columns = vector_of({0, 4, nan, nan, 1, 0, 2, 3, 5, nan, nan, nan});
  expect_bidiagonal(
      weft::BsrView(space(), 3, 3, 2, 3, offsets.data(), columns.data(), by_rows.data()));
  expect_bidiagonal(weft::BsrView(space(), 3, 3, 2, 3, offsets.data(), columns.data(),
                                  by_columns.data(), weft::Layout::column_major));
  EXPECT_ERROR(weft::validate(weft::BsrView(space(), 3, 2, 2, 3, offsets.data(), columns.data(),
                                            by_rows.data())),
               StructureError, "columns[0] is 1, but must be from 0 to 0");
}

TEST(Views, OneBasedAndGappedCsr) {
  const auto offsets = ints({1, 3, 5, 6}), columns = ints({1, 2, 2, 3, 3});
  const auto values = vector_of({1, 2, 3, 4, 5});
  expect_bidiagonal(
      weft::OneBasedCsrView(space(), 3, 3, 5, offsets.data(), columns.data(), values.data()));
  EXPECT_ERROR(weft::validate(weft::OneBasedCsrView(space(), 3, 2, 5, offsets.data(),
                                                    columns.data(), values.data())),
               StructureError,
               "columns[3] is 3, but the matrix has 2 columns (indices start at 1)");

  const auto starts = ints({6, 1, 4}), lengths = ints({2, 2, 1}),
             spread = ints({2, 3, -9, 3, 99, 1, 2});
  const auto gapped = vector_of({3, 4, nan, 5, nan, 1, 2});
  const auto view = [&](weft::IndexBase base) {
    return weft::GappedCsrView(space(), 3, 3, 7, starts.data(), lengths.data(), spread.data(),
                               gapped.data(), base);
  };
  expect_bidiagonal(view(weft::IndexBase::one));
  EXPECT_ERROR(weft::validate(view(weft::IndexBase::zero)), StructureError,
               "starts[0] is 6 and lengths[0] is 2, but there are 7 slots");
}

/// So large that a GPU gives its long rows kernels of their own.
HostCsr<> large_and_skewed() {
  std::vector<int> lengths(9000);
  for (int row = 0; row < 9000; ++row)
    lengths[row] = row % 1000 == 7 ? 70'000 : row * 7 % (row < 3000 ? 900 : 40);
  return random_csr(lengths, 100'000, 5);
}

TEST(Views, ALargeHybHasNoEllPartThatWouldSlowIt) {
  const auto width_for = [](auto length) {
    const auto a = patterned(8000, 8000, length, [](int row, int k) { return row + k; });
    const auto hyb = weft::convert<weft::HybMatrix>(a.on_space());
    if (hyb.view().ell().width() == 0) {
      EXPECT_TRUE(same_bits(seeded_product<double>(hyb), seeded_product<double>(a.view())));
    }
    return hyb.view().ell().width();
  };
  EXPECT_EQ(width_for([](int row) { return row % 40; }), 0);
  EXPECT_EQ(width_for([](int row) { return row == 7 ? 900 : 20; }), 20);
}

TEST(Views, CooFindsLongRowsBySearch) {
  const auto a = random_csr({0, 3000, 0, 0, 1, 2000, 0}, 5000, 1);
  const auto coo = weft::convert<weft::CooMatrix>(a.on_space());
  const weft::CooView bare(space(), coo.rows(), coo.cols(), coo.entries(),
                           coo.view().row_indices().data(), coo.view().columns().data(),
                           coo.values().data(), weft::CooOrder::by_row);
  EXPECT_TRUE(same_bits(seeded_product<double>(bare), seeded_product<double>(a.view())));
}

TEST(Views, GappedRowsMayOverlap) {
  const auto a = large_and_skewed();
  const auto A = a.on_space();
  constexpr int rows = 100;
  const auto starts = on_space(std::vector(rows, a.offsets[7])),
             lengths = on_space(std::vector(rows, 70'000));
  const weft::GappedCsrView same(space(), rows, A.cols(), A.entries(), starts.data(),
                                 lengths.data(), A.columns().data(), A.values().data());
  const auto x = on_space(random_values(a.cols, 1));
  Vector<> y(space(), rows), whole(space(), A.rows());
  weft::spmv(A, x, whole);
  for (int call = 0; call < 2; ++call) {
    weft::set_zero(y);
    weft::spmv(same, x, y);
    EXPECT_THAT(to_host(y), Each(to_host(whole)[7]));
  }
}

TEST(Views, CsrVariantsAndListedRowsHaveTheBitsOfCsr) {
  auto matrices = awkward_matrices();
  matrices.emplace_back("large", large_and_skewed());
  for (const auto& [name, a] : matrices) {
    SCOPED_TRACE(name);
    const auto expected = seeded_product<double>(a.view());
    const auto plus_one = [](std::vector<int> indices) {
      for (int& index : indices) ++index;
      return on_space(indices);
    };
    std::vector<int> lengths, parts[2];
    for (int i = 0; i < a.rows(); ++i) {
      lengths.push_back(a.offsets[i + 1] - a.offsets[i]);
      parts[i % 3 == 1].push_back(static_cast<int>(a.rows()) - 1 - i);
    }
    const auto A = a.on_space();
    const auto offsets = plus_one(a.offsets), columns = plus_one(a.columns),
               counts = on_space(lengths);
    const weft::OneBasedCsrView fortran(space(), A.rows(), A.cols(), A.entries(), offsets.data(),
                                        columns.data(), A.values().data());
    const weft::GappedCsrView gapped(space(), A.rows(), A.cols(), A.entries(), A.offsets().data(),
                                     counts.data(), A.columns().data(), A.values().data());
    EXPECT_TRUE(same_bits(seeded_product<double>(fortran), expected));
    EXPECT_TRUE(same_bits(seeded_product<double>(fortran, 2), seeded_product<double>(a.view(), 2)));
    EXPECT_TRUE(same_bits(seeded_product<double>(gapped), expected));

    const auto x = on_space(random_values(a.cols, 23));
    auto y = on_space(random_values(a.rows(), 24));
    weft::spmv_rows(0.3, A, on_space(parts[0]), x, -1.7, y);
    weft::spmv_rows(0.3, fortran, on_space(parts[1]), x, -1.7, y);
    EXPECT_TRUE(same_bits(to_host(y), expected));
  }
}

TEST(Views, ARowOutOfRangeIsReportedAndTouchesNothing) {
  const auto A = weft::identity_matrix<double>(space(), 2);
  const auto x = vector_of({1, 1});
  auto y = vector_of({7, 7});
  EXPECT_ERROR_BY_FENCE(weft::spmv_rows(A, ints({2}), x, y), ArgumentError,
                        "spmv_rows: indices[0] is 2, but there are 2");
  EXPECT_ERROR_BY_FENCE(weft::spmv_rows(A, ints({-1}), x, y), ArgumentError, "indices[0] is -1");
  EXPECT_THAT(to_host(y), Each(7));
}

TEST(Layouts, AreAsDocumented) {
  const auto A = HostCsr<>{3, {0, 2, 4, 5}, {0, 1, 1, 2, 2}, {1, 2, 0, 4, 5}}.on_space();
  auto ell = weft::convert<weft::EllMatrix>(A);
  EXPECT_THAT(to_host(ell.view().columns()), ElementsAre(0, 1, 2, 1, 2, -1));
  EXPECT_EQ(ell.bytes(), weft::storage_bytes(A, weft::Format::ell));
  weft::scale(2, ell.values());
  const auto back = weft::convert<weft::CsrMatrix>(ell);
  EXPECT_THAT(to_host(back.values()), ElementsAre(2, 4, 0, 8, 10));

  const auto dia = weft::convert<weft::DiaMatrix>(A);
  EXPECT_THAT(to_host(dia.view().offsets()), ElementsAre(0, 1));
  EXPECT_THAT(to_host(dia.values()), ElementsAre(1, 0, 5, 2, 4, 0));
  const auto hdc = weft::convert<weft::HdcMatrix>(A, {.min_diagonal_fill = 1});
  EXPECT_THAT(to_host(hdc.view().csr().values()), ElementsAre(2, 4));
  const auto hyb = weft::convert<weft::HybMatrix>(random_csr({1, 9, 2, 2, 3, 0}, 9, 1).on_space());
  EXPECT_EQ(hyb.view().ell().width(), 3);
  EXPECT_EQ(hyb.view().coo().entries(), 6);
  const auto nodes = patterned(
      60, 60, [](int) { return 9; },
      [](int row, int k) { return row / 3 * 3 + k / 3 * 15 + k % 3; });
  EXPECT_EQ(weft::convert<weft::BsrMatrix>(nodes.on_space()).block_size(), 3);
}

}  // namespace
}  // namespace test
