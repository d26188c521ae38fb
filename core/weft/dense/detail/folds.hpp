// Dispatches a reduction or a scan to the library's precompiled form where there is one, and
// otherwise to the template in fold_templates.hpp. The built-in reducers thus reach a GPU from
// any compiler.
#pragma once

#include <cstdint>

#include <weft/dense/copy.hpp>
#include <weft/dense/detail/fold_templates.hpp>
#include <weft/dense/detail/operands.hpp>
#include <weft/dense/detail/reduction_forms.hpp>
#include <weft/dense/sequence.hpp>
#include <weft/primitives/any_indices.hpp>
#include <weft/primitives/backends.hpp>
#include <weft/primitives/reducers.hpp>

namespace weft::detail {

template <class R, class T>
concept CompiledScan =
    Number<T> && (std::same_as<R, Sum<T>> ||
                  (!ComplexValue<T> && (std::same_as<R, Min<T>> || std::same_as<R, Max<T>>)));

template <class R, class T>
concept CompiledReduce =
    CompiledScan<R, T> ||
    (Number<T> && (std::same_as<R, Product<T>> ||
                   (!ComplexValue<T> && (std::same_as<R, MinMax<T>> || std::same_as<R, ArgMin<T>> ||
                                         std::same_as<R, ArgMax<T>>))));

/// Every `From` converts to `To` exactly.
template <class From, class To>
concept Widens = (std::same_as<From, std::int32_t> && std::same_as<To, std::int64_t>) ||
                 (std::same_as<From, float> && std::same_as<To, double>);

template <class T, class Space, class R>
struct ScanOps {
  using In = VectorView<const T, Space>;
  using Out = VectorView<T, Space>;

  static void reduce_segments(const char* op, const AnySegments& segments, In x, Out out);
  static void scan(const char* op, bool inclusive, In x, Out out);
};

/// Checks the output of a reduction or a scan against its input. The two may be the same elements
/// only if `in_place`.
template <class R, class X, class Out>
void check_fold(const char* op, const X& x, Out out, bool in_place = false) {
  static_assert(std::same_as<ValueOf<Out>, typename R::value_type>,
                "weft: the output must hold the reducer's value_type");
  check_same_device(op, "x", x.space(), "the output", out.space());
  if constexpr (VectorLike<const X>) {
    (in_place ? check_same_or_disjoint : check_disjoint<Footprint>)(op, "x", footprint(x),
                                                                    "the output", footprint(out));
  }
}

inline namespace WEFT_DETAIL_COMPILER {

template <class X, Reducer R>
void fold(const char* op, const X& x, const R& reducer, typename R::value_type* result) {
  if constexpr (requires { requires CompiledReduce<R, ValueOf<X>>; }) {
    ReduceOps<ValueOf<X>, SpaceOf<X>, R>::reduce(op, x, result);
  } else {
    assert_functors_compile<SpaceOf<X>>();
    generic_reduce(op, x, reducer, result);
  }
}

template <class X, Reducer R, class Out>
void fold_segments(const char* op, const AnySegments& segments, const X& x, const R& reducer,
                   Out out) {
  if constexpr (requires { requires CompiledScan<R, ValueOf<X>>; }) {
    ScanOps<ValueOf<X>, SpaceOf<X>, R>::reduce_segments(op, segments, x, out);
  } else {
    assert_functors_compile<SpaceOf<X>>();
    generic_reduce_segments(op, segments, x, reducer, out);
  }
}

template <class X, Reducer R, class Out>
void scan(const char* op, bool inclusive, const X& x, const R& reducer, Out out) {
  check_same_size(op, "x", x.size(), "the output", out.size());
  check_fold<R>(op, x, out, true);
  if constexpr (requires { requires CompiledScan<R, ValueOf<X>>; }) {
    ScanOps<ValueOf<X>, SpaceOf<X>, R>::scan(op, inclusive, x, out);
  } else if constexpr (requires { requires Widens<ValueOf<X>, ValueOf<Out>>; } &&
                       CompiledScan<R, ValueOf<Out>>) {
    weft::copy(x, out);
    ScanOps<ValueOf<Out>, SpaceOf<X>, R>::scan(op, inclusive, out, out);
  } else {
    assert_functors_compile<SpaceOf<X>>();
    generic_scan(op, inclusive, x, reducer, out);
  }
}

}  // namespace WEFT_DETAIL_COMPILER
}  // namespace weft::detail
