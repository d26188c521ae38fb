// MKL's product after mkl_sparse_optimize.
#include <mkl_service.h>
#include <mkl_spblas.h>

#include <memory>
#include <stdexcept>
#include <string>

#include "support/compare.hpp"
#include "tuned/host_peers.hpp"

namespace bench {
namespace {

void check(sparse_status_t status) {
  if (status == SPARSE_STATUS_SUCCESS) return;
  throw std::runtime_error("MKL failed with status " + std::to_string(status));
}

template <class T, auto Create, auto Multiply>
std::function<void()> prepare(const HostProduct<T>& p) {
  constexpr matrix_descr general{SPARSE_MATRIX_TYPE_GENERAL, SPARSE_FILL_MODE_FULL,
                                 SPARSE_DIAG_NON_UNIT};
  mkl_set_num_threads(p.threads);
  sparse_matrix_t handle = nullptr;
  check(Create(&handle, SPARSE_INDEX_BASE_ZERO, p.rows, p.cols, p.offsets, p.offsets + 1, p.columns,
               p.values));
  const std::shared_ptr<sparse_matrix> A(handle, mkl_sparse_destroy);
  check(mkl_sparse_set_mv_hint(handle, SPARSE_OPERATION_NON_TRANSPOSE, general, 1'000'000));
  check(mkl_sparse_set_memory_hint(handle, SPARSE_MEMORY_AGGRESSIVE));
  check(mkl_sparse_optimize(handle));
  return [=] { check(Multiply(SPARSE_OPERATION_NON_TRANSPOSE, 1, A.get(), general, p.x, 0, p.y)); };
}

const Registration add_peer_mkl([] {
  host_peers().push_back({.name = "mkl",
                          .tunes = true,
                          .threaded = true,
                          .prepare = {prepare<float, mkl_sparse_s_create_csr, mkl_sparse_s_mv>,
                                      prepare<double, mkl_sparse_d_create_csr, mkl_sparse_d_mv>}});
});

}  // namespace
}  // namespace bench
