#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include <weft/dense/tuple.hpp>
#include <weft/macros.hpp>

namespace weft::detail {

/// The term `f(views[i]...)` in two phases: `fetch` loads the operands, and `follow` calls `f`.
template <class F, class Indices, class... Views>
struct Applied;
template <class F, std::size_t... I, class... Views>
struct Applied<F, std::index_sequence<I...>, Views...> {
  F f;
  Tuple<Views...> views;

  using Operands = Tuple<typename Views::value_type...>;

  [[nodiscard]] WEFT_HOST_DEVICE Operands fetch(std::int64_t i) const {
    return {views.template get<I>()[i]...};
  }
  WEFT_DETAIL_CALLS_FUNCTOR
  [[nodiscard]] WEFT_HOST_DEVICE auto follow(const Operands& operands) const {
    return f(operands.template get<I>()...);
  }
  WEFT_HOST_DEVICE auto operator()(std::int64_t i) const { return follow(fetch(i)); }
};

/// Makes the term `f(views[i]...)`.
template <class F, class... Views>
Applied<F, std::index_sequence_for<Views...>, Views...> apply(const F& f, Views... views) {
  return {f, {views...}};
}

}  // namespace weft::detail
