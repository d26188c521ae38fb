// The cuSPARSE products that `weft::CusparseMatrix` doesn't offer, each with its set-up done.
#pragma once

#include <cusparse.h>

#include <functional>

#include "data.hpp"

namespace bench {

template <class T>
using OnGpu = weft::VectorView<T, weft::Cuda>;
template <class T>
using BlockOnGpu = weft::DenseMatrixView<T, weft::Cuda>;

/// y = A x in sliced ELL, or nothing if padding would more than triple the matrix.
template <class T>
std::function<void()> cusparse_sell(weft::CsrView<const T, Host> A, OnGpu<const T> x, OnGpu<T> y);

/// Y = A X, or nothing if cuSPARSE refuses that algorithm for the layout.
std::function<void()> cusparse_spmm(weft::CsrView<const double, weft::Cuda> A,
                                    BlockOnGpu<const double> X, BlockOnGpu<double> Y,
                                    cusparseSpMMAlg_t algorithm);

}  // namespace bench
