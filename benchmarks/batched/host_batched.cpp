// Batched solves and tall-skinny products on one thread, against OpenBLAS and Eigen.
#include <cblas.h>

#include <algorithm>
#include <string>
#include <vector>

#include "batched/operands.hpp"
#include "batched/peer_eigen.hpp"
#include "batched/sizes.hpp"

extern "C" void dgesv_(const int&, const int&, double*, const int&, int*, double*, const int&,
                       int&);

namespace bench {
namespace {

void stage_batched_solve(int n, const Judge& judge) {
  openblas_set_num_threads(1);
  Systems<weft::Serial> s({}, n, 64 << 20);
  // dgesv overwrites A, and so gets a copy, which stays in the cache.
  std::vector<double> factors(static_cast<std::size_t>(n) * n);
  std::vector<int> pivots(n);
  const auto lapack = [&] {
    for (std::int64_t k = 0; k < s.count; ++k) {
      std::copy_n(s.values.data() + k * n * n, n * n, factors.data());
      std::copy_n(s.sides.data() + k * n, n, s.solutions.data() + k * n);
      dgesv_(n, 1, factors.data(), n, pivots.data(), s.solutions.data() + k * n, n, s.status[k]);
    }
  };
  Contest contest{.fence = [] {},
                  .bytes = 8.0 * n * (n + 2),
                  .contenders = {s.solver("weft", [&] { s.solve(); }), s.solver("dgesv", lapack)},
                  .steps = s.count};
  if (n <= batch_sizes.back()) {
    contest.contenders.push_back(s.solver("eigen", [&] {
      eigen_solve(n, s.count, s.values.data(), s.sides.data(), s.solutions.data());
    }));
  }
  judge(contest);
}

void stage_tall(int width, bool is_inner, const Judge& judge) {
  openblas_set_num_threads(1);
  Blocks<weft::Serial> b({}, 1'000'000, width);
  const auto ours = [&] {
    is_inner ? weft::inner_products(b.X, b.Y, b.C) : weft::linear_combinations(b.X, b.C, b.Y);
  };
  const auto theirs = [&] {
    if (is_inner) {
      cblas_dgemm(CblasColMajor, CblasTrans, CblasNoTrans, width, width, b.rows, 1, b.X.data(),
                  b.rows, b.Y.data(), b.rows, 0, b.C.data(), width);
    } else {
      cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, b.rows, width, width, 1, b.X.data(),
                  b.rows, b.C.data(), width, 0, b.Y.data(), b.rows);
    }
  };
  judge({[] {},
         16.0 * b.rows * width,
         {agreeing(ours, theirs, is_inner ? b.C.flat() : b.Y.flat()), {"openblas", theirs}}});
}

const Registration add_host_batched([] {
  const auto add_solves = [](const char* group, const auto& sizes) {
    for (const int n : sizes)
      add_contest(group, std::to_string(n),
                  [=](const Judge& judge) { stage_batched_solve(n, judge); });
  };
  add_solves("host/batched/solve", batch_sizes);
  add_solves("host/batched/large_solve", large_batch_sizes);
  for (const bool is_inner : {true, false}) {
    for (const int width : tall_widths) {
      add_contest(is_inner ? "host/batched/inner_products" : "host/batched/linear_combinations",
                  std::to_string(width),
                  [=](const Judge& judge) { stage_tall(width, is_inner, judge); });
    }
  }
});

}  // namespace
}  // namespace bench
