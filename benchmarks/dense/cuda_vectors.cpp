// dot and norm2 against cuBLAS, and the bandwidth of long vectors against a copy.
#include <cmath>

#include "support/gpu.hpp"

namespace bench {
namespace {

struct Operands {
  explicit Operands(int exponent)
      : n(1 << exponent), x(random_on_gpu<double>(n, 1)), y(random_on_gpu<double>(n, 2)) {}

  int n;
  weft::Vector<double, weft::Cuda> x, y;
  weft::Scalar<double, weft::Cuda> result{weft::Cuda{}};
};

/// With `waits`, both libraries return the value to the host.
void stage_dot(int exponent, bool waits, const Judge& judge) {
  Operands v(exponent);
  const double expected = weft::dot(weft::copy_to(Host{}, v.x), weft::copy_to(Host{}, v.y));
  double on_host = 0;
  auto* const handle = cublas(waits ? CUBLAS_POINTER_MODE_HOST : CUBLAS_POINTER_MODE_DEVICE);
  const auto contender = [&](const char* name, auto run, double tolerance) {
    return Contender{name, run, [&, run, tolerance] {
                       v.result.set(on_host = 0);
                       run();
                       require_near(waits ? on_host : v.result.get(), expected, tolerance);
                     }};
  };
  const auto ours = [&] {
    waits ? void(on_host = weft::dot(v.x, v.y)) : weft::dot(v.x, v.y, v.result);
  };
  const auto theirs = [&] {
    weft::check_cublas(
        cublasDdot(handle, v.n, v.x.data(), 1, v.y.data(), 1, waits ? &on_host : v.result.data()));
  };
  Contest contest{fence_gpu,
                  16.0 * v.n,
                  {contender("weft", ours, 0), contender("cublas", theirs, 1e-14 * v.n)}};
  if (exponent > 20) contest.contenders.push_back(copy_yardstick());
  judge(contest);
}

void stage_norm2(const Judge& judge) {
  Operands v(27);
  const double expected = weft::norm2(weft::copy_to(Host{}, v.x));
  auto* const handle = cublas(CUBLAS_POINTER_MODE_DEVICE);
  const auto theirs = [&] {
    weft::check_cublas(cublasDnrm2(handle, v.n, v.x.data(), 1, v.result.data()));
  };
  judge({fence_gpu,
         8.0 * v.n,
         {{"weft", [&] { weft::norm2(v.x, v.result); },
           [&] { require_near(weft::norm2(v.x), expected, 0); }},
          {"cublas", theirs,
           [&] {
             theirs();
             require_near(v.result.get(), expected, 1e-10 * expected);
           }},
          copy_yardstick()}});
}

const Registration add_cuda_vectors([] {
  if (!weft::Cuda::available()) return;
  for (const bool waits : {false, true}) {
    for (int exponent = 10; exponent <= 20; exponent += 2) {
      add_contest(waits ? "cuda/dot_to_host" : "cuda/dot", power_name(exponent),
                  [=](const Judge& judge) { stage_dot(exponent, waits, judge); });
    }
  }
  add_contest("cuda/long", "dot", [](const Judge& judge) { stage_dot(27, false, judge); });
  add_contest("cuda/long", "norm2", stage_norm2);
});

}  // namespace
}  // namespace bench
