#pragma once

#include <cstdint>
#include <type_traits>

#include <weft/formats/detail/owner.hpp>
#include <weft/space/launch_size.hpp>

namespace weft {

namespace detail::formats {

struct Sell {
  std::int64_t rows = 0;
  std::int64_t cols = 0;
  std::int64_t slots = 0;
  std::int64_t height = 1;
  const Index* slice_offsets = nullptr;
  const Index* columns = nullptr;

  [[nodiscard]] WEFT_HOST_DEVICE std::int64_t slices() const { return div_up(rows, height); }

  template <class Use>
  void each_array(const Use& use) {
    use("slice_offsets", slice_offsets, slices() + 1);
    use("columns", columns, slots);
  }

  static Sell checked(std::int64_t rows, std::int64_t cols, std::int64_t height, std::int64_t slots,
                      const Index* slice_offsets, const Index* columns) {
    check_shape("SellView", rows, cols);
    check_count("SellView", "slice_height", height, 1);
    check_count("SellView", "slots", slots);
    return {rows, cols, slots, height, slice_offsets, columns};
  }
};

}  // namespace detail::formats

template <Value T, ExecutionSpace Space>
class SellMatrix;

/// Slices of `slice_height` rows, each an ELL matrix of its own width, in arrays that the caller
/// owns. Slot `j` of a slice's row `i` is at `slice_offsets[slice] + j * slice_height + i`, also in
/// the last slice, and a negative column marks padding. That is cuSPARSE's layout.
template <class T, ExecutionSpace Space>
class SellView
    : public detail::formats::View<
          SellView, detail::formats::WithValues<std::remove_const_t<T>, detail::formats::Sell>, T,
          Space> {
  using Base = typename SellView::View;

 public:
  template <ExecutionSpace On>
  using owner_type = SellMatrix<std::remove_const_t<T>, On>;
  using Base::Base;

  /// Checks the sizes and pointers, but reads nothing: `validate` checks the arrays.
  SellView(Space space, std::int64_t rows, std::int64_t cols, std::int64_t slice_height,
           std::int64_t slots, const std::int32_t* slice_offsets, const std::int32_t* columns,
           detail::formats::ValuePointer<T> values)
      : Base("SellView", space,
             {detail::formats::Sell::checked(rows, cols, slice_height, slots, slice_offsets,
                                             columns),
              values.data}) {}

  [[nodiscard]] WEFT_HOST_DEVICE std::int64_t slice_height() const noexcept {
    return stored_of(*this).height;
  }
  [[nodiscard]] WEFT_HOST_DEVICE VectorView<const std::int32_t, Space> slice_offsets()
      const noexcept {
    return this->array(stored_of(*this).slice_offsets, stored_of(*this).slices() + 1);
  }
  [[nodiscard]] WEFT_HOST_DEVICE VectorView<const std::int32_t, Space> columns() const noexcept {
    return this->array(stored_of(*this).columns, this->slots());
  }
};

template <class Space, class T>
SellView(Space, std::int64_t, std::int64_t, std::int64_t, std::int64_t, const std::int32_t*,
         const std::int32_t*, T*) -> SellView<detail::ViewedAs<T>, Space>;

/// Owns a `SellView`'s arrays. `convert` or `copy_to` makes one.
template <Value T, ExecutionSpace Space>
class SellMatrix : public detail::formats::Owner<SellView, T, Space> {
 public:
  using SellMatrix::Owner::Owner;

  [[nodiscard]] std::int64_t slice_height() const noexcept { return this->view().slice_height(); }
};

}  // namespace weft
