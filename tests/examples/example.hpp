// Runs an example through the shell in the test's own folder, and reads its picture.
#pragma once

#include <sys/wait.h>

#include <cstdint>
#include <cstdlib>
#include <initializer_list>
#include <string>

#include "support/files.hpp"

namespace test {

inline constexpr const char* elasticity = WEFT_ELASTICITY;
inline constexpr const char* farthest_images = WEFT_FARTHEST_IMAGES;
inline constexpr const char* heat = WEFT_HEAT;
inline constexpr const char* tsdf_fusion = WEFT_TSDF_FUSION;
inline constexpr const char* vibration = WEFT_VIBRATION;

/// An IDX file of bytes.
inline std::string idx(std::initializer_list<std::uint32_t> extents, const std::string& elements) {
  std::string bytes{0, 0, 8, static_cast<char>(extents.size())};
  for (const std::uint32_t extent : extents) {
    for (const int shift : {24, 16, 8, 0}) bytes += static_cast<char>(extent >> shift);
  }
  return bytes + elements;
}

class Example : public InFolder {
 protected:
  /// Returns the exit status, and leaves the output in `out` and `err`.
  int run(const std::string& program, const std::string& arguments) {
    const std::string script = "cd '" + folder.string() + "' && '" + program + "' --space " +
                               Space::name + " " + arguments + " >.out 2>.err";
    const int status = std::system(script.c_str());
    out = contents(folder / ".out");
    err = contents(folder / ".err");
    return WEXITSTATUS(status);
  }

  void save(const std::string& name, const std::string& bytes) const {
    std::ofstream(folder / name, std::ios::binary) << bytes;
  }

  std::string out;
  std::string err;
};

}  // namespace test
