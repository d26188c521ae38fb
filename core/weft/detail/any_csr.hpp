#pragma once

#include <cstdint>

#include <weft/detail/any_indices.hpp>
#include <weft/detail/function_ref.hpp>
#include <weft/sparse/csr_view.hpp>

namespace weft::detail {

/// A view of a CSR matrix, with its index types known at run time.
template <class T, class Space>
struct AnyCsr {
  template <CsrLike Matrix>
  AnyCsr(const Matrix& A)
      : space(A.space()),
        rows(A.rows()),
        cols(A.cols()),
        offsets(footprint(A.offsets())),
        columns(footprint(A.columns())),
        values(A.values().data()) {}

  Space space;
  std::int64_t rows;
  std::int64_t cols;
  AnyIndices offsets;
  AnyIndices columns;
  const T* values;

  [[nodiscard]] std::int64_t entries() const { return columns.size; }

  /// Calls `use` with the `CsrView` that this is.
  template <class Use>
  auto visit(const Use& use) const {
    if (columns.element_bytes == 8) return use(as<std::int64_t, std::int64_t>());
    if (offsets.element_bytes == 8) return use(as<std::int32_t, std::int64_t>());
    return use(as<std::int32_t, std::int32_t>());
  }

 private:
  template <class Index, class Offset>
  [[nodiscard]] CsrView<const T, Space, Index, Offset> as() const {
    return {Unchecked{},
            space,
            rows,
            cols,
            entries(),
            static_cast<const Offset*>(offsets.data),
            static_cast<const Index*>(columns.data),
            values};
  }
};

template <class T, class Space>
using CsrUser = FunctionRef<void(const AnyCsr<T, Space>&)>;

/// Calls `use` with a read-only `CsrView` of any matrix. Another format supplies
/// `lend_csr(A, CsrUser)`, which may convert it.
template <class Matrix, class Use>
void with_csr(const Matrix& A, const Use& use) {
  using T = ValueOf<Matrix>;
  using Space = SpaceOf<Matrix>;
  if constexpr (CsrLike<const Matrix>) {
    use(CsrView<const T, Space, typename Matrix::index_type, typename Matrix::offset_type>(
        A.view()));
  } else {
    lend_csr(A, CsrUser<T, Space>([&](const AnyCsr<T, Space>& csr) { csr.visit(use); }));
  }
}

}  // namespace weft::detail
