// Jacobi-preconditioned solvers from cuSPARSE and cuBLAS calls, as a careful user writes them. The
// two steps that cuBLAS lacks, a product of elements and an axpby, are one kernel each. They start
// from x = 0, and take a given number of iterations.
#pragma once

#include <cmath>
#include <cstdint>
#include <functional>
#include <type_traits>
#include <vector>

#include "support/gpu_product.hpp"

namespace bench {

/// Makes the product y = A x for these two vectors.
template <class T>
using Multiplier = std::function<std::function<void()>(OnGpu<const T> x, OnGpu<T> y)>;

template <class T>
class VendorLoop {
 protected:
  using Vendor = std::conditional_t<std::is_same_v<T, double>, double, cuDoubleComplex>;

  VendorLoop(OnGpu<const T> inverse_diagonal, OnGpu<const T> rhs, OnGpu<T> solution)
      : inverse(inverse_diagonal), b(rhs), x(solution) {}

  static Vendor* raw(const T* data) { return reinterpret_cast<Vendor*>(const_cast<T*>(data)); }
  static auto pick(auto real, auto complex) {
    if constexpr (std::is_same_v<T, double>) {
      return real;
    } else {
      return complex;
    }
  }

  void dot(OnGpu<const T> u, OnGpu<const T> v, T* result) const {
    weft::check_cublas(
        pick(cublasDdot, cublasZdotc)(blas, n, raw(u.data()), 1, raw(v.data()), 1, raw(result)));
  }
  [[nodiscard]] T dot(OnGpu<const T> u, OnGpu<const T> v) const {
    alignas(Vendor) T result{};
    dot(u, v, &result);
    return result;
  }
  void axpy(const T* alpha, OnGpu<const T> u, OnGpu<T> v) const {
    weft::check_cublas(
        pick(cublasDaxpy, cublasZaxpy)(blas, n, raw(alpha), raw(u.data()), 1, raw(v.data()), 1));
  }
  void axpy(T alpha, OnGpu<const T> u, OnGpu<T> v) const {
    alignas(Vendor) const T aligned = alpha;
    axpy(&aligned, u, v);
  }
  [[nodiscard]] GpuVector<T> vector() const { return {weft::Cuda{}, n}; }

  OnGpu<const T> inverse;
  OnGpu<const T> b;
  OnGpu<T> x;
  int n = static_cast<int>(b.size());
  cublasHandle_t blas = nullptr;
};

/// out[0] = top / bottom, and out[1] is its negative.
template <class T>
__global__ void quotient_kernel(const T* top, const T* bottom, T* out) {
  out[0] = *top / *bottom;
  out[1] = -out[0];
}

/// Seven calls to an iteration. It has no r . r, and would judge convergence by r . z.
template <class T>
class VendorCg : VendorLoop<T> {
  using Loop = VendorLoop<T>;
  using Loop::axpy, Loop::b, Loop::blas, Loop::dot, Loop::inverse, Loop::x;

 public:
  VendorCg(const Multiplier<T>& A, OnGpu<const T> scaling, OnGpu<const T> rhs, OnGpu<T> solution)
      : Loop(scaling, rhs, solution), multiply_(A(p_, q_)) {}

  /// With two trips to the host in each.
  void operator()(std::int64_t iterations) {
    start(CUBLAS_POINTER_MODE_HOST);
    for (T rho = dot(r_, p_); iterations > 0; --iterations) {
      multiply_();
      const T alpha = rho / dot(p_, q_);
      axpy(alpha, p_, x);
      axpy(-alpha, q_, r_);
      weft::multiply(inverse, r_, q_);
      const T next = dot(r_, q_);
      weft::axpby(1, q_, next / rho, p_);
      rho = next;
    }
  }

  /// With the scalars on the device, and a look at one in every tenth iteration.
  void on_device(std::int64_t iterations) {
    start(CUBLAS_POINTER_MODE_DEVICE);
    T *rho = scalars_.data(), *next = rho + 1, *curvature = rho + 2, *factor = rho + 3;
    dot(r_, p_, rho);
    for (std::int64_t k = 1; k <= iterations; ++k, std::swap(rho, next)) {
      multiply_();
      dot(p_, q_, curvature);
      quotient_kernel<<<1, 1>>>(rho, curvature, factor);
      axpy(factor, p_, x);
      axpy(factor + 1, q_, r_);
      weft::multiply(inverse, r_, q_);
      dot(r_, q_, next);
      quotient_kernel<<<1, 1>>>(next, rho, factor);
      weft::axpby(1, q_, weft::ScalarView(x.space(), factor), p_);
      if (k % 10 == 0 && weft::ScalarView(x.space(), next).get() == T{}) break;
    }
  }

 private:
  void start(cublasPointerMode_t mode) {
    blas = cublas(mode);
    weft::set_zero(x);
    weft::copy(b, r_);
    weft::multiply(inverse, r_, p_);
  }

  GpuVector<T> r_ = this->vector(), p_ = this->vector(), q_ = this->vector();
  GpuVector<T> scalars_{weft::Cuda{}, 5};
  std::function<void()> multiply_;
};

class VendorBicgstab : VendorLoop<double> {
 public:
  VendorBicgstab(const Multiplier<double>& A, OnGpu<const double> scaling, OnGpu<const double> rhs,
                 OnGpu<double> solution)
      : VendorLoop(scaling, rhs, solution), into_v_(A(y_, v_)), into_t_(A(y_, t_)) {}

  void operator()(std::int64_t iterations) {
    blas = cublas(CUBLAS_POINTER_MODE_HOST);
    weft::set_zero(x);
    weft::copy(b, r_);
    weft::copy(b, p_);
    for (double rho = dot(b, r_); iterations > 0; --iterations) {
      weft::multiply(inverse, p_, y_);
      into_v_();
      const double alpha = rho / dot(b, v_);
      axpy(alpha, y_, x);
      axpy(-alpha, v_, r_);
      weft::multiply(inverse, r_, y_);
      into_t_();
      const double omega = dot(t_, r_) / dot(t_, t_);
      axpy(omega, y_, x);
      axpy(-omega, t_, r_);
      if (dot(r_, r_) == 0) break;
      const double next = dot(b, r_);
      axpy(-omega, v_, p_);
      weft::axpby(1, r_, next / rho * (alpha / omega), p_);
      rho = next;
    }
  }

 private:
  GpuVector<double> r_ = vector(), p_ = vector(), v_ = vector(), t_ = vector(), y_ = vector();
  std::function<void()> into_v_, into_t_;
};

/// One cycle, with Gram-Schmidt twice by `gemv`, and one trip to the host in each iteration.
class VendorGmres : VendorLoop<double> {
 public:
  static constexpr int restart = 30;

  VendorGmres(const Multiplier<double>& A, OnGpu<const double> scaling, OnGpu<const double> rhs,
              OnGpu<double> solution)
      : VendorLoop(scaling, rhs, solution), multiply_(A(z_, w_)) {}

  void operator()(std::int64_t iterations) {
    blas = cublas(CUBLAS_POINTER_MODE_HOST);
    std::vector<double> g{std::sqrt(dot(b, b))}, cosines, sines;
    std::vector<std::vector<double>> columns;
    weft::axpby(1 / g[0], b, 0, basis(0));
    for (int j = 0; j < iterations; ++j) {
      weft::multiply(inverse, basis(j), z_);
      multiply_();
      auto& h = columns.emplace_back(orthogonalise(j + 1));
      weft::axpby(1 / h[j + 1], w_, 0, basis(j + 1));
      for (int k = 0; k < j; ++k) {
        const double above = cosines[k] * h[k] + sines[k] * h[k + 1];
        h[k + 1] = cosines[k] * h[k + 1] - sines[k] * h[k];
        h[k] = above;
      }
      const double length = std::hypot(h[j], h[j + 1]);
      cosines.push_back(h[j] / length);
      sines.push_back(h[j + 1] / length);
      h[j] = length;
      g.push_back(-sines[j] * g[j]);
      g[j] *= cosines[j];
    }
    for (auto j = iterations - 1; j >= 0; --j) {
      g[j] /= columns[j][j];
      for (int k = 0; k < j; ++k) g[k] -= g[j] * columns[j][k];
    }
    weft::copy(weft::view_of(g), small_.view().slice(0, iterations + 1));
    gemv(CUBLAS_OP_N, static_cast<int>(iterations), 1, small_.data(), 0, w_.data());
    weft::multiply(inverse, w_, x);
  }

 private:
  OnGpu<double> basis(std::int64_t j) { return basis_.view().slice(j * n, n); }

  void gemv(cublasOperation_t op, int count, double alpha, const double* in, double beta,
            double* out) {
    weft::check_cublas(
        cublasDgemv(blas, op, n, count, &alpha, basis_.data(), n, in, 1, &beta, out, 1));
  }

  std::vector<double> orthogonalise(int count) {
    for (double* h : {small_.data(), small_.data() + count}) {
      gemv(CUBLAS_OP_T, count, 1, w_.data(), 0, h);
      gemv(CUBLAS_OP_N, count, -1, h, 1, w_.data());
    }
    const std::int64_t both = std::int64_t{2} * count;
    cublas(CUBLAS_POINTER_MODE_DEVICE);
    dot(w_, w_, small_.data() + both);
    cublas(CUBLAS_POINTER_MODE_HOST);
    std::vector<double> h(both + 1);
    weft::copy(small_.view().slice(0, both + 1), weft::view_of(h));
    for (int k = 0; k < count; ++k) h[k] += h[count + k];
    h[count] = std::sqrt(h[both]);
    return h;
  }

  GpuVector<double> z_ = vector(), w_ = vector();
  GpuVector<double> basis_{weft::Cuda{}, std::int64_t{restart + 1} * n};
  GpuVector<double> small_{weft::Cuda{}, 2 * restart + 1};
  std::function<void()> multiply_;
};

}  // namespace bench
