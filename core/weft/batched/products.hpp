// Many small dense products, with the same bits on every space and in every layout. The first axis
// of each operand counts the systems. A factor with only two axes, or the `adjoint()` of one, is a
// matrix that all systems share.
//
// `alpha` and `beta` are numbers or `Scalar`s, and with beta == 0 the output is not read. A call is
// queued on its output's space, and throws as those of factorisations.hpp do.
#pragma once

#include <utility>

#include <weft/batched/detail/batch.hpp>
#include <weft/batched/detail/ops.hpp>

namespace weft {

/// A view of the same elements, with the rows and columns of each matrix exchanged.
template <MatrixBatch Matrices>
[[nodiscard]] auto each_transposed(Matrices&& A) {
  const auto view = std::forward<Matrices>(A).view();
  using View = ArrayView<typename decltype(view)::element_type, 3, detail::SpaceOf<Matrices>>;
  return View(detail::Unchecked{}, view.space(), view.data(),
              {view.extent(0), view.extent(2), view.extent(1)},
              {view.stride(0), view.stride(2), view.stride(1)});
}

/// The conjugate transpose of each matrix, as a factor of a batched product. Nothing is copied.
template <MatrixBatch Matrices>
[[nodiscard]] detail::batched::Adjoints<detail::ValueOf<Matrices>, detail::SpaceOf<Matrices>>
each_adjoint(Matrices&& A) {
  return {each_transposed(std::forward<Matrices>(A))};
}

/// C = alpha * A * B + beta * C, for each system.
template <class Alpha, detail::batched::Factor Left, detail::batched::Factor Right, class Beta,
          MatrixBatch Result>
void batched_gemm(const Alpha& alpha, const Left& A, const Right& B, const Beta& beta, Result&& C) {
  const auto call = detail::batched::call_on("batched_gemm", "C", C);
  call.ops.multiply(call.op, C.space(), detail::coefficient(call.op, "alpha", alpha, C.view()),
                    call.factor("A", A), call.factor("B", B),
                    detail::coefficient(call.op, "beta", beta, C.view()), call.out("C", C));
}

/// C = A * B, for each system.
template <detail::batched::Factor Left, detail::batched::Factor Right, MatrixBatch Result>
void batched_gemm(const Left& A, const Right& B, Result&& C) {
  weft::batched_gemm(1, A, B, 0, C);
}

/// y = alpha * A * x + beta * y, for each system.
template <class Alpha, detail::batched::Factor Matrices, VectorBatch X, class Beta, VectorBatch Y>
void batched_gemv(const Alpha& alpha, const Matrices& A, const X& x, const Beta& beta, Y&& y) {
  const auto call = detail::batched::call_on("batched_gemv", "y", y);
  call.ops.multiply(call.op, y.space(), detail::coefficient(call.op, "alpha", alpha, y.view()),
                    call.factor("A", A), call.in("x", x),
                    detail::coefficient(call.op, "beta", beta, y.view()), call.out("y", y));
}

/// y = A * x, for each system.
template <detail::batched::Factor Matrices, VectorBatch X, VectorBatch Y>
void batched_gemv(const Matrices& A, const X& x, Y&& y) {
  weft::batched_gemv(1, A, x, 0, y);
}

}  // namespace weft
