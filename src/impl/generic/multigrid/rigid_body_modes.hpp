#pragma once

#include <cstdint>

#include <weft/detail/arithmetic.hpp>
#include <weft/impl/generic/dense/find.hpp>
#include <weft/impl/generic/lambda.hpp>
#include <weft/multigrid/rigid_body_modes.hpp>
#include <weft/primitives/backend.hpp>

namespace weft::detail {

template <class T, class Space>
DenseMatrix<T, Space> RigidBodyOps<T, Space>::modes(DenseMatrixView<const T, Space> coordinates) {
  const char* op = "rigid_body_modes";
  const std::int64_t nodes = coordinates.rows(), axes = coordinates.cols();
  if (axes != 2 && axes != 3) {
    fail<DimensionError>(op, ": the coordinates are ", nodes, " x ", axes,
                         ", but must have a row for each node, and 2 or 3 columns");
  }
  const std::int64_t bad = find_first(
      op, coordinates.space(), nodes * axes,
      WEFT_LAMBDA(std::int64_t k) { return !is_finite(coordinates(k / axes, k % axes)); });
  if (bad < nodes * axes)
    fail<ArgumentError>(op, ": node ", bad / axes, " (counted from 0) has an Inf or NaN");

  const std::int64_t rotations = axes == 2 ? 1 : 3;
  DenseMatrix<T, Space> result(coordinates.space(), {nodes * axes, axes + rotations});
  const DenseMatrixView<T, Space> out = result.view();
  Backend<Space>::for_each(
      op, coordinates.space(), nodes, WEFT_LAMBDA(std::int64_t node) {
        for (std::int64_t u = 0; u < axes; ++u) {
          out(node * axes + u, u) = 1;
          if (u >= rotations) continue;
          // The rotation that turns axis u toward axis v.
          const std::int64_t v = (u + 1) % axes;
          out(node * axes + u, axes + u) = -coordinates(node, v);
          out(node * axes + v, axes + u) = coordinates(node, u);
        }
      });
  result.space().fence();
  return result;
}

}  // namespace weft::detail
