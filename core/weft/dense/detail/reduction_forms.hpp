// The two forms of a precompiled reduction of one vector: one waits and returns the value, and the
// other writes it to a `Scalar`.
#pragma once

#include <weft/dense/detail/coefficient.hpp>
#include <weft/dense/detail/operands.hpp>
#include <weft/dense/vector_view.hpp>
#include <weft/space/detail/await.hpp>

namespace weft::detail {

template <class T, class Space, class R>
struct ReduceOps {
  static void reduce(const char* op, VectorView<const T, Space> x, typename R::value_type* result);
};

template <class X, class In, class Result>
Result reduce_to_host(const char* op, void (*queue)(const char*, In, Result*), const X& x) {
  return await<Result>(x.space(), [&](Result* result) { queue(op, input(x), result); });
}

template <class X, class In, class Result, class S>
void reduce_into(const char* op, void (*queue)(const char*, In, Result*), const X& x, S& result) {
  queue(op, input(x), result_pointer<Result>(op, result, x.space()));
}

}  // namespace weft::detail
