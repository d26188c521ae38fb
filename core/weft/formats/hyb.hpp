#pragma once

#include <cstdint>
#include <type_traits>

#include <weft/formats/coo.hpp>
#include <weft/formats/detail/owner.hpp>
#include <weft/formats/ell.hpp>

namespace weft {

namespace detail::formats {

template <class T>
using Hyb = Pair<WithValues<T, Ell>, WithValues<T, Coo>>;

}  // namespace detail::formats

template <Value T, ExecutionSpace Space>
class HybMatrix;

/// The sum of an ELL matrix, for the first entries of each row, and a COO matrix, for the rest.
template <class T, ExecutionSpace Space>
class HybView : public detail::formats::View<HybView, detail::formats::Hyb<std::remove_const_t<T>>,
                                             T, Space> {
  using Base = typename HybView::View;

 public:
  template <ExecutionSpace On>
  using owner_type = HybMatrix<std::remove_const_t<T>, On>;
  static constexpr detail::OperatorTraits traits{.is_replayable = false};
  using Base::Base;

  /// Throws DimensionError if their shapes disagree.
  HybView(EllView<T, Space> ell, CooView<T, Space> coo)
      : Base(detail::Unchecked{}, ell.space(), {stored_of(ell), stored_of(coo)}) {
    detail::formats::check_parts("HybView", ell, coo);
  }

  [[nodiscard]] WEFT_HOST_DEVICE EllView<T, Space> ell() const noexcept {
    return {detail::Unchecked{}, this->space(), stored_of(*this).first};
  }
  [[nodiscard]] WEFT_HOST_DEVICE CooView<T, Space> coo() const noexcept {
    return {detail::Unchecked{}, this->space(), stored_of(*this).second};
  }
};

/// Owns a `HybView`'s arrays. `convert` or `copy_to` makes one.
template <Value T, ExecutionSpace Space>
class HybMatrix : public detail::formats::Owner<HybView, T, Space> {
 public:
  using HybMatrix::Owner::Owner;
};

}  // namespace weft
