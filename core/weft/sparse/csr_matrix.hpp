#pragma once

#include <cstdint>
#include <type_traits>
#include <utility>

#include <weft/dense/copy.hpp>
#include <weft/dense/vector.hpp>
#include <weft/detail/checks.hpp>
#include <weft/sparse/csr_view.hpp>
#include <weft/sparse/detail/operator_traits.hpp>

namespace weft {

/// Owns a valid matrix in compressed sparse rows, laid out as `CsrView` says. Its values can be
/// changed, and its pattern only by `copy` or an assignment. It is move-only: `copy_to` makes a
/// copy. For more than 2^31 - 1 entries, make `Offset` a `std::int64_t`.
template <class T, ExecutionSpace Space, class Index = std::int32_t, class Offset = Index>
class CsrMatrix {
  static_assert(detail::assert_csr_types<T, Index, Offset>());

 public:
  using value_type = T;
  using space_type = Space;
  static constexpr detail::OperatorTraits traits{.multiplies_blocks = true};
  using index_type = Index;
  using offset_type = Offset;
  using View = CsrView<T, Space, Index, Offset>;
  using ConstView = CsrView<const T, Space, Index, Offset>;

  /// A matrix with no entries.
  CsrMatrix() : CsrMatrix(Space{}, 0, 0) {}
  CsrMatrix(Space space, std::int64_t rows, std::int64_t cols)
      : cols_(cols), offsets_(space), columns_(space), values_(space) {
    detail::check_csr_shape("CsrMatrix", rows, cols, 0, sizeof(Index), sizeof(Offset));
    offsets_ = Vector<Offset, Space>(space, rows + 1);
  }

  /// Validates the arrays, which waits, and then takes them over. If it throws DimensionError,
  /// LimitError or StructureError, the caller still has them.
  CsrMatrix(std::int64_t rows, std::int64_t cols, Vector<Offset, Space>&& offsets,
            Vector<Index, Space>&& columns, Vector<T, Space>&& values)
      : CsrMatrix(validated(rows, cols, offsets, columns, values), cols, std::move(offsets),
                  std::move(columns), std::move(values)) {}

  CsrMatrix(detail::Unchecked /*tag*/, std::int64_t cols, Vector<Offset, Space>&& offsets,
            Vector<Index, Space>&& columns, Vector<T, Space>&& values) noexcept
      : cols_(cols),
        offsets_(std::move(offsets)),
        columns_(std::move(columns)),
        values_(std::move(values)) {}

  [[nodiscard]] Space space() const noexcept { return values_.space(); }
  [[nodiscard]] std::int64_t rows() const noexcept {
    return offsets_.empty() ? 0 : offsets_.size() - 1;
  }
  [[nodiscard]] std::int64_t cols() const noexcept { return offsets_.empty() ? 0 : cols_; }
  [[nodiscard]] std::int64_t entries() const noexcept { return values_.size(); }

  // A temporary has no views, as they would dangle.
  [[nodiscard]] VectorView<const Offset, Space> offsets() const& noexcept {
    return offsets_.view();
  }
  [[nodiscard]] VectorView<const Index, Space> columns() const& noexcept { return columns_.view(); }
  [[nodiscard]] VectorView<T, Space> values() & noexcept { return values_.view(); }
  [[nodiscard]] VectorView<const T, Space> values() const& noexcept { return values_.view(); }
  void offsets() const&& = delete;
  void columns() const&& = delete;
  void values() const&& = delete;

  [[nodiscard]] View view() & noexcept { return view_with(values_.data()); }
  [[nodiscard]] ConstView view() const& noexcept { return view_with(values_.data()); }
  void view() const&& = delete;

  operator View() & noexcept { return view(); }
  operator ConstView() & noexcept { return view(); }
  operator ConstView() const& noexcept { return view(); }
  operator ConstView() const&& = delete;

  /// Gives its arrays away.
  void release(detail::Unchecked /*tag*/, Vector<Offset, Space>& offsets,
               Vector<Index, Space>& columns, Vector<T, Space>& values) && noexcept {
    offsets = std::move(offsets_);
    columns = std::move(columns_);
    values = std::move(values_);
  }

 private:
  template <class U>
  [[nodiscard]] CsrView<U, Space, Index, Offset> view_with(U* values) const noexcept {
    return {detail::Unchecked{}, space(),         rows(),          cols(),
            entries(),           offsets_.data(), columns_.data(), values};
  }

  static detail::Unchecked validated(std::int64_t rows, std::int64_t cols,
                                     const Vector<Offset, Space>& offsets,
                                     const Vector<Index, Space>& columns,
                                     const Vector<T, Space>& values) {
    const char* op = "CsrMatrix";
    detail::check_csr_shape(op, rows, cols, values.size(), sizeof(Index), sizeof(Offset));
    if (offsets.size() != rows + 1) {
      detail::fail<DimensionError>(op, ": ", rows, " rows need ", rows + 1,
                                   " offsets, but there are ", offsets.size());
    }
    detail::check_same_device(op, "offsets", offsets.space(), "values", values.space());
    detail::check_conform(op, "columns", columns.view(), "values", values.view());
    detail::CsrPatternOps<Space, Index, Offset>::validate(op, cols, offsets.view(), columns.view());
    return detail::Unchecked{};
  }

  std::int64_t cols_;
  Vector<Offset, Space> offsets_;
  Vector<Index, Space> columns_;
  Vector<T, Space> values_;
};

/// A new copy of `A` on `space`. It has A's value type unless `T` is given. The copy of a view is
/// validated, which waits.
template <class T = void, ExecutionSpace Space, CsrLike Matrix>
[[nodiscard]] auto copy_to(Space space, const Matrix& A) {
  using U = std::conditional_t<std::is_void_v<T>, typename Matrix::value_type, T>;
  using Result = CsrMatrix<U, Space, typename Matrix::index_type, typename Matrix::offset_type>;
  if (A.offsets().empty()) return Result(space, A.rows(), A.cols());
  auto offsets = copy_to(space, A.offsets());
  auto columns = copy_to(space, A.columns());
  auto values = copy_to<U>(space, A.values());
  if constexpr (detail::is_csr_view<Matrix>) {
    return Result(A.rows(), A.cols(), std::move(offsets), std::move(columns), std::move(values));
  } else {
    return Result(detail::Unchecked{}, A.cols(), std::move(offsets), std::move(columns),
                  std::move(values));
  }
}

/// Makes `to` a copy of `from`, pattern and values, in the memory that `to` already has. A view is
/// validated first, which waits. Throws DimensionError unless the shapes and entry counts agree.
/// To copy only the values, write `copy(from.values(), to.values())`.
template <CsrLike From, class T, class Space, class Index, class Offset>
void copy(const From& from, CsrMatrix<T, Space, Index, Offset>& to) {
  if (from.rows() != to.rows() || from.cols() != to.cols() || from.entries() != to.entries()) {
    detail::fail<DimensionError>("copy: the source is ", from.rows(), " x ", from.cols(), " with ",
                                 from.entries(), " entries, but the destination is ", to.rows(),
                                 " x ", to.cols(), " with ", to.entries(), "; use copy_to");
  }
  if constexpr (detail::is_csr_view<From>) validate(from);
  if (from.entries() == 0) return;
  const auto writable = []<class I>(VectorView<const I, Space> indices) {
    return VectorView(indices.space(), const_cast<I*>(indices.data()), indices.size());
  };
  copy(from.values(), to.values());
  copy(from.columns(), writable(to.columns()));
  copy(from.offsets(), writable(to.offsets()));
}

}  // namespace weft
