// The trilinear element of linear elasticity on a cube.
#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <numbers>

#include <weft/weft.hpp>

namespace elasticity {

inline constexpr int corners = 8;  // bit `axis` of a corner's number is its offset along that axis
inline constexpr int element_unknowns = 3 * corners;

struct Material {
  double young;
  double poisson;
  double density;

  [[nodiscard]] double mu() const { return young / (2 * (1 + poisson)); }
  [[nodiscard]] double lambda() const { return 2 * mu() * poisson / (1 - 2 * poisson); }
};

/// The gradient of a corner's shape function on the unit cube, at the Gauss point near corner
/// `point`.
inline std::array<double, 3> gradient(int corner, int point) {
  const double offset = 0.5 * std::numbers::inv_sqrt3;
  std::array<double, 3> slopes{1, 1, 1};
  for (int axis = 0; axis < 3; ++axis) {
    const double value = ((corner ^ point) >> axis & 1) == 0 ? 0.5 + offset : 0.5 - offset;
    const double slope = (corner >> axis & 1) != 0 ? 1 : -1;
    for (int along = 0; along < 3; ++along) slopes[along] *= along == axis ? slope : value;
  }
  return slopes;
}

inline weft::DenseMatrix<double, weft::Serial> stiffness(Material material, double edge) {
  weft::DenseMatrix<double, weft::Serial> K(weft::Serial{}, {element_unknowns, element_unknowns});
  for (int point = 0; point < corners; ++point) {
    for (int i = 0; i < element_unknowns; ++i) {
      for (int j = 0; j < element_unknowns; ++j) {
        const auto u = gradient(i / 3, point), v = gradient(j / 3, point);
        const int a = i % 3, b = j % 3;
        const double stretch = a == b ? u[0] * v[0] + u[1] * v[1] + u[2] * v[2] : 0;
        K(i, j) += edge / corners *
                   (material.lambda() * u[a] * v[b] + material.mu() * (u[b] * v[a] + stretch));
      }
    }
  }
  return K;
}

/// The consistent mass matrix.
inline weft::DenseMatrix<double, weft::Serial> mass(Material material, double edge) {
  weft::DenseMatrix<double, weft::Serial> M(weft::Serial{}, {element_unknowns, element_unknowns});
  for (int i = 0; i < element_unknowns; ++i) {
    for (int j = i % 3; j < element_unknowns; j += 3) {
      const int axes_apart = std::popcount(static_cast<unsigned>(i / 3 ^ j / 3));
      M(i, j) = material.density * edge * edge * edge / 27 / (1 << axes_apart);
    }
  }
  return M;
}

}  // namespace elasticity
