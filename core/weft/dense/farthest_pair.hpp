#pragma once

#include <concepts>
#include <cstdint>
#include <type_traits>

#include <weft/dense/array_view.hpp>
#include <weft/dense/detail/operands.hpp>
#include <weft/detail/rounded.hpp>

namespace weft {

/// Two rows of a matrix, `first < second`, and the squared Euclidean distance between them.
template <class Distance>
struct FarthestPair {
  Distance squared_distance;
  std::int64_t first;
  std::int64_t second;

  friend bool operator==(const FarthestPair&, const FarthestPair&) = default;
};

namespace detail {

template <class T>
using DistanceOf = std::conditional_t<Real<T>, T, std::int64_t>;

template <class T, class Space>
struct FarthestPairOps {
  static FarthestPair<DistanceOf<T>> find(DenseMatrixView<const T, Space> points);
};

}  // namespace detail

/// The two rows of `points` that are farthest apart. The lowest `first` wins a tie, and then the
/// lowest `second`. Waits, and allocates O(rows). Throws DimensionError for fewer than two rows.
///
/// For `std::uint8_t` the distance is an exact `std::int64_t`. For `float` and `double` it is the
/// sum of the squared differences, left to right and unfused, with the same bits on every space.
/// A distance that is NaN counts as the greatest.
template <DenseMatrixLike Points>
[[nodiscard]] auto farthest_pair(const Points& points) {
  using T = detail::ValueOf<Points>;
  static_assert(std::same_as<T, std::uint8_t> || detail::Real<T>,
                "weft: farthest_pair takes a matrix of std::uint8_t, float or double");
  return detail::FarthestPairOps<T, detail::SpaceOf<Points>>::find(points.view());
}

}  // namespace weft
