// Renders depth maps of a known shape, fuses them in two ways, and saves the middle slice of each.
//
//   tsdf_fusion [--voxels N] [--views N] [--pixels N] [--space serial|openmp|cuda] [--out FILE.png]
//
// On the left is the truncated signed distance: blue outside, red inside and white at the surface.
// On the right is the occupancy, from black to white. Voxels that no view reached are dark green.
#include <array>
#include <cmath>
#include <cstdint>
#include <iostream>

#include <weft/weft.hpp>

#include "../common/options.hpp"
#include "../common/png.hpp"
#include "fusion.hpp"
#include "scene.hpp"

namespace example {
namespace {

/// Channels x height x width.
using Plane = weft::Array<float, 3, weft::Serial>;
using Colour = std::array<float, 3>;

constexpr Colour unseen{0.1F, 0.3F, 0.2F};

Colour distance_colour(const Plane& plane, std::int64_t h, std::int64_t w) {
  if (plane(TruncatedDistance::weight, h, w) == 0) return unseen;
  const float distance = plane(TruncatedDistance::distance, h, w);
  const float fade = 1 - 0.8F * std::abs(distance);
  return distance < 0 ? Colour{1, fade, fade} : Colour{fade, (1 + 2 * fade) / 3, 1};
}

Colour occupancy_colour(const Plane& plane, std::int64_t h, std::int64_t w) {
  if (plane(Occupancy::votes, h, w) == 0) return unseen;
  const float occupancy = plane(Occupancy::occupancy, h, w);
  return {occupancy, occupancy, occupancy};
}

/// Seen from above, with x to the right and y up.
Picture side_by_side(const Plane& distance, const Plane& occupancy) {
  const std::int64_t zoom = weft::div_up(384, distance.extent(1));
  const std::int64_t side = zoom * distance.extent(1);
  Picture picture(weft::Serial{}, {side, 2 * side, 3});
  weft::for_each(
      weft::Serial{}, picture.shape(), [&](std::int64_t y, std::int64_t x, std::int64_t c) {
        const std::int64_t h = (side - 1 - y) / zoom;
        const std::int64_t w = x % side / zoom;
        const Colour colour =
            x < side ? distance_colour(distance, h, w) : occupancy_colour(occupancy, h, w);
        picture(y, x, c) = static_cast<std::uint8_t>(std::lround(255 * colour[c]));
      });
  return picture;
}

/// Only this slice comes to the host.
template <class Space>
Plane middle_slice(const weft::Array<float, 4, Space>& volume) {
  const std::int64_t middle = volume.extent(1) / 2;
  return weft::copy_to(weft::Serial{},
                       volume.view().slice(weft::all, middle, weft::all, weft::all));
}

template <class Space>
void run(Space space, const Options& options) {
  const int voxels = options.integer("--voxels", 1, 2048);
  const int views = options.integer("--views", 1, 10'000);
  const int pixels = options.integer("--pixels", 1, 8192);
  check_output(options.text("--out"));

  const auto cameras = weft::copy_to(space, cameras_around(views, pixels));
  const auto depth_maps = render(cameras, pixels);

  const Grid grid = Grid::cube(voxels);
  const float band = 4 * grid.voxel_size;
  const auto distance = fuse(cameras, depth_maps, grid, TruncatedDistance{band});
  const auto occupancy = fuse(cameras, depth_maps, grid, Occupancy{band});

  write_png(options.text("--out"), side_by_side(middle_slice(distance), middle_slice(occupancy)));
  std::cout << "fused " << views << " views of " << pixels << " x " << pixels << " into " << voxels
            << "^3 voxels on " << Space::name << "\n";
}

}  // namespace
}  // namespace example

int main(int argc, char** argv) {
  return example::guarded("tsdf_fusion", [&] {
    const example::Options options(argc, argv,
                                   {{"--voxels", "128"},
                                    {"--views", "32"},
                                    {"--pixels", "256"},
                                    {"--space", ""},
                                    {"--out", "slice.png"}});
    example::on_space(options.text("--space"), [&](auto space) { example::run(space, options); });
  });
}
