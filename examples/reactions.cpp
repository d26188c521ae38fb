// Robertson's stiff reactions in every cell of a grid, by implicit Euler steps. Each cell runs
// Newton's method by itself, and solves for its three species inside the kernel.
//
//   A -> B (slow)      B + B -> B + C (very fast)      B + C -> A + C (fast)
#include <cstdint>
#include <iostream>

#include <weft/weft.hpp>

constexpr int species = 3;
constexpr std::int64_t cells = 4096;

/// Solves y = old + dt f(y) in one cell, whose first reaction runs at `rates[cell]`.
template <class Space>
struct ImplicitStep {
  weft::DenseMatrixView<double, Space> fractions;  // cells x species
  weft::VectorView<const double, Space> rates;
  weft::VectorView<int, Space> failures;
  double dt;

  WEFT_HOST_DEVICE void operator()(std::int64_t cell) const {
    const double old[species] = {fractions(cell, 0), fractions(cell, 1), fractions(cell, 2)};
    double y[species] = {old[0], old[1], old[2]};
    const double slow = dt * rates[cell], very_fast = dt * 3e7, fast = dt * 1e4;
    for (int iteration = 0; iteration < 50; ++iteration) {
      const double to_b = slow * y[0] - fast * y[1] * y[2], to_c = very_fast * y[1] * y[1];
      double step[species] = {old[0] - to_b - y[0], old[1] + to_b - to_c - y[1],
                              old[2] + to_c - y[2]};
      double jacobian[species][species] = {
          {1 + slow, -fast * y[2], -fast * y[1]},
          {-slow, 1 + fast * y[2] + 2 * very_fast * y[1], fast * y[1]},
          {0, -2 * very_fast * y[1], 1}};
      if (weft::small_solve(jacobian, step) != 0) break;

      bool has_converged = true;
      for (int i = 0; i < species; ++i) {
        y[i] += step[i];
        has_converged = has_converged && step[i] * step[i] <= 1e-20 * y[i] * y[i] + 1e-40;
      }
      if (!has_converged) continue;
      for (int i = 0; i < species; ++i) fractions(cell, i) = y[i];
      return;
    }
    ++failures[cell];
  }
};

template <class Space>
int react(Space space) {
  weft::DenseMatrix<double, Space> fractions(space, {cells, species}, weft::Layout::column_major);
  const auto fraction_of = [&](int which) { return fractions.view().slice(weft::all, which); };
  weft::fill(fraction_of(0), 1);
  // The first cell has Robertson's rate, and the others are warmer.
  weft::Vector<double, Space> rates(space, cells);
  weft::iota(rates, 0.04, 0.04 / cells);
  weft::Vector<int, Space> failures(space, cells);

  int steps = 0;
  for (double time = 0, dt = 1e-4; time < 40; ++steps) {
    dt = time + dt * 1.01 < 40 ? dt * 1.01 : 40 - time;
    weft::for_each(space, cells, ImplicitStep<Space>{fractions, rates, failures, dt});
    time += dt;
  }
  if (const int failed = weft::sum(failures); failed > 0) {
    std::cerr << "Newton's method failed " << failed << " times\n";
    return 1;
  }
  std::cout << Space::name << ": after " << steps << " steps to t = 40, A is from "
            << weft::min(fraction_of(0)) << " to " << weft::max(fraction_of(0)) << '\n';
  return 0;
}

int main() try {
#if WEFT_HAS_CUDA && defined(__CUDACC__)
  if (weft::Cuda::available()) return react(weft::Cuda{});
#endif
  return react(weft::Serial{});
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
