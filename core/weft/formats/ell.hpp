#pragma once

#include <cstdint>
#include <type_traits>

#include <weft/formats/detail/owner.hpp>

namespace weft {

namespace detail::formats {

struct Ell {
  std::int64_t rows = 0;
  std::int64_t cols = 0;
  std::int64_t slots = 0;
  std::int64_t width = 0;
  std::int64_t pitch = 0;
  const Index* columns = nullptr;

  template <class Use>
  void each_array(const Use& use) {
    use("columns", columns, slots);
  }

  static Ell checked(std::int64_t rows, std::int64_t cols, std::int64_t width, std::int64_t pitch,
                     const Index* columns) {
    check_shape("EllView", rows, cols);
    check_count("EllView", "width", width);
    check_count("EllView", "pitch", pitch, rows);
    return {rows, cols, width * pitch, width, pitch, columns};
  }
};

}  // namespace detail::formats

template <Value T, ExecutionSpace Space>
class EllMatrix;

/// `width` slots for each row, in arrays that the caller owns. Slot `j` of row `i` is at
/// `j * pitch + i`. A negative column marks padding, whose value is never used.
template <class T, ExecutionSpace Space>
class EllView
    : public detail::formats::View<
          EllView, detail::formats::WithValues<std::remove_const_t<T>, detail::formats::Ell>, T,
          Space> {
  using Base = typename EllView::View;

 public:
  template <ExecutionSpace On>
  using owner_type = EllMatrix<std::remove_const_t<T>, On>;
  using Base::Base;

  /// `pitch` is at least `rows`, and there are `width * pitch` slots. Checks the sizes and
  /// pointers, but reads nothing: `validate` checks the arrays.
  EllView(Space space, std::int64_t rows, std::int64_t cols, std::int64_t width, std::int64_t pitch,
          const std::int32_t* columns, detail::formats::ValuePointer<T> values)
      : Base("EllView", space,
             {detail::formats::Ell::checked(rows, cols, width, pitch, columns), values.data}) {}

  [[nodiscard]] WEFT_HOST_DEVICE std::int64_t width() const noexcept {
    return stored_of(*this).width;
  }
  [[nodiscard]] WEFT_HOST_DEVICE std::int64_t pitch() const noexcept {
    return stored_of(*this).pitch;
  }
  [[nodiscard]] WEFT_HOST_DEVICE VectorView<const std::int32_t, Space> columns() const noexcept {
    return this->array(stored_of(*this).columns, this->slots());
  }
};

template <class Space, class T>
EllView(Space, std::int64_t, std::int64_t, std::int64_t, std::int64_t, const std::int32_t*, T*)
    -> EllView<detail::ViewedAs<T>, Space>;

/// Owns an `EllView`'s arrays. `convert` or `copy_to` makes one.
template <Value T, ExecutionSpace Space>
class EllMatrix : public detail::formats::Owner<EllView, T, Space> {
 public:
  using EllMatrix::Owner::Owner;

  [[nodiscard]] std::int64_t width() const noexcept { return this->view().width(); }
};

}  // namespace weft
