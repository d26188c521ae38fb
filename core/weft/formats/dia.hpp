#pragma once

#include <cstdint>
#include <type_traits>

#include <weft/formats/detail/owner.hpp>

namespace weft {

namespace detail::formats {

struct Dia {
  std::int64_t rows = 0;
  std::int64_t cols = 0;
  std::int64_t slots = 0;
  std::int64_t diagonals = 0;
  std::int64_t pitch = 0;
  const Index* offsets = nullptr;

  template <class Use>
  void each_array(const Use& use) {
    use("offsets", offsets, diagonals);
  }

  static Dia checked(std::int64_t rows, std::int64_t cols, std::int64_t diagonals,
                     std::int64_t pitch, const Index* offsets) {
    check_shape("DiaView", rows, cols);
    check_count("DiaView", "diagonals", diagonals);
    check_count("DiaView", "pitch", pitch, rows);
    return {rows, cols, diagonals * pitch, diagonals, pitch, offsets};
  }
};

template <>
inline constexpr bool has_fill<Dia> = true;

}  // namespace detail::formats

template <Value T, ExecutionSpace Space>
class DiaMatrix;

/// Whole diagonals, in arrays that the caller owns. `values[d * pitch + i]` is at row `i` and
/// column `i + offsets[d]`. Slots outside the matrix are never used, and a zero inside it is a
/// stored entry.
template <class T, ExecutionSpace Space>
class DiaView
    : public detail::formats::View<
          DiaView, detail::formats::WithValues<std::remove_const_t<T>, detail::formats::Dia>, T,
          Space> {
  using Base = typename DiaView::View;

 public:
  template <ExecutionSpace On>
  using owner_type = DiaMatrix<std::remove_const_t<T>, On>;
  using Base::Base;

  /// `pitch` is at least `rows`, and there are `diagonals * pitch` slots. The offsets may have any
  /// values, in any order.
  DiaView(Space space, std::int64_t rows, std::int64_t cols, std::int64_t diagonals,
          std::int64_t pitch, const std::int32_t* offsets, detail::formats::ValuePointer<T> values)
      : Base("DiaView", space,
             {detail::formats::Dia::checked(rows, cols, diagonals, pitch, offsets), values.data}) {}

  [[nodiscard]] WEFT_HOST_DEVICE std::int64_t diagonals() const noexcept {
    return stored_of(*this).diagonals;
  }
  [[nodiscard]] WEFT_HOST_DEVICE std::int64_t pitch() const noexcept {
    return stored_of(*this).pitch;
  }
  [[nodiscard]] WEFT_HOST_DEVICE VectorView<const std::int32_t, Space> offsets() const noexcept {
    return this->array(stored_of(*this).offsets, diagonals());
  }
};

template <class Space, class T>
DiaView(Space, std::int64_t, std::int64_t, std::int64_t, std::int64_t, const std::int32_t*, T*)
    -> DiaView<detail::ViewedAs<T>, Space>;

/// Owns a `DiaView`'s arrays. `convert` or `copy_to` makes one.
template <Value T, ExecutionSpace Space>
class DiaMatrix : public detail::formats::Owner<DiaView, T, Space> {
 public:
  using DiaMatrix::Owner::Owner;

  [[nodiscard]] std::int64_t diagonals() const noexcept { return this->view().diagonals(); }
};

}  // namespace weft
