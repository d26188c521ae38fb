// Algorithms on the undirected graph of a square matrix in any format. Its vertices are the rows,
// and i and j are neighbours if they differ and (i, j) or (j, i) is stored, even as a zero. In
// DIA, HDC and BSR a zero is fill, and no edge.
//
// Each runs on A's space, allocates, waits, and gives the same result on every space. Each throws
// DimensionError unless A is square, and LimitError if it has 2^31 rows or more.
#pragma once

#include <cstdint>

#include <weft/graph/detail/graph_ops.hpp>
#include <weft/graph/labels.hpp>

namespace weft {

/// The vertices, in rising order, of a set that has no two within `distance` edges of each other,
/// and to which none can be added. Throws ArgumentError unless the distance is 1 or 2.
template <MatrixLike Matrix, class Space = typename Matrix::space_type>
[[nodiscard]] Vector<std::int32_t, Space> maximal_independent_set(const Matrix& A,
                                                                  int distance = 1) {
  const char* op = "maximal_independent_set";
  if (distance != 1 && distance != 2)
    detail::fail<ArgumentError>(op, ": the distance is ", distance, ", but must be 1 or 2");
  return detail::on_graph(op, detail::GraphOps<Space>::independent_set, A, distance);
}

/// The greedy colouring: each vertex has the least colour that no earlier neighbour has.
template <MatrixLike Matrix, class Space = typename Matrix::space_type>
[[nodiscard]] Labels<Space> colouring(const Matrix& A) {
  return detail::on_graph("colouring", detail::GraphOps<Space>::colouring, A);
}

/// Each vertex's component. They are numbered in the order of their first vertices.
template <MatrixLike Matrix, class Space = typename Matrix::space_type>
[[nodiscard]] Labels<Space> connected_components(const Matrix& A) {
  return detail::on_graph("connected_components", detail::GraphOps<Space>::components, A);
}

/// The reverse Cuthill-McKee order, with which `permute(A, order)` has a narrow band: `order[i]` is
/// the row of A that becomes row i.
template <MatrixLike Matrix, class Space = typename Matrix::space_type>
[[nodiscard]] Vector<std::int32_t, Space> rcm(const Matrix& A) {
  return detail::on_graph("rcm", detail::GraphOps<Space>::rcm, A);
}

}  // namespace weft
