#include "cusparse_peers.hpp"

#include <algorithm>
#include <memory>
#include <vector>

namespace bench {
namespace {

constexpr auto as_it_is = CUSPARSE_OPERATION_NON_TRANSPOSE;
template <class T>
constexpr cudaDataType type_of = sizeof(T) == 4 ? CUDA_R_32F : CUDA_R_64F;

cusparseHandle_t handle() {
  static auto* const once = [] {
    cusparseHandle_t made = nullptr;
    weft::check_cusparse(cusparseCreate(&made));
    return made;
  }();
  return once;
}

/// What `create(&descriptor, arguments...)` makes, destroyed with its last copy.
template <class Descriptor, class... Params, class Destroy, class... Args>
std::shared_ptr<Descriptor> make(cusparseStatus_t (*create)(Descriptor**, Params...),
                                 Destroy destroy, Args... arguments) {
  Descriptor* descriptor = nullptr;
  weft::check_cusparse(create(&descriptor, arguments...));
  return {descriptor, destroy};
}

template <class T>
auto shared_on_gpu(const std::vector<T>& host) {
  return std::make_shared<weft::Vector<T, weft::Cuda>>(
      weft::copy_to(weft::Cuda{}, weft::view_of(host)));
}

}  // namespace

template <class T>
std::function<void()> cusparse_sell(weft::CsrView<const T, Host> A, OnGpu<const T> x, OnGpu<T> y) {
  constexpr int height = 32;
  const auto length = [&](std::int64_t row) { return A.offsets()[row + 1] - A.offsets()[row]; };
  std::vector<int> starts{0};
  for (std::int64_t first = 0; first < A.rows(); first += height) {
    std::int64_t width = 0;
    for (std::int64_t row = first; row < std::min(A.rows(), first + height); ++row)
      width = std::max<std::int64_t>(width, length(row));
    if (starts.back() + width * height > 3 * A.entries()) return {};
    starts.push_back(static_cast<int>(starts.back() + width * height));
  }
  std::vector<int> padded_columns(starts.back(), -1);
  std::vector<T> padded_values(starts.back());
  weft::for_each(Host{}, A.rows(), [&](std::int64_t row) {
    for (std::int64_t k = 0; k < length(row); ++k) {
      const std::int64_t slot = starts[row / height] + k * height + row % height;
      padded_columns[slot] = A.columns()[A.offsets()[row] + k];
      padded_values[slot] = A.values()[A.offsets()[row] + k];
    }
  });

  const auto offsets = shared_on_gpu(starts), columns = shared_on_gpu(padded_columns);
  const auto values = shared_on_gpu(padded_values);
  const auto matrix =
      make(cusparseCreateConstSlicedEll, cusparseDestroySpMat, A.rows(), A.cols(), A.entries(),
           values->size(), height, offsets->data(), columns->data(), values->data(),
           CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, type_of<T>);
  const auto in =
      make(cusparseCreateConstDnVec, cusparseDestroyDnVec, x.size(), x.data(), type_of<T>);
  const auto out = make(cusparseCreateDnVec, cusparseDestroyDnVec, y.size(), y.data(), type_of<T>);
  const auto call = [=, one = T{1}, zero = T{0}](auto function, auto last) {
    weft::check_cusparse(function(handle(), as_it_is, &one, matrix.get(), in.get(), &zero,
                                  out.get(), type_of<T>, CUSPARSE_SPMV_SELL_ALG1, last));
  };
  std::size_t bytes = 0;
  call(cusparseSpMV_bufferSize, &bytes);
  return [call, offsets, columns, values, buffer = shared_on_gpu(std::vector<char>(bytes))] {
    call(cusparseSpMV, buffer->data());
  };
}

template std::function<void()> cusparse_sell(weft::CsrView<const float, Host>, OnGpu<const float>,
                                             OnGpu<float>);
template std::function<void()> cusparse_sell(weft::CsrView<const double, Host>, OnGpu<const double>,
                                             OnGpu<double>);

std::function<void()> cusparse_spmm(weft::CsrView<const double, weft::Cuda> A,
                                    BlockOnGpu<const double> X, BlockOnGpu<double> Y,
                                    cusparseSpMMAlg_t algorithm) {
  const auto matrix =
      make(cusparseCreateConstCsr, cusparseDestroySpMat, A.rows(), A.cols(), A.entries(),
           A.offsets().data(), A.columns().data(), A.values().data(), CUSPARSE_INDEX_32I,
           CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F);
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
  const auto buffer = shared_on_gpu(std::vector<char>(bytes));
  weft::check_cusparse(call(cusparseSpMM_preprocess, buffer->data()));
  return [=] { weft::check_cusparse(call(cusparseSpMM, buffer->data())); };
}

}  // namespace bench
