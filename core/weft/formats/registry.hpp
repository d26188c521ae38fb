// The formats by name. `DynamicMatrix` and the command offer whatever is listed here, and
// docs/formats.md says how each is stored.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <type_traits>
#include <variant>

#include <weft/formats/bsr.hpp>
#include <weft/formats/coo.hpp>
#include <weft/formats/dia.hpp>
#include <weft/formats/ell.hpp>
#include <weft/formats/hdc.hpp>
#include <weft/formats/hyb.hpp>
#include <weft/formats/sell.hpp>
#include <weft/sparse/csr_matrix.hpp>
#include <weft/tuned/tuned_matrix.hpp>

namespace weft {

enum class Format : std::uint8_t { csr, coo, dia, ell, sell, hyb, hdc, bsr, tuned };

namespace detail {

template <Format Named, template <class...> class Owner>
struct FormatEntry {
  static constexpr Format format = Named;
  template <class T, class Space>
  using Matrix = Owner<T, Space>;
  const char* name;
};

template <class... Entries>
struct FormatTable {
  static constexpr std::array formats{Entries::format...};
  /// A variant of the matrix types in the table's order, followed by CSR with wider indices.
  template <class T, class Space>
  using Any = std::variant<typename Entries::template Matrix<T, Space>...,
                           CsrMatrix<T, Space, std::int32_t, std::int64_t>,
                           CsrMatrix<T, Space, std::int64_t>>;

  constexpr explicit FormatTable(Entries... entries) : names{entries.name...} {}
  std::array<const char*, sizeof...(Entries)> names;
};

inline constexpr FormatTable format_table{
    FormatEntry<Format::csr, CsrMatrix>{"csr"},       FormatEntry<Format::coo, CooMatrix>{"coo"},
    FormatEntry<Format::dia, DiaMatrix>{"dia"},       FormatEntry<Format::ell, EllMatrix>{"ell"},
    FormatEntry<Format::sell, SellMatrix>{"sell"},    FormatEntry<Format::hyb, HybMatrix>{"hyb"},
    FormatEntry<Format::hdc, HdcMatrix>{"hdc"},       FormatEntry<Format::bsr, BsrMatrix>{"bsr"},
    FormatEntry<Format::tuned, TunedMatrix>{"tuned"},
};
using AllFormats = std::remove_const_t<decltype(format_table)>;

template <class T, class Space>
using AnyFormat = AllFormats::Any<T, Space>;

}  // namespace detail

inline constexpr std::array all_formats = detail::AllFormats::formats;

/// The enumerator's name.
[[nodiscard]] const char* to_string(Format format) noexcept;
/// The reverse, in any letter case. Throws ArgumentError, which lists the names.
[[nodiscard]] Format format_named(std::string_view name);

}  // namespace weft
