// The least that a BLAS may be: Fortran's interface alone, with 64-bit integers, and with one work
// area for all threads. It takes the untransposed product with beta = 0.
#include <sched.h>

#include <cstdint>

using Int = const std::int64_t&;

extern "C" void dgemv_() {}  // looked up, but never called

extern "C" void dgemm_(const char& /*op_a*/, const char& /*op_b*/, Int m, Int n, Int k,
                       const double& alpha, const double* a, Int lda, const double* b, Int ldb,
                       const double& /*beta*/, double* c, Int ldc) {
  static double column[1024];
  for (std::int64_t j = 0; j < n; ++j) {
    for (std::int64_t l = 0; l < k; ++l) column[l] = alpha * b[l + j * ldb];
    sched_yield();
    for (std::int64_t i = 0; i < m; ++i) {
      c[i + j * ldc] = 0;
      for (std::int64_t l = 0; l < k; ++l) c[i + j * ldc] += a[i + l * lda] * column[l];
    }
  }
}
