#include "support/real_matrices.hpp"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <utility>

namespace bench {
namespace {

HostMatrix tiled(const std::filesystem::path& path, std::int64_t entries) {
  const auto tile = weft::read_matrix_market<weft::Complex<double>>(path);
  const std::int64_t copies = weft::div_up(entries, tile.entries());
  weft::Vector<int, Host> offsets(Host{}, copies * tile.rows() + 1);
  weft::Vector<int, Host> columns(Host{}, copies * tile.entries(), weft::uninitialized);
  weft::for_each(Host{}, copies, [&](std::int64_t copy) {
    for (std::int64_t row = 1; row <= tile.rows(); ++row) {
      offsets[copy * tile.rows() + row] =
          static_cast<int>(copy * tile.entries() + tile.offsets()[row]);
    }
    for (std::int64_t k = 0; k < tile.entries(); ++k) {
      columns[copy * tile.entries() + k] = static_cast<int>(copy * tile.cols() + tile.columns()[k]);
    }
  });
  auto values = random_vector<double>(columns.size(), 0);
  return {copies * tile.rows(), copies * tile.cols(), std::move(offsets), std::move(columns),
          std::move(values)};
}

}  // namespace

std::vector<Family> real_matrices(std::int64_t entries) {
  std::vector<Family> found;
  const char* folder = std::getenv("WEFT_MATRIX_DIR");
  if (folder == nullptr) return found;
  for (const auto& file :
       std::filesystem::directory_iterator(std::filesystem::path(folder) / "real")) {
    found.push_back({file.path().stem().stem(),
                     [path = file.path(), entries] { return tiled(path, entries); }});
  }
  std::ranges::sort(found, {}, &Family::name);
  return found;
}

}  // namespace bench
