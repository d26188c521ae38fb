#include <weft/io/output.hpp>

#include <string>
#include <string_view>

#include "output_file.hpp"

namespace weft {

void write_file(const detail::Path& path, std::string_view text) {
  detail::io::OutputFile file(path.name());
  file.write(text);
  file.commit();
}

void check_writable(const detail::Path& path) { detail::io::OutputFile::check(path.name()); }

std::string output_target(const detail::Path& path) {
  return detail::io::follow_links(path.name());
}

}  // namespace weft
