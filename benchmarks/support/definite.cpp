#include "support/definite.hpp"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <sstream>

#include "problems.hpp"

namespace bench {
namespace {

HostMatrix laplacian(const HostMatrix& A) {
  const auto identity = weft::identity_matrix<double>(Host{}, A.rows());
  auto B = weft::add(1, weft::add(1, A, 1, weft::transpose(A)), 1, identity);
  weft::for_each(Host{}, B.rows(), [&](std::int64_t row) {
    double sum = 0.1;
    int diagonal = 0;
    for (int k = B.offsets()[row]; k < B.offsets()[row + 1]; ++k) {
      const std::int64_t column = B.columns()[k];
      const double weight = 0.1 + random_fraction(std::min(row, column), std::max(row, column));
      B.values()[k] = -weight;
      if (column == row) diagonal = k;
      if (column != row) sum += 1.01 * weight;
    }
    B.values()[diagonal] = sum - 0.099;
  });
  return B;
}

}  // namespace

std::vector<Family> definite_families(double share) {
  std::vector<Family> found;
  for (const Family& family : families(share)) {
    if (family.name != "wide_lp")
      found.push_back({family.name, [make = family.make] { return laplacian(make()); }});
  }
  return found;
}

std::vector<DefiniteFile> definite_files() {
  std::vector<DefiniteFile> found;
  const char* folder = std::getenv("WEFT_MATRIX_DIR");
  if (folder == nullptr) return found;
  std::ifstream index(std::filesystem::path(folder) / "INDEX.tsv");
  std::string names;
  std::getline(index, names);
  for (std::string line; std::getline(index, line);) {
    std::istringstream keys(names), fields(line);
    std::map<std::string, std::string> record;
    for (std::string key; std::getline(keys, key, '\t');) std::getline(fields, record[key], '\t');
    const auto path = std::filesystem::path(folder) / record["file"];
    if (record["file"].starts_with("real/") && !record["cg_iterations"].empty())
      found.push_back({path.stem().stem(), path, record["field"] == "complex"});
  }
  return found;
}

Family generated(const char* name) {
  return {name, [name] {
            return weft::copy_to(Host{}, problems::Problem::parse(name).value().generate());
          }};
}

}  // namespace bench
