// Solves -u'' = 1 on (0, 1), on a Kokkos application's own Views. Kokkos fills and reads them, and
// weft works on the same instance, so there is no copy and no fence between the two.
#include <iostream>

#include <weft/kokkos.hpp>

void solve(const Kokkos::DefaultExecutionSpace& exec, int n) {
  const Kokkos::View<int*> offsets("offsets", n + 1), columns("columns", 3 * n - 2);
  const Kokkos::View<double*> values("values", 3 * n - 2), b("b", n), u("u", n);
  const double h = 1.0 / (n + 1);
  Kokkos::parallel_for(
      "assemble", Kokkos::RangePolicy<>(exec, 0, n), KOKKOS_LAMBDA(int row) {
        int k = row > 0 ? 3 * row - 1 : 0;
        for (int column = row - 1; column <= row + 1; ++column) {
          if (column < 0 || column >= n) continue;
          columns(k) = column;
          values(k++) = column == row ? 2 : -1;
        }
        offsets(row + 1) = k;
        b(row) = h * h;
      });

  const auto space = weft::space_of(exec);
  const weft::CsrView A(space, n, n, 3 * n - 2, offsets.data(), columns.data(), values.data());
  const auto result = weft::cg(A, weft::view_of(exec, b), weft::view_of(exec, u), weft::Jacobi(A));

  double peak = 0;
  Kokkos::parallel_reduce(
      "peak", Kokkos::RangePolicy<>(exec, 0, n),
      KOKKOS_LAMBDA(int i, double& most) { most = u(i) > most ? u(i) : most; },
      Kokkos::Max<double>(peak));
  std::cout << space.name << ": " << result.status << ", and the peak is " << peak << '\n';
}

int main(int argc, char** argv) try {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  solve(Kokkos::DefaultExecutionSpace{}, 999);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
