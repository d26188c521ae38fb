// dot, axpy and norm2 against OpenBLAS, on vectors of 512 MB.
#include <cblas.h>

#include <string>

#include "support/compare.hpp"
#include "support/data.hpp"

namespace bench {
namespace {

constexpr int n = 1 << 26;

/// Both `ours(x, y)` and `theirs(x, y)` return a number that shows their result.
template <class Ours, class Theirs>
void add(const std::string& name, double passes, Ours ours, Theirs theirs) {
  for (const int threads : host_thread_counts()) {
    add_contest("host/vectors/" + std::to_string(threads), name, [=](const Judge& judge) {
      const Host space = host_with(threads);
      openblas_set_num_threads(threads);
      const auto x = random_vector<double>(n, 1);
      auto y = random_vector<double>(n, 2);
      const auto run_ours = [&] { return ours(x.view().on(space), y.view().on(space)); };
      const auto run_theirs = [&] { return theirs(x.data(), y.data()); };
      const auto check = [&] {
        const double last = y[n - 1];
        const double expected = run_theirs();
        if (passes == 3) y[n - 1] = last;
        require_near(run_ours(), expected, 1e-7);
      };
      judge({[] {},
             passes * sizeof(double) * n,
             {{"weft", run_ours, check}, {"openblas", run_theirs}},
             std::chrono::milliseconds(threads > 1 ? 150 : 0)});
    });
  }
}

const Registration add_host_vectors([] {
  add(
      "dot", 2, [](auto x, auto y) { return weft::dot(x, y); },
      [](const double* x, double* y) { return cblas_ddot(n, x, 1, y, 1); });
  add(
      "norm2", 1, [](auto x, auto) { return weft::norm2(x); },
      [](const double* x, double*) { return cblas_dnrm2(n, x, 1); });
  add(
      "axpy", 3,
      [](auto x, auto y) {
        weft::axpy(0.5, x, y);
        return y[n - 1];
      },
      [](const double* x, double* y) {
        cblas_daxpy(n, 0.5, x, 1, y, 1);
        return y[n - 1];
      });
});

}  // namespace
}  // namespace bench
