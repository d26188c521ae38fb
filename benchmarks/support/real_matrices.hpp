// Real matrices from the folder WEFT_MATRIX_DIR, as they are and repeated along the diagonal.
#pragma once

#include <cstdint>
#include <vector>

#include "support/families.hpp"

namespace bench {

/// One for each file in the folder's `real/`, with random values, repeated until it has `entries`.
std::vector<Family> real_matrices(std::int64_t entries);

}  // namespace bench
