// Users' kernels on sparse matrices.
#include "support/tuned.hpp"

namespace test {
namespace {

/// Counts its calls in y, and returns the row's sum.
struct AddRow {
  weft::VectorView<double, Space> y;
  WEFT_HOST_DEVICE double operator()(std::int64_t row, double sum) const {
    y[row] += sum;
    return sum;
  }
};

TEST(SpmvReduce, HandsOverEachRowOnceAndJoinsTheResults) {
  const auto reducer = weft::together(weft::Sum<double>{}, weft::ArgMax<double>{});
  for (const auto& [name, a] : awkward_matrices()) {
    SCOPED_TRACE(name);
    const auto A = a.on_space();
    const auto x = on_space(random_values(a.cols, 1));
    Vector<> expected(space(), a.rows()), from_csr(space(), a.rows()),
        from_slices(space(), a.rows()), from_stencil(space(), a.rows());
    weft::spmv(A, x, expected);
    for (const auto& [sum, most] :
         {weft::spmv_reduce(A, x, reducer, AddRow{from_csr}),
          weft::spmv_reduce(sliced(A), x, reducer, AddRow{from_slices}),
          weft::spmv_reduce(as_stencil(A), x, reducer, AddRow{from_stencil})}) {
      EXPECT_TRUE(same_bits(sum, weft::sum(expected)));
      EXPECT_EQ(most.index, weft::argmax(expected).index);
    }
    EXPECT_EQ(to_host(from_csr), to_host(expected));
    EXPECT_EQ(to_host(from_slices), to_host(expected));
    EXPECT_EQ(to_host(from_stencil), to_host(expected));
  }
}

template <class View>
void add_ones(View A, weft::VectorView<int, Space> misses) {
  weft::for_each(space(), 900, [=] WEFT_HOST_DEVICE(std::int64_t i) {
    const std::int64_t row = i / 3 % 3 - 1, column = i % 3;
    if (!weft::add_to_entry(A, row, column, 1)) weft::atomic_add(&misses[0], 1);
    if (weft::find_sorted_entry(A, row, column) != weft::find_entry(A, row, column)) misses[1] = 1;
  });
}

TEST(Entries, AreFoundAndAddedToInAKernel) {
  auto A = csr_from_dense({{1, 0, 2}, {0, 3, 0}});
  Vector<int> misses(space(), 2);
  add_ones(A.view(), misses);
  const auto offsets = vector_of<int>({1, 3, 4}), columns = vector_of<int>({1, 3, 2});
  add_ones(
      weft::OneBasedCsrView(space(), 2, 3, 3, offsets.data(), columns.data(), A.values().data()),
      misses);
  EXPECT_THAT(to_host(A.values()), ElementsAre(201, 202, 203));
  EXPECT_THAT(to_host(misses), ElementsAre(1200, 0));
}

}  // namespace
}  // namespace test
