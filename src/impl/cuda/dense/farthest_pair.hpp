#pragma once

#include <weft/dense/farthest_pair.hpp>
#include <weft/dense/vector.hpp>
#include <weft/space/cuda.hpp>

namespace weft::detail {

/// Queues the search. The result has one candidate for each warp: the farthest pair that it saw.
template <class T>
Vector<FarthestPair<DistanceOf<T>>, Cuda> farthest_candidates(
    DenseMatrixView<const T, Cuda> points);

}  // namespace weft::detail
