#include "outputs.hpp"

// The one header that the command takes from inside the library, so that no file of its own is less
// safe than a matrix.
#include <weft/io/detail/output_file.hpp>

namespace command {

void save_text(const std::string& path, const std::string& text) {
  weft::detail::io::OutputFile file(path);
  file.write(text);
  file.commit();
}

}  // namespace command
