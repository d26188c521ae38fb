// Fuses depth maps into a volume. One kernel visits the voxels, and a functor says what a voxel
// makes of each view of it.
#pragma once

#include <cmath>
#include <cstdint>
#include <stdexcept>

#include <weft/weft.hpp>

#include "camera.hpp"

namespace example {

/// Cubic voxels. A volume's depth, height and width run along z, y and x.
struct Grid {
  Vec3 corner;
  float voxel_size;
  std::int64_t depth, height, width;

  /// The cube from -1 to 1.
  static Grid cube(int side) {
    return {{-1, -1, -1}, 2 / static_cast<float>(side), side, side, side};
  }

  [[nodiscard]] WEFT_HOST_DEVICE Vec3 centre(std::int64_t d, std::int64_t h, std::int64_t w) const {
    const Vec3 index{static_cast<float>(w), static_cast<float>(h), static_cast<float>(d)};
    return corner + voxel_size * (index + Vec3{0.5F, 0.5F, 0.5F});
  }
};

// A functor updates a voxel's channels, which start at zero, from its `lead` in one view: how far
// it lies in front of the surface that the view saw.

/// The mean signed distance, in units of `truncation` and at most 1, after Curless and Levoy.
struct TruncatedDistance {
  static constexpr int distance = 0;
  static constexpr int weight = 1;
  static constexpr int channels = 2;

  float truncation;

  WEFT_HOST_DEVICE void operator()(float (&voxel)[channels], float lead) const {
    if (lead < -truncation) return;  // hidden
    voxel[weight] += 1;
    voxel[distance] += (std::fmin(lead / truncation, 1.0F) - voxel[distance]) / voxel[weight];
  }
};

/// The share of views that put the voxel within `thickness` behind a surface, of those that put it
/// there or in front.
struct Occupancy {
  static constexpr int occupancy = 0;
  static constexpr int votes = 1;
  static constexpr int channels = 2;

  float thickness;

  WEFT_HOST_DEVICE void operator()(float (&voxel)[channels], float lead) const {
    if (lead < -thickness) return;  // hidden
    voxel[votes] += 1;
    voxel[occupancy] += ((lead <= 0 ? 1.0F : 0.0F) - voxel[occupancy]) / voxel[votes];
  }
};

/// A volume of channels x depth x height x width, from a depth map for each camera. A depth of
/// infinity says that a ray met nothing, and 0 or NaN that it wasn't measured. Doesn't wait.
template <class Functor, class Space>
weft::Array<float, 4, Space> fuse(const weft::Vector<Camera, Space>& cameras,
                                  const weft::Array<float, 3, Space>& depth_maps, Grid grid,
                                  Functor update) {
  if (cameras.size() != depth_maps.extent(0)) {
    throw std::invalid_argument("fuse: each depth map needs one camera");
  }
  const Space space = depth_maps.space();
  weft::Array<float, 4, Space> result(space,
                                      {Functor::channels, grid.depth, grid.height, grid.width});
  const auto volume = result.view();
  const auto camera = cameras.view();
  const auto maps = depth_maps.view();
  const auto rows = static_cast<float>(maps.extent(1));
  const auto columns = static_cast<float>(maps.extent(2));

  const auto fuse_voxel = [=] WEFT_HOST_DEVICE(std::int64_t d, std::int64_t h, std::int64_t w) {
    float voxel[Functor::channels] = {};
    for (std::int64_t view = 0; view < camera.size(); ++view) {
      const Vec3 seen = camera[view].project(grid.centre(d, h, w));
      const float column = seen.x + 0.5F;
      const float row = seen.y + 0.5F;
      const bool in_view = seen.z > 0 && column >= 0 && column < columns && row >= 0 && row < rows;
      if (!in_view) continue;
      const float surface = maps(view, static_cast<int>(row), static_cast<int>(column));
      if (surface > 0) update(voxel, surface - seen.z);
    }
    for (int c = 0; c < Functor::channels; ++c) volume(c, d, h, w) = voxel[c];
  };
  weft::for_each(space, {grid.depth, grid.height, grid.width}, fuse_voxel);
  return result;
}

}  // namespace example
