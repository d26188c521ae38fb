// What a file is, from its first bytes.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

namespace weft::detail::io {

/// How many of a file's first bytes the functions below need.
inline constexpr std::size_t signature_bytes = 512;

/// The end of a message about a file that isn't Matrix Market.
inline constexpr const char* how_to_export =
    "docs/matrix-market.md#other-formats says how to export it";

/// A layer of compression, or an archive.
struct Packing {
  const char* name;  ///< as in "this is a tar archive"
  const char* tool;  ///< the program that undoes it
  bool has_members;
};

/// Nothing unless `start` is that of an archive or of compressed data.
[[nodiscard]] std::optional<Packing> packing_of(std::string_view start);

/// Throws a Fault if `start` is that of another format for matrices, or of text in a wide encoding.
void refuse_other_formats(std::string_view start);

}  // namespace weft::detail::io
