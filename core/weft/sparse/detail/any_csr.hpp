// CSR views with erased index types, and access to a matrix of any format as CSR.
#pragma once

#include <cstdint>

#include <weft/dense/detail/operands.hpp>
#include <weft/detail/function_ref.hpp>
#include <weft/primitives/any_indices.hpp>
#include <weft/sparse/csr_view.hpp>

namespace weft::detail {

/// A view of a CSR pattern, with its index types known at run time.
template <class Space>
struct AnyPattern {
  Space space;
  std::int64_t rows;
  std::int64_t cols;
  AnyIndices offsets;
  AnyIndices columns;

  [[nodiscard]] WEFT_HOST_DEVICE std::int64_t entries() const { return columns.size; }
  [[nodiscard]] WEFT_HOST_DEVICE std::int64_t length(std::int64_t row) const {
    return offsets[row + 1] - offsets[row];
  }
};

/// An `AnyPattern` and its values.
template <class T, class Space>
struct AnyCsr : AnyPattern<Space> {
  AnyCsr(const AnyPattern<Space>& pattern, const T* first)
      : AnyPattern<Space>(pattern), values(first) {}
  template <CsrLike Matrix>
  AnyCsr(const Matrix& A)
      : AnyCsr({A.space(), A.rows(), A.cols(), footprint(A.offsets()), footprint(A.columns())},
               A.values().data()) {}

  const T* values;

  [[nodiscard]] VectorView<const T, Space> all_values() const {
    return {Unchecked{}, this->space, values, this->entries(), 1};
  }

  /// Calls `use` with this matrix as a `CsrView` of its actual index types.
  template <class Use>
  auto visit(const Use& use) const {  // NOLINT(modernize-use-nodiscard): it may be void
    if (this->columns.element_bytes == 8) return use(as<std::int64_t, std::int64_t>());
    if (this->offsets.element_bytes == 8) return use(as<std::int32_t, std::int64_t>());
    return use(as<std::int32_t, std::int32_t>());
  }

 private:
  template <class Index, class Offset>
  [[nodiscard]] CsrView<const T, Space, Index, Offset> as() const {
    return {Unchecked{},
            this->space,
            this->rows,
            this->cols,
            this->entries(),
            static_cast<const Offset*>(this->offsets.data),
            static_cast<const Index*>(this->columns.data),
            values};
  }
};

template <class Matrix>
using AnyCsrOf = AnyCsr<ValueOf<Matrix>, SpaceOf<Matrix>>;

template <class T, class Space>
using CsrUser = FunctionRef<void(const AnyCsr<T, Space>&)>;

/// Calls `use` with a read-only `CsrView` of any matrix. Each format other than CSR supplies
/// `lend_csr(A, CsrUser)` for this, which may convert `A` into a temporary.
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

/// Like `with_csr`, but the view's work runs on `space`, which may be another stream than A's.
template <class Matrix, class Use>
void with_csr_on(SpaceOf<Matrix> space, const Matrix& A, const Use& use) {
  with_csr(A, [&](auto csr) {
    if constexpr (CsrLike<const Matrix> || HostSpace<SpaceOf<Matrix>>) {
      use(csr.on(space));
    } else {
      // `csr` may be a temporary, which is filled and freed on its own stream.
      space.order_after(csr.space());
      try {
        use(csr.on(space));
      } catch (...) {
        csr.space().order_after(space);
        throw;
      }
      csr.space().order_after(space);
    }
  });
}

}  // namespace weft::detail
