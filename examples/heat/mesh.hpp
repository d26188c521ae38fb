// Linear triangles on the unit square. The boundary is held at zero, so its nodes are no unknowns.
#pragma once

#include <cstdint>

#include <weft/weft.hpp>

namespace heat {

struct Node {
  int x;
  int y;
};

struct Mesh {
  int cells;  // along a side, each cut in two

  [[nodiscard]] WEFT_HOST_DEVICE std::int64_t triangles() const {
    return std::int64_t{2} * cells * cells;
  }
  [[nodiscard]] WEFT_HOST_DEVICE int unknowns() const { return (cells - 1) * (cells - 1); }
  [[nodiscard]] WEFT_HOST_DEVICE double spacing() const { return 1.0 / cells; }

  /// Corners go anticlockwise.
  [[nodiscard]] WEFT_HOST_DEVICE Node corner(std::int64_t triangle, int k) const {
    const auto cell = static_cast<int>(triangle / 2);
    const bool upper = triangle % 2 == 1;
    const bool right = k == 1 || (k == 2 && !upper), top = k == 2 || (k == 1 && upper);
    return {cell % cells + (right ? 1 : 0), cell / cells + (top ? 1 : 0)};
  }

  /// On the boundary it is -1, which an `Assembler` skips.
  [[nodiscard]] WEFT_HOST_DEVICE int unknown_at(Node node) const {
    const bool inside = node.x > 0 && node.x < cells && node.y > 0 && node.y < cells;
    return inside ? (node.y - 1) * (cells - 1) + node.x - 1 : -1;
  }
  [[nodiscard]] WEFT_HOST_DEVICE Node node_of(int unknown) const {
    return {unknown % (cells - 1) + 1, unknown / (cells - 1) + 1};
  }

  /// The integrals over a triangle of two corners' hat functions, and of their gradients.
  [[nodiscard]] WEFT_HOST_DEVICE double mass(int i, int j) const {
    return spacing() * spacing() / (i == j ? 12 : 24);
  }
  [[nodiscard]] WEFT_HOST_DEVICE double stiffness(std::int64_t triangle, int i, int j) const {
    const Node a = edge_facing(triangle, i), b = edge_facing(triangle, j);
    return (a.x * b.x + a.y * b.y) / 2.0;
  }

 private:
  [[nodiscard]] WEFT_HOST_DEVICE Node edge_facing(std::int64_t triangle, int k) const {
    const Node from = corner(triangle, (k + 1) % 3), to = corner(triangle, (k + 2) % 3);
    return {to.x - from.x, to.y - from.y};
  }
};

}  // namespace heat
