#include <weft/impl/generic/krylov/registry.hpp>

#include <array>
#include <cstddef>
#include <span>
#include <string_view>
#include <tuple>

#include <weft/krylov/any_solver.hpp>

namespace weft {
namespace {

template <class... Method>
constexpr auto names_of(const std::tuple<Method...>* /*methods*/) {
  return std::array{std::string_view(Method::traits.name)...};
}

}  // namespace

std::span<const std::string_view> method_names() noexcept {
  static constexpr auto names = names_of(static_cast<detail::Methods<double>*>(nullptr));
  return names;
}

detail::Method detail::method_named(const char* op, std::string_view name) {
  const std::size_t number = index_of_name(op, method_names(), name);
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): it views a literal
  return {number, method_names()[number].data()};
}

}  // namespace weft
