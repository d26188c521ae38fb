#include "support/pdes.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <random>
#include <utility>

namespace bench {
namespace {

using Site = std::array<int, 3>;
using Point = std::array<double, 3>;

/// `draw(row, add)` calls `add(column, value)` for each term of a row, which has up to `width`
/// entries.
template <class Draw>
HostMatrix from_terms(int rows, int width, const Draw& draw) {
  const std::int64_t slots = std::int64_t{rows} * width;
  weft::Vector<int, Host> row_of(Host{}, slots), column_of(Host{}, slots);
  weft::Vector<double, Host> values(Host{}, slots);
  weft::fill(row_of, -1);
  weft::for_each(Host{}, rows, [&](std::int64_t row) {
    draw(static_cast<int>(row), [&](int column, double value) {
      std::int64_t k = row * width;
      while (row_of[k] >= 0 && column_of[k] != column) ++k;
      row_of[k] = static_cast<int>(row);
      column_of[k] = column;
      values[k] += value;
    });
  });
  return weft::csr_from_triplets(rows, rows, row_of, column_of, values);
}

struct Box {
  Site sides;

  [[nodiscard]] int size() const { return sides[0] * sides[1] * sides[2]; }
  [[nodiscard]] int number(Site at) const { return at[0] + sides[0] * (at[1] + sides[1] * at[2]); }
  [[nodiscard]] Site site(int number) const {
    return {number % sides[0], number / sides[0] % sides[1], number / sides[0] / sides[1]};
  }
  [[nodiscard]] bool has(Site at) const {
    return std::ranges::all_of(Site{0, 1, 2},
                               [&](int axis) { return at[axis] >= 0 && at[axis] < sides[axis]; });
  }
};

using Field = std::function<double(Site, int axis)>;

/// Finite volumes with zero on the boundary, harmonic means of the conductivity, and upwind flow.
System finite_volumes(Box box, const Field& conductivity, const Field& flow = {}) {
  const int axes = box.sides[2] > 1 ? 3 : 2;
  System system{from_terms(box.size(), 2 * axes + 1,
                           [&](int row, const auto& add) {
                             const Site here = box.site(row);
                             for (int face = 0; face < 2 * axes; ++face) {
                               const int axis = face / 2, step = face % 2 * 2 - 1;
                               Site there = here;
                               there[axis] += step;
                               const double resistance =
                                   1 / conductivity(here, axis) +
                                   1 / conductivity(box.has(there) ? there : here, axis);
                               const double link =
                                   2 / resistance +
                                   (flow ? std::max(0.0, -step * flow(here, axis)) : 0);
                               add(row, link);
                               if (box.has(there)) add(box.number(there), -link);
                             }
                           }),
                {Host{}, box.size()},
                !flow};
  weft::fill(system.b, 1.0);
  return system;
}

/// The gradients of a tetrahedron's hat functions, each times the root of its volume.
std::array<Point, 4> hat_gradients(const std::array<Point, 4>& corners) {
  const auto edge = [&](int k, int axis) {
    return corners[k % 3 + 1][axis % 3] - corners[0][axis % 3];
  };
  std::array<Point, 4> gradients{};
  double determinant = 0;
  for (int k = 0; k < 3; ++k) {
    for (int a = 0; a < 3; ++a) {
      gradients[k + 1][a] =
          edge(k + 1, a + 1) * edge(k + 2, a + 2) - edge(k + 1, a + 2) * edge(k + 2, a + 1);
      gradients[0][a] -= gradients[k + 1][a];
    }
    determinant += edge(k, 0) * gradients[k + 1][0];
  }
  for (Point& gradient : gradients) {
    for (double& part : gradient) part /= std::sqrt(6 * std::abs(determinant));
  }
  return gradients;
}

/// A jittered lattice whose cubes are each cut into six tetrahedra. Its nodes are shuffled within
/// runs of 4096.
struct TetrahedralMesh {
  explicit TetrahedralMesh(Box lattice) : box(lattice), site_of(box.size()), node_at(box.size()) {
    std::iota(site_of.begin(), site_of.end(), 0);
    std::mt19937 engine(1);
    for (int first = 0; first < box.size(); first += 4096)
      std::shuffle(site_of.begin() + first, site_of.begin() + std::min(first + 4096, box.size()),
                   engine);
    for (int node = 0; node < box.size(); ++node) node_at[site_of[node]] = node;
  }

  [[nodiscard]] Point position(Site at) const {
    const auto moved = [&](int axis) {
      return at[axis] + 0.4 * random_fraction(axis, box.number(at));
    };
    return {moved(0), moved(1), moved(2)};
  }

  /// Calls `visit(corners, own)` for each tetrahedron, of which `here` is corner number `own`. Its
  /// corners are a path that takes one step along each axis.
  template <class Visit>
  void around(Site here, const Visit& visit) const {
    Site order{0, 1, 2};
    do {
      for (int own = 0; own < 4; ++own) {
        std::array<Site, 4> corners{here, here, here, here};
        for (int k = 0; k < 12; ++k)
          corners[k / 3][order[k % 3]] += int{k % 3 < k / 3} - int{k % 3 < own};
        if (box.has(corners[0]) && box.has(corners[3])) visit(corners, own);
      }
    } while (std::ranges::next_permutation(order).found);
  }

  Box box;
  std::vector<int> site_of;
  std::vector<int> node_at;
};

/// Laplace's equation, or with three unknowns to a node elasticity at a Poisson's ratio of 0.3.
/// Identity rows fix the face x = 0.
System linear_elements(Box box, int unknowns) {
  const TetrahedralMesh mesh(box);
  const auto draw = [&](int row, const auto& add) {
    const Site here = box.site(mesh.site_of[row / unknowns]);
    if (here[0] == 0) return add(row, 1.0);
    mesh.around(here, [&](const std::array<Site, 4>& corners, int own) {
      std::array<Point, 4> points{};
      std::ranges::transform(corners, points.begin(), [&](Site at) { return mesh.position(at); });
      const auto gradients = hat_gradients(points);
      for (int k = 0; k < 4 * unknowns; ++k) {
        const int corner = k / unknowns, a = row % unknowns, b = k % unknowns;
        const Point &u = gradients[own], &v = gradients[corner];
        const double value = (a == b ? std::inner_product(u.begin(), u.end(), v.begin(), 0.0) : 0) +
                             (unknowns > 1 ? 1.5 * u[a] * v[b] + u[b] * v[a] : 0);
        if (corners[corner][0] > 0)
          add(mesh.node_at[box.number(corners[corner])] * unknowns + b, value);
      }
    });
  };
  const int rows = box.size() * unknowns;
  System system{from_terms(rows, 15 * unknowns, draw),
                {Host{}, rows},
                true,
                {Host{}, {unknowns > 1 ? box.size() : 0, 3}}};
  for (int node = 0; node < box.size(); ++node) {
    const Site at = box.site(mesh.site_of[node]);
    system.b[(node + 1) * unknowns - 1] = at[0] > 0 ? 1 : 0;
    for (int axis = 0; axis < 3 && unknowns > 1; ++axis)
      system.coordinates(node, axis) = mesh.position(at)[axis];
  }
  return system;
}

}  // namespace

std::vector<NamedSystem> systems(int shrink) {
  const auto box = [=](int x, int y, int z) {
    return Box{{x / shrink, y / shrink, std::max(z / shrink, 1)}};
  };
  const Box cube = box(160, 160, 160);
  const Field uniform = [](Site /*at*/, int /*axis*/) { return 1.0; };
  const Field blocks = [=](Site at, int /*axis*/) {
    return std::pow(1e6, random_fraction(3, cube.number({at[0] / 8, at[1] / 8, at[2] / 8})) - 0.5);
  };
  const Field layers = [=](Site at, int axis) {
    return (axis == 2 ? 1e3 : 1) * (0.5 + random_fraction(4, cube.number(at)));
  };
  const Field eddy = [=](Site at, int axis) {
    const double x = 2.0 * at[0] / cube.sides[0] - 1, y = 2.0 * at[1] / cube.sides[1] - 1;
    return Point{10 * y * (1 - x * x), -10 * x * (1 - y * y), 0}[axis];
  };
  return {{"poisson3d", [=] { return finite_volumes(box(200, 200, 200), uniform); }},
          {"poisson2d", [=] { return finite_volumes(box(2048, 2048, 1), uniform); }},
          {"jumps", [=] { return finite_volumes(cube, blocks); }},
          {"anisotropic", [=] { return finite_volumes(cube, layers); }},
          {"tet_laplace", [=] { return linear_elements(box(140, 140, 140), 1); }},
          {"tet_elasticity", [=] { return linear_elements(box(144, 48, 48), 3); }},
          {"convection", [=] { return finite_volumes(cube, uniform, eddy); }}};
}

}  // namespace bench
