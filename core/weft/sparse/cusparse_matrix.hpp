#pragma once

#include <weft/config.hpp>
#include <weft/sparse/detail/operator_traits.hpp>

#if WEFT_HAS_CUDA

#include <cstddef>
#include <cstdint>
#include <memory>
#include <type_traits>

#include <weft/space/cuda.hpp>
#include <weft/sparse/csr_view.hpp>
#include <weft/sparse/detail/any_csr.hpp>
#include <weft/sparse/spmv.hpp>

namespace weft {

/// `CUSPARSE_SPMV_CSR_ALG1`, which is usually faster, and `ALG2`, which is deterministic.
enum class CusparseAlgorithm : std::uint8_t { alg1, alg2 };

namespace detail {

template <class T>
class CusparsePlan;

}  // namespace detail

/// A view of a CSR matrix whose products run through cuSPARSE, with its descriptors and buffers
/// kept. It serves wherever a matrix does, outside the same-bits promise. The source must outlive
/// it, and may change its values but not its pattern. Its products share buffers, so those on
/// different streams must not overlap. cuSPARSE is loaded on first use, so a program that never
/// makes one doesn't need it.
template <Value T>
class CusparseMatrix {
 public:
  using value_type = T;
  using space_type = Cuda;
  static constexpr detail::OperatorTraits traits{.is_replayable = false};

  /// Runs cuSPARSE's preprocessing, which allocates and may wait. Throws CudaError if cuSPARSE
  /// is missing.
  template <CsrLike Matrix>
  explicit CusparseMatrix(const Matrix& A, CusparseAlgorithm algorithm = CusparseAlgorithm::alg1)
      : CusparseMatrix(detail::AnyCsr<T, Cuda>(A), algorithm) {
    detail::assert_same_type<T, detail::ValueOf<Matrix>>();
  }
  /// A temporary owner would dangle.
  template <CsrLike Matrix>
    requires(!detail::is_csr_view<Matrix>)
  explicit CusparseMatrix(const Matrix&&, CusparseAlgorithm = CusparseAlgorithm::alg1) = delete;

  /// A matrix that was moved from is 0 x 0.
  CusparseMatrix(CusparseMatrix&&) noexcept;
  CusparseMatrix& operator=(CusparseMatrix&&) noexcept;
  ~CusparseMatrix();

  [[nodiscard]] Cuda space() const noexcept { return source_.space; }
  [[nodiscard]] std::int64_t rows() const noexcept { return source_.rows; }
  [[nodiscard]] std::int64_t cols() const noexcept { return source_.cols; }
  [[nodiscard]] std::int64_t entries() const noexcept { return source_.entries(); }

 private:
  CusparseMatrix(const detail::AnyCsr<T, Cuda>& source, CusparseAlgorithm algorithm);
  void multiply(const detail::Spmv<T, Cuda>& product) const;

  template <class V>
  friend void multiply_into(const CusparseMatrix& A, const detail::Spmv<V, Cuda>& product) {
    static_assert(std::is_same_v<V, T>,
                  "weft: a CusparseMatrix takes vectors of its own type only");
    A.multiply(product);
  }
  friend void lend_csr(const CusparseMatrix& A, detail::CsrUser<T, Cuda> use) { use(A.source_); }

  detail::AnyCsr<T, Cuda> source_;
  std::unique_ptr<detail::CusparsePlan<T>> plan_;
};

template <CsrLike Matrix>
CusparseMatrix(const Matrix&, CusparseAlgorithm = CusparseAlgorithm::alg1)
    -> CusparseMatrix<typename Matrix::value_type>;

}  // namespace weft

#endif
