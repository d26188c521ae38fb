// Dense products through the host's BLAS.
#include <cstddef>
#include <cstdint>

#include <weft/impl/generic/dense/blas_form.hpp>
#include <weft/impl/serial/dense/fortran.hpp>
#include <weft/impl/serial/dense/product.hpp>

namespace weft::detail::serial {
namespace {

template <class T>
struct Routines {
  using Gemv = void(Char, Int, Int, const T&, const T*, Int, const T*, Int, const T&, T*, Int,
                    std::size_t);
  using Gemm = void(Char, Char, Int, Int, Int, const T&, const T*, Int, const T*, Int, const T&, T*,
                    Int, std::size_t, std::size_t);

  Gemv* gemv = routine<Gemv, T>(blas_library(), "gemv");
  Gemm* gemm = routine<Gemm, T>(blas_library(), "gemm");
};

char letter(BlasOp op) { return "NTC"[static_cast<int>(op)]; }

}  // namespace

int blas_callers() { return blas_library() == nullptr ? 0 : blas_gate().width(); }

template <class T>
void blas_multiply(const DenseProduct<T>& product) {
  static const Routines<T> blas;
  const auto& [alpha, A, B, beta, C] = product;
  const BlasMatrix a = blas_matrix(A);
  const BlasGate::Pass pass(blas_gate());

  if (is_gemv(product)) {
    // Some versions clear y by multiplying it, which keeps a NaN.
    for (std::int64_t i = 0; beta.value == T{} && i < C.rows; ++i) *C.at(i, 0) = T{};
    blas.gemv(letter(a.op), a.rows, a.cols, alpha.value, A.data, a.leading, B.data, B.row_stride,
              beta.value, C.data, C.row_stride, 1);
  } else {
    const BlasMatrix b = blas_matrix(B);
    blas.gemm(letter(a.op), letter(b.op), C.rows, C.cols, A.cols, alpha.value, A.data, a.leading,
              B.data, b.leading, beta.value, C.data, blas_matrix(C).leading, 1, 1);
  }
}

template void blas_multiply(const DenseProduct<float>&);
template void blas_multiply(const DenseProduct<double>&);
template void blas_multiply(const DenseProduct<Complex<float>>&);
template void blas_multiply(const DenseProduct<Complex<double>>&);

}  // namespace weft::detail::serial
