// Writes files of your own as safely as `write_matrix_market` writes a matrix.
#pragma once

#include <string>
#include <string_view>

#include <weft/io/path.hpp>

namespace weft {

/// Writes a file that appears whole or not at all. A name that ends in ".gz" is compressed, and "-"
/// is the standard output. Throws FileError.
void write_file(const detail::Path& path, std::string_view text);

/// Throws FileError if `write_file` or `write_matrix_market` couldn't open `path`. It changes no
/// file, so it can be called before long work.
void check_writable(const detail::Path& path);

/// The file that those two would write: `path` with its links followed, even if it doesn't exist.
[[nodiscard]] std::string output_target(const detail::Path& path);

}  // namespace weft
