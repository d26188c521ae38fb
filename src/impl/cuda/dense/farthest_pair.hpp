#pragma once

#include <weft/dense/farthest_pair.hpp>
#include <weft/dense/vector.hpp>
#include <weft/space/cuda.hpp>

namespace weft::detail {

/// Queues the search, which leaves the farthest pair that each warp met.
template <class T>
Vector<FarthestPair<DistanceOf<T>>, Cuda> farthest_candidates(
    DenseMatrixView<const T, Cuda> points);

}  // namespace weft::detail
