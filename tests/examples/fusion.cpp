#include "tsdf_fusion/fusion.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "support/support.hpp"
#include "tsdf_fusion/scene.hpp"

namespace test {
namespace {

using example::Grid;
using example::Occupancy;
using example::TruncatedDistance;
using Volume = weft::Array<float, 4, weft::Serial>;

constexpr int side = 48;
const Grid cube = Grid::cube(side);

/// The shape's signed distance in voxels, at a place in voxels, written apart from the example's.
double true_distance(double d, double h, double w) {
  const auto coordinate = [](double index) { return (2 * index + 1) / side - 1; };
  const double x = coordinate(w);
  const double y = coordinate(h);
  const double z = coordinate(d);
  const double torus = std::hypot(std::hypot(x, y) - 0.55, z) - 0.2;
  const double ball = std::hypot(x - 0.48, y - 0.27, z - 0.1) - 0.33;
  return std::min(torus, ball) * side / 2;
}

template <class Functor>
Volume fuse_shape(Functor functor) {
  const auto cameras = weft::copy_to(space(), example::cameras_around(20, 96));
  return weft::copy_to(weft::Serial{},
                       example::fuse(cameras, example::render(cameras, 96), cube, functor));
}

/// A row of voxels at depths -0.5 to 5.5 before a camera, whose views each give one depth.
template <class Functor>
std::vector<float> fuse_ray(const std::vector<float>& depths, Functor functor, int channel) {
  // It stands at x = 1 and looks along x. Only the pixel in row 1, column 2 sees the voxels.
  const example::Camera camera{.K = {{9, 0, 2}, {0, 9, 1}, {0, 0, 1}},
                               .R = {{0, 1, 0}, {0, 0, 1}, {1, 0, 0}},
                               .T = {0, 0, -1}};
  weft::Array<float, 3, weft::Serial> maps(weft::Serial{}, {std::ssize(depths), 2, 4});
  for (std::size_t view = 0; view < depths.size(); ++view) maps(view, 1, 2) = depths[view];
  const auto volume =
      example::fuse(on_space(std::vector(depths.size(), camera)), weft::copy_to(space(), maps),
                    Grid{{0, -0.5F, -0.5F}, 1, 1, 1, 7}, functor);
  return to_host(volume.view().slice(channel, 0, 0, weft::all));
}

TEST(Fusion, DistancesAreTruncatedAndAveraged) {
  const std::vector<float> depths = {2, 0, 3, NAN};
  EXPECT_THAT(fuse_ray(depths, TruncatedDistance{2}, TruncatedDistance::distance),
              ElementsAre(0, 0.875, 0.5, 0, -0.5, -0.75, 0));
  EXPECT_THAT(fuse_ray(depths, TruncatedDistance{2}, TruncatedDistance::weight),
              ElementsAre(0, 2, 2, 2, 2, 1, 0));
}

TEST(Fusion, ARayThatMetNothingVotesForEmptySpace) {
  const std::vector<float> depths = {2, INFINITY};
  EXPECT_THAT(fuse_ray(depths, Occupancy{2}, Occupancy::occupancy),
              ElementsAre(0, 0, 0, 0.5, 0.5, 0, 0));
  EXPECT_THAT(fuse_ray(depths, Occupancy{2}, Occupancy::votes), ElementsAre(0, 2, 2, 2, 2, 1, 1));
}

TEST(Fusion, TheZeroCrossingsLieOnTheShapeAndCoverIt) {
  const Volume volume = fuse_shape(TruncatedDistance{3 * cube.voxel_size});
  int crossings = 0;
  int true_crossings = 0;
  double total = 0;
  double worst = 0;
  const weft::Indices<4> edges{side - 1, side - 1, side - 1, 3};
  weft::for_each(weft::Serial{}, edges, [&](int d, int h, int w, int axis) {
    const int dd = axis == 0;
    const int dh = axis == 1;
    const int dw = axis == 2;
    true_crossings += (true_distance(d, h, w) < 0) != (true_distance(d + dd, h + dh, w + dw) < 0);

    const auto ends = [&](int channel) {
      return std::pair(volume(channel, d, h, w), volume(channel, d + dd, h + dh, w + dw));
    };
    const auto [from, to] = ends(TruncatedDistance::distance);
    const auto [from_weight, to_weight] = ends(TruncatedDistance::weight);
    if (from_weight == 0 || to_weight == 0 || (from < 0) == (to < 0)) return;
    const double t = from / (from - to);
    const double error = std::abs(true_distance(d + t * dd, h + t * dh, w + t * dw));
    ++crossings;
    total += error;
    worst = std::max(worst, error);
  });
  EXPECT_GT(true_crossings, 3000);
  EXPECT_NEAR(crossings, true_crossings, 0.05 * true_crossings);
  EXPECT_LT(total / crossings, 0.2);
  EXPECT_LT(worst, 0.75);
}

TEST(Fusion, OccupancyTellsInsideFromOutside) {
  const Volume volume = fuse_shape(Occupancy{3 * cube.voxel_size});
  int skin = 0;
  int wrong = 0;
  weft::for_each(weft::Serial{}, {side, side, side}, [&](int d, int h, int w) {
    const double distance = true_distance(d, h, w);
    const bool seen = volume(Occupancy::votes, d, h, w) > 0;
    const bool occupied = volume(Occupancy::occupancy, d, h, w) > 0.5F;
    if (distance > 1) wrong += occupied || !seen;
    if (distance < -0.5 && distance > -1.5) {
      ++skin;
      wrong += !occupied;
    }
    if (distance < -3.5) wrong += seen;
  });
  EXPECT_GT(skin, 2000);
  EXPECT_EQ(wrong, 0);
}

}  // namespace
}  // namespace test
