// Matrices with the shapes of a multigrid hierarchy's, and random values.
#pragma once

#include <vector>

#include "support/families.hpp"

namespace bench {

/// The pattern of smoothed aggregation's prolongator, with `width` columns for each aggregate. An
/// aggregate has the rows nearest to a member of a distance-2 independent set.
HostMatrix prolongator(const HostMatrix& A, int width);

/// The first prolongator, restriction and coarse matrix of three of the `product_families`.
std::vector<Family> level_families();

}  // namespace bench
