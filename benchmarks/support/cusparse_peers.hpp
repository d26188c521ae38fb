// The cuSPARSE products that `weft::CusparseMatrix` doesn't offer, each with its set-up done.
#pragma once

#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "support/cusparse.hpp"
#include "support/data.hpp"

namespace bench {

template <class T>
using OnGpu = weft::VectorView<T, weft::Cuda>;
template <class T>
using BlockOnGpu = weft::DenseMatrixView<T, weft::Cuda>;

/// y = A x on weft's own arrays, by each way that cuSPARSE has for the format.
using Ways = std::vector<std::pair<std::string, std::function<void()>>>;
Ways cusparse_spmv(weft::CooView<const double, weft::Cuda> A, OnGpu<const double> x,
                   OnGpu<double> y);
Ways cusparse_spmv(weft::SellView<const double, weft::Cuda> A, OnGpu<const double> x,
                   OnGpu<double> y);
Ways cusparse_spmv(weft::BsrView<const double, weft::Cuda> A, OnGpu<const double> x,
                   OnGpu<double> y);

/// Overwrites `out`, which has the sizes of A's transpose.
std::function<void()> cusparse_transpose(weft::CsrView<const double, weft::Cuda> A,
                                         weft::CsrView<double, weft::Cuda> out);

/// Y = A X, or nothing if cuSPARSE refuses that algorithm for the layout.
std::function<void()> cusparse_spmm(weft::CsrView<const double, weft::Cuda> A,
                                    BlockOnGpu<const double> X, BlockOnGpu<double> Y,
                                    cusparseSpMMAlg_t algorithm);

}  // namespace bench
