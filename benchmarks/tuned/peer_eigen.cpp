// Eigen's row-major product, which has threads where this file is compiled with OpenMP.
#include <Eigen/SparseCore>

#include "support/compare.hpp"
#include "tuned/host_peers.hpp"

namespace bench {
namespace {

template <class T>
std::function<void()> prepare(const HostProduct<T>& p) {
  Eigen::setNbThreads(p.threads);
  return [p] {
    const Eigen::Map<Eigen::SparseMatrix<T, Eigen::RowMajor>> A(p.rows, p.cols, p.offsets[p.rows],
                                                                p.offsets, p.columns, p.values);
    Eigen::VectorX<T>::Map(p.y, p.rows).noalias() = A * Eigen::VectorX<T>::Map(p.x, p.cols);
  };
}

const Registration add_peer_eigen([] {
  host_peers().push_back({.name = "eigen",
                          .tunes = false,
                          .threaded = true,
                          .prepare = {prepare<float>, prepare<double>}});
});

}  // namespace
}  // namespace bench
