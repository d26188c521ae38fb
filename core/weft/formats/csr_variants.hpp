// Views of CSR as other codes store it: one-based, or with gaps between the rows. Both serve
// wherever a matrix is read, and their products are bitwise equal to plain CSR's. Neither has an
// owner: `convert<CsrMatrix>` makes a copy.
#pragma once

#include <cstdint>
#include <type_traits>

#include <weft/formats/detail/view.hpp>
#include <weft/sparse/csr_view.hpp>

namespace weft {

enum class IndexBase : std::uint8_t { zero, one };

namespace detail::formats {

/// The pattern of both variants. Without `lengths`, a row ends where the next one starts.
template <class Column, class Offset>
struct GappedCsr {
  std::int64_t rows = 0;
  std::int64_t cols = 0;
  std::int64_t slots = 0;
  const Offset* starts = nullptr;
  const Column* columns = nullptr;
  int base = 0;
  bool has_lengths = false;
  const Column* lengths = nullptr;

  template <class Use>
  void each_array(const Use& use) {
    use(has_lengths ? "starts" : "offsets", starts, has_lengths ? rows : rows + 1);
    if (has_lengths) use("lengths", lengths, rows);
    use("columns", columns, slots);
  }

  [[nodiscard]] GappedCsr checked(const char* op) const {
    check_csr_shape(op, rows, cols, slots < 0 ? slots : slots + base, sizeof(Column),
                    sizeof(Offset));
    return *this;
  }
};

struct Range {
  std::int64_t begin;
  std::int64_t end;
};

template <class Column, class Offset>
WEFT_HOST_DEVICE Range range_of(const GappedCsr<Column, Offset>& A, std::int64_t row) {
  if (A.slots == 0) return {0, 0};
  const std::int64_t begin = std::int64_t{A.starts[row]} - A.base;
  return {begin, A.has_lengths ? begin + A.lengths[row] : std::int64_t{A.starts[row + 1]} - A.base};
}

template <class T, class Column, class Offset>
using GappedCsrWithValues = WithValues<std::remove_const_t<T>, GappedCsr<Column, Offset>>;

template <class T, class Space, class Column, class Offset>
WEFT_HOST_DEVICE GappedCsrWithValues<T, Column, Offset> as_gapped_csr(
    const CsrView<T, Space, Column, Offset>& A) {
  return {{A.rows(), A.cols(), A.entries(), A.offsets().data(), A.columns().data()},
          A.values().data()};
}

template <FormatLike Matrix>
WEFT_HOST_DEVICE StoredOf<Matrix> as_gapped_csr(const Matrix& A) {
  return stored_of(A);
}

/// CSR, or one of these variants.
template <class A>
concept RowWise = requires { typename A::offset_type; };

}  // namespace detail::formats

/// A `CsrView` whose offsets and columns start at 1, as in Fortran.
template <class T, ExecutionSpace Space, class Index = std::int32_t, class Offset = Index>
class OneBasedCsrView
    : public detail::formats::View<OneBasedCsrView,
                                   detail::formats::GappedCsrWithValues<T, Index, Offset>, T, Space,
                                   Index, Offset> {
  static_assert(detail::assert_csr_types<std::remove_const_t<T>, Index, Offset>());
  using Base = typename OneBasedCsrView::View;

 public:
  using index_type = Index;
  using offset_type = Offset;
  using Base::Base;

  /// Checks the sizes and pointers, but reads nothing: `validate` checks the arrays.
  OneBasedCsrView(Space space, std::int64_t rows, std::int64_t cols, std::int64_t entries,
                  const Offset* offsets, const Index* columns,
                  detail::formats::ValuePointer<T> values)
      : Base("OneBasedCsrView", space,
             {detail::formats::GappedCsr<Index, Offset>{rows, cols, entries, offsets, columns, 1}
                  .checked("OneBasedCsrView"),
              values.data}) {}

  [[nodiscard]] WEFT_HOST_DEVICE std::int64_t entries() const noexcept { return this->slots(); }
  [[nodiscard]] WEFT_HOST_DEVICE VectorView<const Offset, Space> offsets() const noexcept {
    return this->array(stored_of(*this).starts, this->rows() + 1);
  }
  [[nodiscard]] WEFT_HOST_DEVICE VectorView<const Index, Space> columns() const noexcept {
    return this->array(stored_of(*this).columns, entries());
  }
};

template <class Space, class Offset, class Index, class T>
OneBasedCsrView(Space, std::int64_t, std::int64_t, std::int64_t, const Offset*, const Index*, T*)
    -> OneBasedCsrView<detail::ViewedAs<T>, Space, Index, Offset>;

/// Row `i` has `lengths[i]` entries from `starts[i]` on, among `slots`. The rows may lie in any
/// order, and the gaps between them are never used. `base` applies to the starts and the columns.
template <class T, ExecutionSpace Space, class Index = std::int32_t, class Offset = Index>
class GappedCsrView
    : public detail::formats::View<GappedCsrView,
                                   detail::formats::GappedCsrWithValues<T, Index, Offset>, T, Space,
                                   Index, Offset> {
  static_assert(detail::assert_csr_types<std::remove_const_t<T>, Index, Offset>());
  using Base = typename GappedCsrView::View;

 public:
  using index_type = Index;
  using offset_type = Offset;
  using Base::Base;

  /// Checks the sizes and pointers, but reads nothing: `validate` checks the arrays.
  GappedCsrView(Space space, std::int64_t rows, std::int64_t cols, std::int64_t slots,
                const Offset* starts, const Index* lengths, const Index* columns,
                detail::formats::ValuePointer<T> values, IndexBase base = IndexBase::zero)
      : Base("GappedCsrView", space,
             {detail::formats::GappedCsr<Index, Offset>{rows, cols, slots, starts, columns,
                                                        static_cast<int>(base), true, lengths}
                  .checked("GappedCsrView"),
              values.data}) {}

  [[nodiscard]] WEFT_HOST_DEVICE IndexBase base() const noexcept {
    return static_cast<IndexBase>(stored_of(*this).base);
  }
  [[nodiscard]] WEFT_HOST_DEVICE VectorView<const Offset, Space> starts() const noexcept {
    return this->array(stored_of(*this).starts, this->rows());
  }
  [[nodiscard]] WEFT_HOST_DEVICE VectorView<const Index, Space> lengths() const noexcept {
    return this->array(stored_of(*this).lengths, this->rows());
  }
  [[nodiscard]] WEFT_HOST_DEVICE VectorView<const Index, Space> columns() const noexcept {
    return this->array(stored_of(*this).columns, this->slots());
  }
};

template <class Space, class Offset, class Index, class T>
GappedCsrView(Space, std::int64_t, std::int64_t, std::int64_t, const Offset*, const Index*,
              const Index*, T*, IndexBase = IndexBase::zero)
    -> GappedCsrView<detail::ViewedAs<T>, Space, Index, Offset>;

}  // namespace weft
