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
        from_slices(space(), a.rows());
    weft::spmv(A, x, expected);
    for (const auto& [sum, most] :
         {weft::spmv_reduce(A, x, reducer, AddRow{from_csr}),
          weft::spmv_reduce(sliced(A), x, reducer, AddRow{from_slices})}) {
      EXPECT_TRUE(same_bits(sum, weft::sum(expected)));
      EXPECT_EQ(most.index, weft::argmax(expected).index);
    }
    EXPECT_EQ(to_host(from_csr), to_host(expected));
    EXPECT_EQ(to_host(from_slices), to_host(expected));
  }
}

}  // namespace
}  // namespace test
