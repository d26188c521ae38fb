// The compiled side of the batched and tall-skinny calls. Each checks its operands.
#pragma once

#include <concepts>
#include <type_traits>

#include <weft/batched/detail/batch.hpp>

namespace weft::detail {

template <class T, class Space>
struct BatchedOps {
  using In = const batched::Typed<const T>&;
  using Out = const batched::Typed<T>&;
  using Integers = const batched::Typed<int>&;

  static void solve(const char* op, Space space, In A, In b, Out x, Integers status);
  static void inverse(const char* op, Space space, In A, Out inverses, Integers status);
  static void lu(const char* op, Space space, Out A, Integers pivots, Integers status);
  static void lu_solve(const char* op, Space space, In LU, const batched::Typed<const int>& pivots,
                       In b, Out x);
  static void cholesky(const char* op, Space space, Out A, Integers status);
  static void cholesky_solve(const char* op, Space space, In L, In b, Out x);
  static void qr(const char* op, Space space, In A, Out Q, Out R);
  static void least_squares(const char* op, Space space, In A, In b, Out x, Integers status);
  /// `vectors` may be null.
  static void eigh(const char* op, Space space, In A, const batched::Typed<RealOf<T>>& values,
                   const batched::Typed<T>* vectors, Integers status);
  static void multiply(const char* op, Space space, Coefficient<T> alpha, In A, In B,
                       Coefficient<T> beta, Out C);
};

template <class T, class Space>
struct TallOps {
  using In = DenseMatrixView<const T, Space>;
  using Out = DenseMatrixView<T, Space>;

  static void inner_products(In X, In Y, Out C);
  static void linear_combinations(Coefficient<T> alpha, In X, In C, Coefficient<T> beta, Out Y);
  static void column_norms(In X, VectorView<RealOf<T>, Space> norms);
  /// `R` may be null.
  static void orthonormalise(Out X, const Out* R);
};

namespace batched {

/// Turns the arguments of one call into operands, and checks their types and devices.
template <class T, class Space>
struct Call {
  const char* op;
  const char* owner;  // the argument whose space does the work
  Space space;
  BatchedOps<T, Space> ops{};

  template <class X>
  [[nodiscard]] Typed<const T> in(const char* name, const X& x) const {
    return {operand<T>(name, x.view())};
  }
  template <class X>
  [[nodiscard]] Typed<const int> in_integers(const char* name, const X& x) const {
    return {operand<int>(name, x.view())};
  }
  template <class X>
  [[nodiscard]] Typed<T> out(const char* name, X& x) const {
    return {operand<T>(name, output(x))};
  }
  template <class X>
  [[nodiscard]] Typed<RealOf<T>> out_reals(const char* name, X& x) const {
    return {operand<RealOf<T>>(name, output(x))};
  }
  template <class X>
  [[nodiscard]] Typed<int> out_integers(const char* name, X& x) const {
    return {operand<int>(name, output(x))};
  }

  template <Factor Matrices>
  [[nodiscard]] Typed<const T> factor(const char* name, const Matrices& A) const {
    if constexpr (DenseFactor<Matrices>) {
      assert_same_type<T, ValueOf<Matrices>>();
      check_same_device(op, name, A.space(), owner, space);
      return {{name, factor_of(A).region(), true, factor_of(A).conjugated}};
    } else if constexpr (ArrayLike<Matrices>) {
      return in(name, A);
    } else {
      Typed<const T> transposes = in(name, A.of);
      transposes.untyped.conjugated = ComplexValue<T>;
      return transposes;
    }
  }

 private:
  template <class Element, class View>
  [[nodiscard]] Operand operand(const char* name, View view) const {
    if constexpr (std::same_as<Element, int>) {
      static_assert(std::same_as<ValueOf<View>, int>, "weft: pivots and statuses are int");
    } else {
      assert_value_type<Element, ValueOf<View>>();
    }
    check_same_device(op, name, view.space(), owner, space);
    return {name, region_of(view)};
  }
};

/// A call on the space of `output`, for its value type unless `T` is given.
template <class T = void, class Output>
auto call_on(const char* op, const char* name, const Output& output) {
  using U = std::conditional_t<std::is_void_v<T>, ValueOf<Output>, T>;
  return Call<U, SpaceOf<Output>>{op, name, output.space()};
}

}  // namespace batched
}  // namespace weft::detail
