#pragma once

#include <weft/dense/array.hpp>
#include <weft/dense/array_view.hpp>
#include <weft/dense/detail/operands.hpp>

namespace weft {

namespace detail {

template <class T, class Space>
struct RigidBodyOps {
  static DenseMatrix<T, Space> modes(DenseMatrixView<const T, Space> coordinates);
};

}  // namespace detail

/// The near null space of elasticity, for `Multigrid`. `coordinates` has a row for each node, and 2
/// or 3 columns. The result has a row for each unknown, which go node by node. Its 3 or 6 columns
/// are the translations, and then the rotations about the origin, so each rank can make its own
/// rows. It is made on the coordinates' space, and waits. Throws DimensionError for another number
/// of columns, and ArgumentError for an Inf or NaN.
template <DenseMatrixLike Coordinates>
[[nodiscard]] auto rigid_body_modes(const Coordinates& coordinates) {
  using T = detail::ValueOf<Coordinates>;
  static_assert(detail::Real<T>, "weft: coordinates are float or double");
  return detail::RigidBodyOps<T, detail::SpaceOf<Coordinates>>::modes(coordinates.view());
}

}  // namespace weft
