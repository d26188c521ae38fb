// What the formats other than plain CSR share. Each format is defined by a pattern struct, which
// knows nothing of the values' type. It has `rows`, `cols`, `slots` (how many values are stored,
// padding included) and `each_array`.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include <weft/formats/options.hpp>
#include <weft/sparse/detail/any_csr.hpp>
#include <weft/sparse/detail/operator_traits.hpp>
#include <weft/sparse/detail/owned_csr.hpp>
#include <weft/sparse/detail/products.hpp>

namespace weft::detail {

namespace formats {

using Index = std::int32_t;
inline constexpr std::int64_t max_block_size = 1 << 15;

/// Checks that sizes fit an `Index`.
void check_shape(const char* op, std::int64_t rows, std::int64_t cols);
void check_count(const char* op, const char* name, std::int64_t count, std::int64_t least = 0);
void check_options(const char* op, const ConvertOptions& options);

/// A pattern and its values.
template <class T, class P>
struct WithValues : P {
  using Pattern = P;
  const T* values = nullptr;

  /// Calls `use(name, pointer, count)` for each array. `use` may change the pointer.
  template <class Use>
  void each_array(const Use& use) {
    P::each_array(use);
    use("values", values, this->slots);
  }
};

/// A hybrid format: the sum of two matrices of the same shape.
template <class First, class Second>
struct Pair {
  First first;
  Second second;
  std::int64_t rows = first.rows;
  std::int64_t cols = first.cols;
  std::int64_t slots = first.slots + second.slots;

  template <class Use>
  void each_array(const Use& use) {
    first.each_array(use);
    second.each_array(use);
  }
};

/// Whether a format fills its diagonals or blocks with zeros that look like entries.
template <class Stored>
inline constexpr bool has_fill = false;
template <class T, class P>
inline constexpr bool has_fill<WithValues<T, P>> = has_fill<P>;
template <class First, class Second>
inline constexpr bool has_fill<Pair<First, Second>> = has_fill<First> || has_fill<Second>;

template <class A, class B>
void check_parts(const char* op, const A& first, const B& second) {
  check_same_device(op, "the first part", first.space(), "the second", second.space());
  if (first.rows() != second.rows() || first.cols() != second.cols()) {
    fail<DimensionError>(op, ": the parts are ", first.rows(), " x ", first.cols(), " and ",
                         second.rows(), " x ", second.cols());
  }
}

template <class Stored>
std::int64_t bytes_of(Stored A) {
  std::int64_t bytes = 0;
  A.each_array([&]<class U>(const char* /*name*/, const U* /*data*/, std::int64_t count) {
    bytes += min(count, (highest<std::int64_t> - bytes) / std::int64_t{sizeof(U)}) *
             std::int64_t{sizeof(U)};
  });
  return bytes;
}

/// The compiled operations of a `WithValues` or a `Pair`.
template <class T, class Space, class Stored>
struct Ops {
  static void validate(const char* op, Space space, const Stored& A);
  /// `A` must be valid. Padding is left out, and the entries keep their order.
  static OwnedCsr<T, Space> to_csr(const char* op, Space space, const Stored& A);
};

/// The compiled product of a format. `T` is the vectors' value type.
template <class T, class Space, class Stored>
struct ProductOps {
  static void spmv(const Stored& A, const Spmv<T, Space>& product);
};

/// A view's values, which may be given as `std::complex`.
template <class T>
struct ValuePointer {
  ValuePointer(T* first) : data(first) {}
  ValuePointer(std::nullptr_t) : data(nullptr) {}
  template <ViewableAs<T> U>
  ValuePointer(U* first) : data(reinterpret_cast<ViewedAs<U>*>(first)) {}

  T* data;
};

/// The base class of each format's view, `Derived<T, Space, Rest...>`.
template <template <class...> class Derived, class Stored, class T, class Space, class... Rest>
class View {
  static_assert(assert_csr_types<std::remove_const_t<T>, Index, Index>());

 public:
  using element_type = T;
  using value_type = std::remove_const_t<T>;
  using space_type = Space;
  static constexpr OperatorTraits traits{.may_store_fill = has_fill<Stored>};
  friend bool stores_fill(const View& /*A*/) { return has_fill<Stored>; }

  WEFT_HOST_DEVICE View(Unchecked /*tag*/, Space space, const Stored& stored)
      : space_(space), stored_(stored) {}

  /// A writable view converts to a read-only one.
  template <class U>
    requires(std::same_as<const U, T> && !std::is_const_v<U>)
  WEFT_HOST_DEVICE View(const View<Derived, Stored, U, Space, Rest...>& other)
      : space_(other.space()), stored_(stored_of(other)) {}

  [[nodiscard]] WEFT_HOST_DEVICE Space space() const noexcept { return space_; }
  [[nodiscard]] WEFT_HOST_DEVICE std::int64_t rows() const noexcept { return stored_.rows; }
  [[nodiscard]] WEFT_HOST_DEVICE std::int64_t cols() const noexcept { return stored_.cols; }
  /// How many values are stored, padding included.
  [[nodiscard]] WEFT_HOST_DEVICE std::int64_t slots() const noexcept { return stored_.slots; }
  [[nodiscard]] std::int64_t bytes() const noexcept { return bytes_of(stored_); }

  [[nodiscard]] WEFT_HOST_DEVICE VectorView<T, Space> values() const noexcept
    requires requires(Stored A) { A.values; }
  {
    return array(const_cast<T*>(stored_.values), slots());
  }

  [[nodiscard]] Derived<T, Space, Rest...> view() const noexcept {
    return {Unchecked{}, space_, stored_};
  }

  /// The same matrix, with its work done by `space`: another stream, or another host space.
  template <ExecutionSpace Other>
  [[nodiscard]] Derived<T, Other, Rest...> on(Other space) const {
    check_reachable(space_, space);
    return {Unchecked{}, space, stored_};
  }

  WEFT_HOST_DEVICE friend const Stored& stored_of(const View& A) { return A.stored_; }

 protected:
  View(const char* op, Space space, Stored stored) : space_(space), stored_(stored) {
    stored.each_array([&](const char* name, const auto* data, std::int64_t count) {
      if (stored.slots > 0 || data != nullptr) check_pointer(op, name, data, count);
    });
  }

  template <class U>
  [[nodiscard]] WEFT_HOST_DEVICE VectorView<U, Space> array(U* data,
                                                            std::int64_t size) const noexcept {
    return {Unchecked{}, space_, data, data == nullptr ? 0 : size, 1};
  }

 private:
  Space space_;
  Stored stored_;
};

}  // namespace formats

template <class A>
using StoredOf = std::remove_cvref_t<decltype(stored_of(std::declval<const A&>().view()))>;

/// An owner or a view of a format that is built on `formats::View`.
template <class A>
concept FormatLike = requires { typename StoredOf<A>; };

template <FormatLike Matrix>
using FormatOpsFor = formats::Ops<ValueOf<Matrix>, SpaceOf<Matrix>, StoredOf<Matrix>>;

template <FormatLike Matrix>
void check_outside(const char* op, const Matrix& A, const char* name, const Region& y) {
  StoredOf<Matrix>(stored_of(A.view()))
      .each_array([&](const char* /*array*/, const auto* data, std::int64_t count) {
        if (data != nullptr) check_disjoint(op, "A", region(data, count), name, y);
      });
}

template <FormatLike Matrix, class T>
void multiply_into(const Matrix& A, const Spmv<T, SpaceOf<Matrix>>& product) {
  check_outside("spmv", A, "y", region_of(product.y));
  formats::ProductOps<T, SpaceOf<Matrix>, StoredOf<Matrix>>::spmv(stored_of(A.view()), product);
}

template <FormatLike Matrix>
void lend_csr(const Matrix& A, CsrUser<ValueOf<Matrix>, SpaceOf<Matrix>> use) {
  const char* op = "convert";
  if constexpr (std::same_as<ViewOf<const Matrix>, Matrix>)
    FormatOpsFor<Matrix>::validate(op, A.space(), stored_of(A));
  use(FormatOpsFor<Matrix>::to_csr(op, A.space(), stored_of(A.view())).view());
}

}  // namespace weft::detail

namespace weft {

/// Checks that a view's indices describe a matrix of its shape. Throws StructureError, which names
/// the first fault. Runs on the matrix's space, and waits.
template <detail::FormatLike Matrix>
void validate(const Matrix& A) {
  detail::FormatOpsFor<Matrix>::validate("validate", A.space(), stored_of(A.view()));
}

}  // namespace weft
