#include "peer_eigen.hpp"

#include <Eigen/LU>
#include <cstddef>
#include <utility>

#include "sizes.hpp"

namespace bench {
namespace {

template <int N>
void solve_each(std::int64_t count, const double* A, const double* b, double* x) {
  using Matrix = Eigen::Matrix<double, N, N>;
  using Vector = Eigen::Matrix<double, N, 1>;
  for (std::int64_t s = 0; s < count; ++s) {
    const Eigen::PartialPivLU<Matrix> lu(Eigen::Map<const Matrix>(A + s * N * N));
    Eigen::Map<Vector>(x + s * N) = lu.solve(Eigen::Map<const Vector>(b + s * N));
  }
}

}  // namespace

void eigen_solve(int n, std::int64_t count, const double* A, const double* b, double* x) {
  [&]<std::size_t... I>(std::index_sequence<I...>) {
    ((n == batch_sizes[I] ? solve_each<batch_sizes[I]>(count, A, b, x) : void()), ...);
  }(std::make_index_sequence<batch_sizes.size()>{});
}

}  // namespace bench
