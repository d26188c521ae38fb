// What can be chosen by name. registry.hpp makes each.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace weft {

inline constexpr auto method_names = std::to_array<std::string_view>({"cg", "bicgstab", "gmres"});

inline constexpr auto preconditioner_names = std::to_array<std::string_view>(
    {"none", "jacobi", "block-jacobi", "chebyshev", "sgs", "ilu0", "ic0"});

/// Each preconditioner takes those that concern it.
struct PreconditionerOptions {
  std::int64_t block_size = 4;  ///< of `block-jacobi`
  double shift = 0;             ///< of `ilu0` and `ic0`, as in `FactorOptions`
};

namespace detail {

/// Throws ArgumentError, which lists the names, if it is none of them.
std::size_t place_of_name(const char* op, std::span<const std::string_view> names,
                          std::string_view name);

}  // namespace detail
}  // namespace weft
