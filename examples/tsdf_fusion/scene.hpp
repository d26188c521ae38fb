// A known shape in the cube from -1 to 1, cameras around it, and the depth maps that they take.
#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>

#include <weft/weft.hpp>

#include "camera.hpp"

namespace example {

/// The signed distance to a torus about the z axis, with a ball set in it off every axis.
WEFT_HOST_DEVICE inline float distance_to_shape(Vec3 p) {
  const float torus = length({length({p.x, p.y, 0}) - 0.55F, p.z, 0}) - 0.2F;
  const float ball = length(p - Vec3{0.48F, 0.27F, 0.1F}) - 0.33F;
  return std::fmin(torus, ball);
}

/// Cameras of `pixels` x `pixels` that face the origin, evenly spread along a golden spiral.
inline weft::Vector<Camera, weft::Serial> cameras_around(int count, int pixels) {
  constexpr float distance = 3;
  constexpr float golden_angle = 2 * std::numbers::pi_v<float> * (2 - std::numbers::phi_v<float>);
  const float focal = 1.2F * static_cast<float>(pixels);
  const float centre = static_cast<float>(pixels - 1) / 2;

  weft::Vector<Camera, weft::Serial> cameras(weft::Serial{}, count);
  for (int i = 0; i < count; ++i) {
    const float z = static_cast<float>(2 * i + 1) / static_cast<float>(count) - 1;
    const float angle = golden_angle * static_cast<float>(i);
    const float radius = std::sqrt(1 - z * z);
    const Vec3 ahead{radius * std::cos(angle), radius * std::sin(angle), z};
    const Vec3 right = unit(cross(ahead, {0, 0, 1}));
    cameras[i] = {.K = {{focal, 0, centre}, {0, focal, centre}, {0, 0, 1}},
                  .R = {right, cross(ahead, right), ahead},
                  .T = {0, 0, distance}};
  }
  return cameras;
}

/// The depth at which a ray meets the shape, or infinity. No step is longer than the distance to
/// the shape, so none passes through it.
WEFT_HOST_DEVICE inline float trace(Vec3 origin, Vec3 ray) {
  const float speed = length(ray);
  const float beyond = length(origin) + 2;
  for (float depth = 0; depth < beyond;) {
    const float gap = distance_to_shape(origin + depth * ray);
    if (gap < 1e-4F) return depth;
    depth += gap / speed;
  }
  return INFINITY;
}

/// Depth maps, as views x rows x columns.
template <class Space>
weft::Array<float, 3, Space> render(const weft::Vector<Camera, Space>& cameras, int pixels) {
  weft::Array<float, 3, Space> maps(cameras.space(), {cameras.size(), pixels, pixels});
  const auto camera = cameras.view();
  const auto depth = maps.view();
  weft::for_each(maps.space(), maps.shape(),
                 [=] WEFT_HOST_DEVICE(std::int64_t view, std::int64_t row, std::int64_t column) {
                   const Vec3 ray =
                       camera[view].ray(static_cast<float>(column), static_cast<float>(row));
                   depth(view, row, column) = trace(camera[view].position(), ray);
                 });
  return maps;
}

}  // namespace example
