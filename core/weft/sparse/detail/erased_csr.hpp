#pragma once

#include <cstdint>

#include <weft/sparse/detail/any_csr.hpp>
#include <weft/sparse/spmv.hpp>

namespace weft::detail {

/// A valid CSR matrix with its index types erased, so that code for it is instantiated once.
template <class T, class Space>
struct ErasedCsr {
  using value_type = T;
  using space_type = Space;
  static constexpr OperatorTraits traits{};

  AnyCsr<T, Space> csr;

  [[nodiscard]] Space space() const { return csr.space; }
  [[nodiscard]] std::int64_t rows() const { return csr.rows; }
  [[nodiscard]] std::int64_t cols() const { return csr.cols; }

  friend void multiply_into(const ErasedCsr& A, const Spmv<T, Space>& product) {
    A.csr.visit([&](auto view) { multiply_into(view, product); });
  }
  friend void lend_csr(const ErasedCsr& A, CsrUser<T, Space> use) { use(A.csr); }
};

}  // namespace weft::detail
