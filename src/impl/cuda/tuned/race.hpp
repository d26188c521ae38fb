// Autotunes the launch configuration of the sliced product by timing candidates.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include <weft/dense/vector.hpp>
#include <weft/impl/cuda/runtime/stopwatch.hpp>
#include <weft/sparse/detail/any_csr.hpp>
#include <weft/sparse/spmv.hpp>
#include <weft/tuned/detail/sliced.hpp>

namespace weft::detail::gpu {

/// Times the sliced product in several configurations, and leaves the fastest in `chosen`, which
/// `multiply_slices` must read. Returns false if the CSR product of `A` is faster still.
template <class T>
bool race_launches(const AnyCsr<T, Cuda>& A, sliced::Launch& chosen,
                   FunctionRef<void(const Spmv<T, Cuda>&)> multiply_slices) {
  const Vector<T, Cuda> x(A.space, A.cols);
  Vector<T, Cuda> y(A.space, A.rows, uninitialized);
  const Spmv<T, Cuda> product{{T{1}}, x.view(), {T{}}, y.view(), y.view()};
  const auto multiply = [&](sliced::Launch launch) {
    chosen = launch;
    multiply_slices(product);
  };
  const auto multiply_csr = [&] {
    A.visit([&]<class View>(View csr) { CsrProductOpsFor<T, View>::spmv(csr, product); });
  };

  // Small blocks suit rows of uneven length, and large ones let L1 serve scattered columns.
  using enum sliced::Walk;
  const sliced::Walk usual = chosen.walk == streaming ? streaming : cached;
  std::vector<sliced::Launch> candidates;
  constexpr std::pair<int, int> shapes[] = {{64, 1},  {128, 1}, {256, 1},  {128, 2},
                                            {256, 4}, {512, 8}, {1024, 16}};
  for (const auto& [threads, windows] : shapes) {
    if (windows * sizeof(T) <= 128) candidates.push_back({threads, windows, usual});
  }
  if (Real<T> && A.entries() < 20 * A.rows) {
    for (const int threads : {128, 256, 512}) candidates.push_back({threads, threads / 64, light});
  }
  const auto fastest = [&](const auto& seconds) {
    return std::ranges::min_element(seconds) - seconds.begin();
  };
  // Warm-ups, which load the kernels and grow the scratch.
  multiply(candidates.front());
  if (candidates.back().walk != usual) multiply(candidates.back());
  const auto first_round = time_each(A.space, std::ssize(candidates), [&](std::int64_t i) {
    multiply(candidates[static_cast<std::size_t>(i)]);
  });
  candidates = {candidates[static_cast<std::size_t>(fastest(first_round))], {}};
  candidates[1] = {candidates[0].threads, candidates[0].windows,
                   candidates[0].walk == streaming ? cached : streaming};

  // The final round: the best, its shape under the other cache policy, and CSR, after their
  // warm-ups.
  multiply(candidates[1]);
  multiply_csr();
  const auto winner = fastest(time_each(A.space, 3, [&](std::int64_t i) {
    i < 2 ? multiply(candidates[static_cast<std::size_t>(i)]) : multiply_csr();
  }));
  chosen = candidates[winner == 1 ? 1 : 0];
  return winner < 2;
}

}  // namespace weft::detail::gpu
