// Positive definite systems for the solvers.
#pragma once

#include <string>
#include <vector>

#include "support/families.hpp"

namespace bench {

/// The square families on the pattern of A + A', each a Laplacian with random weights and 1% more
/// on its diagonal.
std::vector<Family> definite_families(double share = 1);

/// The files under WEFT_MATRIX_DIR for which its index gives a count of CG iterations.
struct DefiniteFile {
  std::string name;
  std::string path;
  bool is_complex;
};
std::vector<DefiniteFile> definite_files();

/// A problem of the command, such as "poisson3d:100".
Family generated(const char* name);

}  // namespace bench
