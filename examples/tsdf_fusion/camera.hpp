// Points, 3 x 3 matrices and pinhole cameras, for any space.
#pragma once

#include <cmath>

#include <weft/macros.hpp>

namespace example {

struct Vec3 {
  float x, y, z;
};

WEFT_HOST_DEVICE inline Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
WEFT_HOST_DEVICE inline Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
WEFT_HOST_DEVICE inline Vec3 operator*(float s, Vec3 a) { return {s * a.x, s * a.y, s * a.z}; }
WEFT_HOST_DEVICE inline float dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
WEFT_HOST_DEVICE inline float length(Vec3 a) { return std::sqrt(dot(a, a)); }

inline Vec3 unit(Vec3 a) { return 1 / length(a) * a; }
inline Vec3 cross(Vec3 a, Vec3 b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/// By rows.
struct Mat3 {
  Vec3 x, y, z;
};

WEFT_HOST_DEVICE inline Vec3 operator*(const Mat3& m, Vec3 a) {
  return {dot(m.x, a), dot(m.y, a), dot(m.z, a)};
}
/// The transpose of `m` times `a`.
WEFT_HOST_DEVICE inline Vec3 operator*(Vec3 a, const Mat3& m) {
  return a.x * m.x + a.y * m.y + a.z * m.z;
}

/// Sees a point p at K (R p + T), as OpenCV does: x runs right, y down and z ahead, and pixels'
/// centres lie at whole numbers. K is upper triangular, and its last entry is 1.
struct Camera {
  Mat3 K;
  Mat3 R;
  Vec3 T;

  /// The column, the row and the depth at which `point` appears.
  [[nodiscard]] WEFT_HOST_DEVICE Vec3 project(Vec3 point) const {
    const Vec3 seen = K * (R * point + T);
    return {seen.x / seen.z, seen.y / seen.z, seen.z};
  }

  [[nodiscard]] WEFT_HOST_DEVICE Vec3 position() const { return -1 * (T * R); }

  /// How far the ray through a pixel moves for each unit of depth.
  [[nodiscard]] WEFT_HOST_DEVICE Vec3 ray(float column, float row) const {
    const float y = (row - K.y.z) / K.y.y;
    const float x = (column - K.x.z - K.x.y * y) / K.x.x;
    return Vec3{x, y, 1} * R;
  }
};

}  // namespace example
