#include "outputs.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <system_error>

namespace command {

void save_text(const std::string& path, const std::string& text) {
  namespace fs = std::filesystem;
  std::error_code unknown;
  const bool is_stream = path == "-" || fs::is_other(path, unknown);
  const std::string target =
      fs::is_regular_file(path, unknown) ? fs::canonical(path).string() : path;
  const std::string written = is_stream ? path : target + "." + std::to_string(getpid()) + ".tmp";

  std::FILE* const file =
      path == "-" ? stdout : std::fopen(written.c_str(), is_stream ? "w" : "wx");
  if (file == nullptr) throw weft::FileError(path, 0, std::generic_category().message(errno));
  const bool whole = std::fputs(text.c_str(), file) != EOF;
  const bool closed = (path == "-" ? std::fflush(file) : std::fclose(file)) == 0;
  if (whole && closed && (is_stream || std::rename(written.c_str(), target.c_str()) == 0)) return;
  const int cause = errno;
  if (!is_stream) std::remove(written.c_str());
  throw weft::FileError(path, 0, std::generic_category().message(cause));
}

}  // namespace command
