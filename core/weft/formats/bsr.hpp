#pragma once

#include <cstdint>
#include <type_traits>

#include <weft/formats/detail/owner.hpp>
#include <weft/space/launch_size.hpp>

namespace weft {

namespace detail::formats {

struct Bsr {
  std::int64_t rows = 0;
  std::int64_t cols = 0;
  std::int64_t slots = 0;
  std::int64_t size = 1;
  std::int64_t blocks = 0;
  Layout layout = Layout::row_major;
  const Index* offsets = nullptr;
  const Index* columns = nullptr;

  [[nodiscard]] WEFT_HOST_DEVICE std::int64_t block_rows() const { return div_up(rows, size); }

  template <class Use>
  void each_array(const Use& use) {
    use("offsets", offsets, block_rows() + 1);
    use("columns", columns, blocks);
  }

  static Bsr checked(std::int64_t rows, std::int64_t cols, std::int64_t size, std::int64_t blocks,
                     Layout layout, const Index* offsets, const Index* columns) {
    check_shape("BsrView", rows, cols);
    check_options("BsrView", {.block_size = size});
    check_count("BsrView", "blocks", blocks);
    return {rows, cols, blocks * size * size, size, blocks, layout, offsets, columns};
  }
};

template <>
inline constexpr bool has_fill<Bsr> = true;

}  // namespace detail::formats

template <Value T, ExecutionSpace Space>
class BsrMatrix;

/// Block CSR, whose entries are square blocks, in arrays that the caller owns. `offsets` and
/// `columns` count blocks, and `rows` and `cols` count scalars. Blocks may overhang the matrix, and
/// their slots outside it are never used. A zero inside the matrix is a stored entry.
template <class T, ExecutionSpace Space>
class BsrView
    : public detail::formats::View<
          BsrView, detail::formats::WithValues<std::remove_const_t<T>, detail::formats::Bsr>, T,
          Space> {
  using Base = typename BsrView::View;

 public:
  template <ExecutionSpace On>
  using owner_type = BsrMatrix<std::remove_const_t<T>, On>;
  using Base::Base;

  /// Checks the sizes and pointers, but reads nothing: `validate` checks the arrays.
  BsrView(Space space, std::int64_t rows, std::int64_t cols, std::int64_t block_size,
          std::int64_t blocks, const std::int32_t* offsets, const std::int32_t* columns,
          detail::formats::ValuePointer<T> values, Layout layout = Layout::row_major)
      : Base("BsrView", space,
             {detail::formats::Bsr::checked(rows, cols, block_size, blocks, layout, offsets,
                                            columns),
              values.data}) {}

  [[nodiscard]] WEFT_HOST_DEVICE std::int64_t block_size() const noexcept {
    return stored_of(*this).size;
  }
  [[nodiscard]] WEFT_HOST_DEVICE std::int64_t blocks() const noexcept {
    return stored_of(*this).blocks;
  }
  [[nodiscard]] WEFT_HOST_DEVICE Layout layout() const noexcept { return stored_of(*this).layout; }
  [[nodiscard]] WEFT_HOST_DEVICE VectorView<const std::int32_t, Space> offsets() const noexcept {
    return this->array(stored_of(*this).offsets, stored_of(*this).block_rows() + 1);
  }
  [[nodiscard]] WEFT_HOST_DEVICE VectorView<const std::int32_t, Space> columns() const noexcept {
    return this->array(stored_of(*this).columns, blocks());
  }
};

template <class Space, class T>
BsrView(Space, std::int64_t, std::int64_t, std::int64_t, std::int64_t, const std::int32_t*,
        const std::int32_t*, T*, Layout = Layout::row_major) -> BsrView<detail::ViewedAs<T>, Space>;

/// Owns a `BsrView`'s arrays. `convert` or `copy_to` makes one.
template <Value T, ExecutionSpace Space>
class BsrMatrix : public detail::formats::Owner<BsrView, T, Space> {
 public:
  using BsrMatrix::Owner::Owner;

  [[nodiscard]] std::int64_t block_size() const noexcept { return this->view().block_size(); }
  [[nodiscard]] std::int64_t blocks() const noexcept { return this->view().blocks(); }
};

}  // namespace weft
