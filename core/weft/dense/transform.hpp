#pragma once

#include <cstddef>
#include <tuple>
#include <utility>

#include <weft/dense/detail/apply.hpp>
#include <weft/dense/detail/operands.hpp>
#include <weft/dense/vector_view.hpp>
#include <weft/primitives/backends.hpp>

namespace weft {
inline namespace WEFT_DETAIL_COMPILER {

/// `transform(f, x, y, ..., out)` sets out[i] = f(x[i], y[i], ...), in one kernel on the output's
/// space. The vectors may hold different types, and elementwise.hpp's rules apply. `f` is written
/// like the body of a `for_each`.
template <class F, VectorLike... Operands>
  requires(sizeof...(Operands) >= 2)
void transform(F f, Operands&&... operands) {
  constexpr std::size_t inputs = sizeof...(Operands) - 1;
  const std::tuple views{operands.view()...};
  const auto out = detail::output(std::get<inputs>(views));
  detail::assert_functors_compile<decltype(out.space())>();
  [&]<std::size_t... I>(std::index_sequence<I...>) {
    (detail::check_elementwise("transform", "an input", std::get<I>(views), "the output", out),
     ...);
    detail::assign("transform", out, detail::apply(f, detail::input(std::get<I>(views))...));
  }(std::make_index_sequence<inputs>{});
}

}  // namespace WEFT_DETAIL_COMPILER
}  // namespace weft
