// Finds the two images of a set that differ most, and saves them side by side.
//
//   farthest_images [--idx FILE | --count N] [--space serial|openmp|cuda] [--out FILE.png]
//
// Without a file it draws N rings of its own.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <iostream>
#include <random>

#include <weft/weft.hpp>

#include "../common/options.hpp"
#include "../common/png.hpp"
#include "idx.hpp"

namespace example {
namespace {

using Pair = weft::FarthestPair<std::int64_t>;

Images draw_rings(std::int64_t count) {
  constexpr int side = 28;
  Images images{count, side, side, {}};
  images.pixels.reserve(count * side * side);
  std::mt19937 engine;
  const auto between = [&](double low, double high) {
    return low + (high - low) * static_cast<double>(engine()) / 0x1p32;
  };
  for (std::int64_t i = 0; i < count; ++i) {
    const double centre_x = between(10, 17);
    const double centre_y = between(10, 17);
    const double radius = between(2, 10);
    const double stroke = between(1, 3.5);
    for (int y = 0; y < side; ++y) {
      for (int x = 0; x < side; ++x) {
        const double ink = stroke - std::abs(std::hypot(x - centre_x, y - centre_y) - radius);
        images.pixels.push_back(static_cast<std::uint8_t>(255 * std::clamp(ink, 0.0, 1.0)));
      }
    }
  }
  return images;
}

/// Each image is a row of the matrix.
template <class Space>
Pair farthest_images(Space space, const Images& images) {
  const weft::DenseMatrixView<const std::uint8_t, weft::Serial> rows(
      weft::Serial{}, images.pixels.data(), {images.count, images.height * images.width});
  return weft::farthest_pair(weft::copy_to(space, rows));
}

/// Small images are enlarged, and a grey bar parts the two.
Picture side_by_side(const Images& images, const Pair& pair) {
  constexpr std::int64_t bar = 8;
  const std::int64_t zoom = weft::div_up(224, std::max(images.height, images.width));
  const std::int64_t height = zoom * images.height;
  const std::int64_t width = zoom * images.width;
  const weft::ArrayView<const std::uint8_t, 3, weft::Serial> pixels(
      weft::Serial{}, images.pixels.data(), {images.count, images.height, images.width});

  Picture picture(weft::Serial{}, {height, 2 * width + bar, 1});
  weft::fill(picture, 128);
  weft::for_each(weft::Serial{}, {height, width}, [&](std::int64_t y, std::int64_t x) {
    picture(y, x, 0) = pixels(pair.first, y / zoom, x / zoom);
    picture(y, width + bar + x, 0) = pixels(pair.second, y / zoom, x / zoom);
  });
  return picture;
}

void run(const Options& options) {
  const int count = options.integer("--count", 2, 10'000'000);
  const std::string& file = options.text("--idx");
  check_output(options.text("--out"), file);
  on_space(options.text("--space"), [&](auto space) {
    const Images images = file.empty() ? draw_rings(count) : read_idx(file);
    const Pair pair = farthest_images(space, images);
    write_png(options.text("--out"), side_by_side(images, pair));
    std::cout << images.count << " images of " << images.height << " x " << images.width << " on "
              << space.name << ": " << pair.first << " and " << pair.second
              << " are farthest apart, at a squared distance of " << pair.squared_distance << "\n";
  });
}

}  // namespace
}  // namespace example

int main(int argc, char** argv) {
  return example::guarded("farthest_images", [&] {
    example::run(
        {argc,
         argv,
         {{"--idx", ""}, {"--count", "5000"}, {"--space", ""}, {"--out", "farthest.png"}}});
  });
}
