// The dense kernels that CUDA overrides.
#pragma once

#include <weft/impl/cuda/dense/farthest_pair.hpp>
#include <weft/impl/cuda/dense/multi_dot.cuh>
#include <weft/impl/cuda/vendor/cublas.hpp>
#include <weft/impl/cuda/vendor/cusolver.hpp>
#include <weft/impl/generic/dense/blas_form.hpp>
#include <weft/impl/generic/dense/kernels.hpp>

namespace weft::detail {

template <>
struct DenseKernels<Cuda> : GenericDenseKernels<Cuda> {
  template <class T>
  static constexpr int dots_width = gpu::dots_width;

  template <class T>
  static void multi_dot(const gpu::Dots<T>& dots, VectorView<T, Cuda> out) {
    gpu::multi_dot(dots, out);
  }

  template <class T>
  static void multiply(const char* op, Cuda space, const DenseProduct<T>& product) {
    in_blas_form(op, space, product,
                 [&](const DenseProduct<T>& ready) { gpu::cublas_multiply(op, space, ready); });
  }

  template <class T>
  static std::int64_t lapack(const char* op, Cuda space, const LapackCall<T>& call) {
    return gpu::cusolver_lapack(op, space, call);
  }

  template <class T>
  static Vector<FarthestPair<DistanceOf<T>>, Cuda> farthest_candidates(
      DenseMatrixView<const T, Cuda> points) {
    return detail::farthest_candidates(points);
  }
};

}  // namespace weft::detail
