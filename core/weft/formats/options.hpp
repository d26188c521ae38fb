// The formats by name, and the options of a conversion. docs/formats.md says how each is stored.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include <weft/dense/array_view.hpp>

namespace weft {

enum class Format : std::uint8_t { csr, coo, dia, ell, sell, hyb, hdc, bsr, tuned };

inline constexpr std::array all_formats{Format::csr, Format::coo,  Format::dia,
                                        Format::ell, Format::sell, Format::hyb,
                                        Format::hdc, Format::bsr,  Format::tuned};

/// The enumerator's name.
[[nodiscard]] const char* to_string(Format format) noexcept;

/// The reverse, in any letter case. Throws ArgumentError, which lists the names.
[[nodiscard]] Format format_named(std::string_view name);

struct ConvertOptions {
  /// The most values to store, padding included. By default it is ten for each entry, but 2^22 at
  /// least, and for a `DenseMatrix` 2^27.
  std::optional<std::int64_t> max_slots = {};
  std::int64_t slice_height = 32;  ///< SELL
  /// HYB: the width of its ELL part. By default it is the most entries that a third of the rows
  /// have, up to 128.
  std::optional<std::int64_t> ell_width = {};
  /// HDC: a diagonal goes to the DIA part if this share of the rows have an entry on it. At two
  /// thirds, doubles take as many bytes there as in CSR.
  double min_diagonal_fill = 2.0 / 3;
  /// BSR. By default it is the size from 1 to 6 that takes the fewest bytes.
  std::optional<std::int64_t> block_size = {};
  Layout layout = Layout::row_major;  ///< of BSR's blocks, or of a `DenseMatrix`
};

}  // namespace weft
