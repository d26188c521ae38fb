// Files of your own, written as safely as a matrix is. All three throw FileError.
#pragma once

#include <string>
#include <string_view>

#include <weft/io/path.hpp>

namespace weft {

/// Writes a file that appears whole or not at all. A name that ends in ".gz" is compressed, and "-"
/// is the standard output.
void write_file(const detail::Path& path, std::string_view text);

/// Throws if `write_file` or `write_matrix_market` couldn't open `path`. It leaves no trace, so
/// call it before long work.
void check_writable(const detail::Path& path);

/// Where they would write: `path` with its links followed, even if nothing is there yet.
[[nodiscard]] std::string output_target(const detail::Path& path);

}  // namespace weft
