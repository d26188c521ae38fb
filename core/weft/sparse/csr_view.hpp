#pragma once

#include <concepts>
#include <cstdint>
#include <limits>
#include <type_traits>

#include <weft/dense/vector_view.hpp>
#include <weft/detail/checks.hpp>
#include <weft/macros.hpp>
#include <weft/space/space.hpp>
#include <weft/sparse/detail/operator_traits.hpp>
#include <weft/value.hpp>

namespace weft {

namespace detail {

template <class T, class Index, class Offset>
constexpr bool assert_csr_types() {
  constexpr auto is_index = []<class I>(I) {
    return std::same_as<I, std::int32_t> || std::same_as<I, std::int64_t>;
  };
  static_assert(Value<T>, "weft: a matrix holds float, double, or weft::Complex of either");
  static_assert(is_index(Index{}) && is_index(Offset{}) && sizeof(Index) <= sizeof(Offset),
                "weft: Index and Offset are int32_t and int32_t, int32_t and int64_t, or int64_t "
                "and int64_t");
  return true;
}

/// Checks that the sizes aren't negative, and fit indices of the given widths.
void check_csr_shape(const char* op, std::int64_t rows, std::int64_t cols, std::int64_t entries,
                     std::size_t index_bytes, std::size_t offset_bytes);

}  // namespace detail

/// A matrix in compressed sparse rows, in arrays that the caller owns. Row `i` has the entries from
/// `offsets[i]` up to `offsets[i + 1]`, and all indices start at 0. A row may be unsorted and hold
/// duplicates, which add. The view is cheap to copy and can be read inside kernels. With a const
/// `T` its values are read-only, as its pattern always is.
template <class T, ExecutionSpace Space, class Index = std::int32_t, class Offset = Index>
class CsrView {
  static_assert(detail::assert_csr_types<std::remove_const_t<T>, Index, Offset>());

 public:
  using element_type = T;
  using value_type = std::remove_const_t<T>;
  using space_type = Space;
  static constexpr detail::OperatorTraits traits{.multiplies_blocks = true};
  using index_type = Index;
  using offset_type = Offset;

  /// Checks the sizes and pointers, but reads nothing: `validate` checks the arrays. With no
  /// entries, any of the pointers may be null.
  CsrView(Space space, std::int64_t rows, std::int64_t cols, std::int64_t entries,
          const Offset* offsets, const Index* columns, std::type_identity_t<T>* values)
      : CsrView(detail::Unchecked{}, space, rows, cols, entries, offsets, columns, values) {
    detail::check_csr_shape("CsrView", rows, cols, entries, sizeof(Index), sizeof(Offset));
    if (entries > 0 || offsets != nullptr) {
      detail::check_pointer("CsrView", "offsets", offsets, rows + 1);
    }
    detail::check_pointer("CsrView", "columns", columns, entries);
    detail::check_pointer("CsrView", "values", values, entries);
  }

  /// Views values of `std::complex`.
  template <detail::ViewableAs<T> U>
  CsrView(Space space, std::int64_t rows, std::int64_t cols, std::int64_t entries,
          const Offset* offsets, const Index* columns, U* values)
      : CsrView(space, rows, cols, entries, offsets, columns,
                reinterpret_cast<detail::ViewedAs<U>*>(values)) {}

  WEFT_HOST_DEVICE CsrView(detail::Unchecked /*tag*/, Space space, std::int64_t rows,
                           std::int64_t cols, std::int64_t entries, const Offset* offsets,
                           const Index* columns, T* values)
      : space_(space),
        rows_(rows),
        cols_(cols),
        entries_(entries),
        offsets_(offsets),
        columns_(columns),
        values_(values) {}

  /// A writable view converts to a read-only one.
  template <class U>
    requires(std::same_as<const U, T> && !std::is_const_v<U>)
  WEFT_HOST_DEVICE CsrView(const CsrView<U, Space, Index, Offset>& other)
      : CsrView(detail::Unchecked{}, other.space(), other.rows(), other.cols(), other.entries(),
                other.offsets().data(), other.columns().data(), other.values().data()) {}

  [[nodiscard]] WEFT_HOST_DEVICE Space space() const noexcept { return space_; }
  [[nodiscard]] WEFT_HOST_DEVICE std::int64_t rows() const noexcept { return rows_; }
  [[nodiscard]] WEFT_HOST_DEVICE std::int64_t cols() const noexcept { return cols_; }
  [[nodiscard]] WEFT_HOST_DEVICE std::int64_t entries() const noexcept { return entries_; }

  /// `rows() + 1` offsets, or none if the view was given a null pointer.
  [[nodiscard]] WEFT_HOST_DEVICE VectorView<const Offset, Space> offsets() const noexcept {
    return {detail::Unchecked{}, space_, offsets_, offsets_ == nullptr ? 0 : rows_ + 1, 1};
  }
  [[nodiscard]] WEFT_HOST_DEVICE VectorView<const Index, Space> columns() const noexcept {
    return {detail::Unchecked{}, space_, columns_, entries_, 1};
  }
  [[nodiscard]] WEFT_HOST_DEVICE VectorView<T, Space> values() const noexcept {
    return {detail::Unchecked{}, space_, values_, entries_, 1};
  }

  [[nodiscard]] CsrView view() const noexcept { return *this; }

  /// The same matrix, with its work done by `space`: another stream, or another host space.
  template <ExecutionSpace Other>
  [[nodiscard]] CsrView<T, Other, Index, Offset> on(Other space) const {
    detail::check_reachable(space_, space);
    return {detail::Unchecked{}, space, rows_, cols_, entries_, offsets_, columns_, values_};
  }

 private:
  Space space_;
  std::int64_t rows_;
  std::int64_t cols_;
  std::int64_t entries_;
  const Offset* offsets_;
  const Index* columns_;
  T* values_;
};

template <class Space, class Offset, class Index, class T>
CsrView(Space, std::int64_t, std::int64_t, std::int64_t, const Offset*, const Index*, T*)
    -> CsrView<detail::ViewedAs<T>, Space, Index, Offset>;

namespace detail {

template <class T>
inline constexpr bool is_csr_view = false;
template <class T, class Space, class Index, class Offset>
inline constexpr bool is_csr_view<CsrView<T, Space, Index, Offset>> = true;

template <class Space, class Index, class Offset>
struct CsrPatternOps {
  static void validate(const char* op, std::int64_t cols, VectorView<const Offset, Space> offsets,
                       VectorView<const Index, Space> columns);
};

}  // namespace detail

/// A `CsrMatrix` or a `CsrView`.
template <class A>
concept CsrLike = detail::is_csr_view<detail::ViewOf<A>>;

/// Checks that the offsets rise from 0 to `entries()`, and that every column is in range. Throws
/// StructureError, which names the first fault. Runs on the matrix's space, and waits.
template <CsrLike Matrix>
void validate(const Matrix& A) {
  detail::CsrPatternOps<typename Matrix::space_type, typename Matrix::index_type,
                        typename Matrix::offset_type>::validate("validate", A.cols(), A.offsets(),
                                                                A.columns());
}

namespace detail {

/// Validates `A` if it is a `CsrView`, for set-up calls. A `CsrMatrix` is valid already, and any
/// other format is checked in its `lend_csr`.
template <class Matrix>
void validate_if_view([[maybe_unused]] const Matrix& A) {
  if constexpr (is_csr_view<Matrix>) weft::validate(A);
}

}  // namespace detail

}  // namespace weft
