// .ci/hip looks for a fused multiply-add in these kernels' instructions.
#include <weft/complex.hpp>

template <class T>
__global__ void multiply_add(weft::Complex<T>* x) {
  x[0] = x[1] * x[2] + x[3];
}

template __global__ void multiply_add(weft::Complex<float>*);
template __global__ void multiply_add(weft::Complex<double>*);
