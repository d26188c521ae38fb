// Timing chooses among these, so no other test is sure to reach them all.
#include "support/tuned.hpp"

namespace test {
namespace {

namespace detail = weft::detail;

template <class T>
void expect_bits_of_every_launch() {
  using enum detail::sliced::Walk;
  for (const auto& [name, a] : awkward_matrices<T>()) {
    const auto A = sliced(a.on_space());
    const auto x = on_space(random_values<T>(a.cols, 1));
    Vector<T> expected(space(), a.rows()), y(space(), a.rows());
    weft::spmv(a.on_space(), x, expected);
    auto slices = stored_rows(A).slices;
    for (const detail::sliced::Launch launch : {detail::sliced::Launch{64, 1, cached},
                                                {1024, 16, streaming},
                                                {128, 2, light},
                                                {512, 8, light}}) {
      slices.erased.launch = launch;
      weft::fill(y, T(nan));
      slices.visit([&](const auto& matrix) {
        detail::TunedKernels<Space>::multiply("spmv", matrix, detail::input(x),
                                              detail::FinishRows<T, Space, detail::OnePassNorm>{
                                                  {{{T{1}}, x, {T{}}, y, y}}, {{}, x, nullptr}});
      });
      EXPECT_TRUE(same_bits(to_host(y), to_host(expected)))
          << name << detail::TunedKernels<Space>::launch_details(launch);
    }
  }
}

TEST(TunedLaunches, AllHaveTheBitsOfCsr) {
  expect_bits_of_every_launch<float>();
  expect_bits_of_every_launch<double>();
}

}  // namespace
}  // namespace test
