#pragma once

#include <cstdint>
#include <type_traits>

#include <weft/formats/detail/owner.hpp>

namespace weft {

namespace detail::formats {

struct Coo {
  std::int64_t rows = 0;
  std::int64_t cols = 0;
  std::int64_t slots = 0;
  const Index* row_indices = nullptr;
  const Index* columns = nullptr;
  bool by_row = true;
  bool has_offsets = false;  // a `CooMatrix` also keeps CSR's row offsets
  const Index* offsets = nullptr;

  template <class Use>
  void each_array(const Use& use) {
    use("row_indices", row_indices, slots);
    use("columns", columns, slots);
    if (has_offsets) use("offsets", offsets, rows + 1);
  }

  static Coo checked(std::int64_t rows, std::int64_t cols, std::int64_t entries,
                     const Index* row_indices, const Index* columns, bool by_row) {
    check_shape("CooView", rows, cols);
    check_count("CooView", "entries", entries);
    return {rows, cols, entries, row_indices, columns, by_row};
  }
};

}  // namespace detail::formats

/// `by_row` promises that the row indices never decrease.
enum class CooOrder : std::uint8_t { any, by_row };

template <Value T, ExecutionSpace Space>
class CooMatrix;

/// A row, a column and a value for each entry, in arrays that the caller owns. Duplicates add. A
/// product is bitwise equal to that of a CSR matrix with each row's entries in the same order. Each
/// product computes row offsets in temporary memory, and first sorts the entries unless they are
/// `by_row`. A `CooMatrix` does neither.
template <class T, ExecutionSpace Space>
class CooView
    : public detail::formats::View<
          CooView, detail::formats::WithValues<std::remove_const_t<T>, detail::formats::Coo>, T,
          Space> {
  using Base = typename CooView::View;

 public:
  template <ExecutionSpace On>
  using owner_type = CooMatrix<std::remove_const_t<T>, On>;
  static constexpr detail::OperatorTraits traits{.is_replayable = false};
  using Base::Base;

  /// Checks the sizes and pointers, but reads nothing: `validate` checks the arrays.
  CooView(Space space, std::int64_t rows, std::int64_t cols, std::int64_t entries,
          const std::int32_t* row_indices, const std::int32_t* columns,
          detail::formats::ValuePointer<T> values, CooOrder order = CooOrder::any)
      : Base("CooView", space,
             {detail::formats::Coo::checked(rows, cols, entries, row_indices, columns,
                                            order == CooOrder::by_row),
              values.data}) {}

  [[nodiscard]] WEFT_HOST_DEVICE std::int64_t entries() const noexcept { return this->slots(); }
  [[nodiscard]] WEFT_HOST_DEVICE CooOrder order() const noexcept {
    return stored_of(*this).by_row ? CooOrder::by_row : CooOrder::any;
  }
  [[nodiscard]] WEFT_HOST_DEVICE VectorView<const std::int32_t, Space> row_indices()
      const noexcept {
    return this->array(stored_of(*this).row_indices, entries());
  }
  [[nodiscard]] WEFT_HOST_DEVICE VectorView<const std::int32_t, Space> columns() const noexcept {
    return this->array(stored_of(*this).columns, entries());
  }
};

template <class Space, class T>
CooView(Space, std::int64_t, std::int64_t, std::int64_t, const std::int32_t*, const std::int32_t*,
        T*, CooOrder = CooOrder::any) -> CooView<detail::ViewedAs<T>, Space>;

/// Owns a `CooView`'s arrays. `convert` or `copy_to` makes one.
template <Value T, ExecutionSpace Space>
class CooMatrix : public detail::formats::Owner<CooView, T, Space> {
 public:
  using CooMatrix::Owner::Owner;

  [[nodiscard]] std::int64_t entries() const noexcept { return this->view().entries(); }
};

}  // namespace weft
