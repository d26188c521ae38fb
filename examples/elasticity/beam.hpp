// A steel cantilever of 10 x 1 x 1 m, in hexahedra.
#pragma once

#include <cstdint>

#include <weft/weft.hpp>

#include "hexahedron.hpp"

namespace elasticity {

inline constexpr Material steel{.young = 210e9, .poisson = 0.3, .density = 7850};
inline constexpr int length = 10;

struct Mesh {
  weft::DenseMatrix<int, weft::Serial> unknowns;  // of each element
  weft::DenseMatrix<double, weft::Serial> coordinates;
};

/// The nodes at x = 0 are clamped. They get negative numbers, which an `Assembler` skips.
inline Mesh beam(int cells) {
  const int side = cells + 1, elements = length * cells * cells * cells;
  Mesh mesh{{weft::Serial{}, {elements, element_unknowns}},
            {weft::Serial{}, {std::int64_t{length} * cells * side * side, 3}}};
  for (int e = 0; e < elements; ++e) {
    for (int corner = 0; corner < corners; ++corner) {
      const int at[] = {e / cells / cells + (corner & 1), e / cells % cells + (corner >> 1 & 1),
                        e % cells + (corner >> 2)};
      const int node = ((at[0] - 1) * side + at[1]) * side + at[2];
      for (int axis = 0; axis < 3; ++axis) {
        mesh.unknowns(e, 3 * corner + axis) = 3 * node + axis;
        if (node >= 0) mesh.coordinates(node, axis) = static_cast<double>(at[axis]) / cells;
      }
    }
  }
  return mesh;
}

/// The same matrix for each element of the mesh.
inline weft::Array<double, 3, weft::Serial> for_each_element(
    const Mesh& mesh, const weft::DenseMatrix<double, weft::Serial>& K) {
  weft::Array<double, 3, weft::Serial> matrices(
      weft::Serial{}, {mesh.unknowns.rows(), element_unknowns, element_unknowns});
  for (int e = 0; e < mesh.unknowns.rows(); ++e)
    weft::copy(K, matrices.view().slice(e, weft::all, weft::all));
  return matrices;
}

}  // namespace elasticity
