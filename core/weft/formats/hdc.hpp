#pragma once

#include <cstdint>
#include <type_traits>

#include <weft/formats/csr_variants.hpp>
#include <weft/formats/detail/owner.hpp>
#include <weft/formats/dia.hpp>

namespace weft {

namespace detail::formats {

template <class T>
using Hdc = Pair<WithValues<T, Dia>, WithValues<T, GappedCsr<Index, Index>>>;

}  // namespace detail::formats

template <Value T, ExecutionSpace Space>
class HdcMatrix;

/// The sum of a DIA matrix, for the diagonals that are nearly full, and a CSR matrix, for the rest.
template <class T, ExecutionSpace Space>
class HdcView : public detail::formats::View<HdcView, detail::formats::Hdc<std::remove_const_t<T>>,
                                             T, Space> {
  using Base = typename HdcView::View;

 public:
  template <ExecutionSpace On>
  using owner_type = HdcMatrix<std::remove_const_t<T>, On>;
  using Base::Base;

  /// Throws DimensionError if their shapes disagree.
  HdcView(DiaView<T, Space> dia, CsrView<T, Space> csr)
      : Base(detail::Unchecked{}, dia.space(),
             {stored_of(dia), detail::formats::as_gapped_csr(csr)}) {
    detail::formats::check_parts("HdcView", dia, csr);
  }

  [[nodiscard]] WEFT_HOST_DEVICE DiaView<T, Space> dia() const noexcept {
    return {detail::Unchecked{}, this->space(), stored_of(*this).first};
  }
  [[nodiscard]] WEFT_HOST_DEVICE CsrView<T, Space> csr() const noexcept {
    const auto& rest = stored_of(*this).second;
    return {detail::Unchecked{}, this->space(), rest.rows,    rest.cols,
            rest.slots,          rest.starts,   rest.columns, const_cast<T*>(rest.values)};
  }
};

/// Owns a `HdcView`'s arrays. `convert` or `copy_to` makes one.
template <Value T, ExecutionSpace Space>
class HdcMatrix : public detail::formats::Owner<HdcView, T, Space> {
 public:
  using HdcMatrix::Owner::Owner;
};

}  // namespace weft
