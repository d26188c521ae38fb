#include "support/cusparse_peers.hpp"

#include <algorithm>
#include <memory>

namespace bench {
namespace {

std::function<void()> spmv_by(cusparseSpMVAlg_t algorithm,
                              const std::shared_ptr<const cusparseSpMatDescr>& matrix,
                              OnGpu<const double> x, OnGpu<double> y) {
  const auto in =
      make(cusparseCreateConstDnVec, cusparseDestroyDnVec, x.size(), x.data(), CUDA_R_64F);
  const auto out = make(cusparseCreateDnVec, cusparseDestroyDnVec, y.size(), y.data(), CUDA_R_64F);
  const auto call = [=, one = 1.0, zero = 0.0](auto function, auto last) {
    return function(handle(), as_it_is, &one, matrix.get(), in.get(), &zero, out.get(), CUDA_R_64F,
                    algorithm, last);
  };
  std::size_t bytes = 0;
  weft::check_cusparse(call(cusparseSpMV_bufferSize, &bytes));
  const auto buffer = buffer_of(bytes);
  if (const auto status = call(cusparseSpMV_preprocess, buffer->data());
      status != CUSPARSE_STATUS_NOT_SUPPORTED)
    weft::check_cusparse(status);
  return [=] { weft::check_cusparse(call(cusparseSpMV, buffer->data())); };
}

}  // namespace

Ways cusparse_spmv(weft::CooView<const double, weft::Cuda> A, OnGpu<const double> x,
                   OnGpu<double> y) {
  const auto matrix = [&] {
    return make(cusparseCreateConstCoo, cusparseDestroySpMat, A.rows(), A.cols(), A.entries(),
                A.row_indices().data(), A.columns().data(), A.values().data(), index_32, from_zero,
                CUDA_R_64F);
  };
  return {{"coo_alg1", spmv_by(CUSPARSE_SPMV_COO_ALG1, matrix(), x, y)},
          {"coo_alg2", spmv_by(CUSPARSE_SPMV_COO_ALG2, matrix(), x, y)}};
}

Ways cusparse_spmv(weft::SellView<const double, weft::Cuda> A, OnGpu<const double> x,
                   OnGpu<double> y) {
  const auto matrix = make(cusparseCreateConstSlicedEll, cusparseDestroySpMat, A.rows(), A.cols(),
                           A.slots() - weft::count(A.columns(), -1), A.slots(), A.slice_height(),
                           A.slice_offsets().data(), A.columns().data(), A.values().data(),
                           index_32, index_32, from_zero, CUDA_R_64F);
  return {{"sell", spmv_by(CUSPARSE_SPMV_SELL_ALG1, matrix, x, y)}};
}

Ways cusparse_spmv(weft::BsrView<const double, weft::Cuda> A, OnGpu<const double> x,
                   OnGpu<double> y) {
  const auto size = static_cast<int>(A.block_size()), rows = static_cast<int>(A.rows() / size),
             cols = static_cast<int>(A.cols() / size);
  const bool by_rows = A.layout() == weft::Layout::row_major;
  const auto general = make(cusparseCreateMatDescr, cusparseDestroyMatDescr);
  Ways ways{{"bsrmv", [=, one = 1.0, zero = 0.0] {
               weft::check_cusparse(cusparseDbsrmv(
                   handle(), by_rows ? CUSPARSE_DIRECTION_ROW : CUSPARSE_DIRECTION_COLUMN, as_it_is,
                   rows, cols, static_cast<int>(A.blocks()), &one, general.get(), A.values().data(),
                   A.offsets().data(), A.columns().data(), size, x.data(), &zero, y.data()));
             }}};
#if CUSPARSE_VERSION >= 12603
  const auto matrix =
      make(cusparseCreateConstBsr, cusparseDestroySpMat, rows, cols, A.blocks(), size, size,
           A.offsets().data(), A.columns().data(), A.values().data(), index_32, index_32, from_zero,
           CUDA_R_64F, by_rows ? CUSPARSE_ORDER_ROW : CUSPARSE_ORDER_COL);
  ways.emplace_back("bsr", spmv_by(CUSPARSE_SPMV_BSR_ALG1, matrix, x, y));
#endif
  return ways;
}

std::function<void()> cusparse_transpose(weft::CsrView<const double, weft::Cuda> A,
                                         weft::CsrView<double, weft::Cuda> out) {
  const auto call = [=](auto function, auto last) {
    weft::check_cusparse(function(handle(), static_cast<int>(A.rows()), static_cast<int>(A.cols()),
                                  static_cast<int>(A.entries()), A.values().data(),
                                  A.offsets().data(), A.columns().data(), out.values().data(),
                                  const_cast<int*>(out.offsets().data()),
                                  const_cast<int*>(out.columns().data()), CUDA_R_64F,
                                  CUSPARSE_ACTION_NUMERIC, from_zero, CUSPARSE_CSR2CSC_ALG1, last));
  };
  std::size_t bytes = 0;
  call(cusparseCsr2cscEx2_bufferSize, &bytes);
  return [call, buffer = buffer_of(bytes)] { call(cusparseCsr2cscEx2, buffer->data()); };
}

std::function<void()> cusparse_spmm(weft::CsrView<const double, weft::Cuda> A,
                                    BlockOnGpu<const double> X, BlockOnGpu<double> Y,
                                    cusparseSpMMAlg_t algorithm) {
  const auto matrix = make(cusparseCreateConstCsr, cusparseDestroySpMat, A.rows(), A.cols(),
                           A.entries(), A.offsets().data(), A.columns().data(), A.values().data(),
                           index_32, index_32, from_zero, CUDA_R_64F);
  const auto describe = [](auto create, auto block) {
    return make(create, cusparseDestroyDnMat, block.rows(), block.cols(),
                std::max(block.stride(0), block.stride(1)), block.data(), CUDA_R_64F,
                block.stride(1) == 1 ? CUSPARSE_ORDER_ROW : CUSPARSE_ORDER_COL);
  };
  const auto call = [=, in = describe(cusparseCreateConstDnMat, X),
                     out = describe(cusparseCreateDnMat, Y), one = 1.0,
                     zero = 0.0](auto function, auto last) {
    return function(handle(), as_it_is, as_it_is, &one, matrix.get(), in.get(), &zero, out.get(),
                    CUDA_R_64F, algorithm, last);
  };
  std::size_t bytes = 0;
  if (call(cusparseSpMM_bufferSize, &bytes) == CUSPARSE_STATUS_NOT_SUPPORTED) return {};
  const auto buffer = buffer_of(bytes);
  weft::check_cusparse(call(cusparseSpMM_preprocess, buffer->data()));
  return [=] { weft::check_cusparse(call(cusparseSpMM, buffer->data())); };
}

}  // namespace bench
