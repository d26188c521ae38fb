// A back end shares the pairs among its workers, and each keeps the farthest that it meets.
#pragma once

#include <cstdint>

#include <weft/dense/farthest_pair.hpp>
#include <weft/dense/vector.hpp>
#include <weft/detail/message.hpp>
#include <weft/error.hpp>
#include <weft/impl/generic/dense/farther.hpp>
#include <weft/impl/generic/dense/kernels.hpp>
#include <weft/primitives/backend.hpp>
#include <weft/space/detail/await.hpp>

namespace weft::detail {

template <class T, class Space>
FarthestPair<DistanceOf<T>> FarthestPairOps<T, Space>::find(
    DenseMatrixView<const T, Space> points) {
  using Pair = FarthestPair<DistanceOf<T>>;
  constexpr Farther<DistanceOf<T>> farther;
  if (points.rows() < 2) {
    fail<DimensionError>("farthest_pair: the matrix is ", points.rows(), " x ", points.cols(),
                         ", but a pair takes 2 rows");
  }
  if (points.cols() == 0) return farther.identity();

  const auto candidates = DenseKernels<Space>::farthest_candidates(points);
  return await<Pair>(points.space(), [&](Pair* result) {
    Backend<Space>::reduce("farthest_pair", points.space(), candidates.size(), farther,
                           ReadFrom{candidates.data()}, StoreTo<Pair>{result});
  });
}

}  // namespace weft::detail
