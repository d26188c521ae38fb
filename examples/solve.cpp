#include <iostream>

#include <weft/weft.hpp>

using HostMatrix = weft::CsrMatrix<double, weft::Serial>;

HostMatrix small_matrix() {
  const int rows[] = {0, 0, 1, 1, 2};
  const int cols[] = {0, 1, 0, 1, 2};
  const double values[] = {4, -1, -1, 3, 2};
  return weft::csr_from_triplets(3, 3, weft::view_of(rows), weft::view_of(cols),
                                 weft::view_of(values));
}

template <class Space>
int solve(Space space, const HostMatrix& host) {
  const auto A = weft::copy_to(space, host);
  weft::Vector<double, Space> b(space, A.rows()), x(space, A.cols());  // zeroed
  weft::fill(b, 1.0);

  weft::Multigrid M(A);
  const weft::SolveResult result = weft::cg(A, b, x, M, {.rtol = 1e-10});
  std::cout << Space::name << ": " << to_string(result.status) << " after " << result.iterations
            << " iterations, with |x| = " << weft::norm2(x) << '\n';
  return result.converged() ? 0 : 1;
}

int main(int argc, char** argv) try {
  const HostMatrix A = argc > 1 ? weft::read_matrix_market<double>(argv[1]) : small_matrix();
#if WEFT_HAS_CUDA
  if (weft::Cuda::available()) return solve(weft::Cuda{}, A);
#endif
#if WEFT_HAS_OPENMP
  return solve(weft::OpenMP{}, A);
#else
  return solve(weft::Serial{}, A);
#endif
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
