#include <cstddef>
#include <vector>

#include "examples/example.hpp"

namespace test {
namespace {

using testing::Gt;
using testing::Lt;

/// An unfiltered 8-bit PNG, with its structure and checksums verified.
class Png {
 public:
  explicit Png(const std::filesystem::path& path) {
    const std::string file = contents(path);
    EXPECT_EQ(file.substr(0, 8), "\x89PNG\r\n\x1a\n");
    const auto number = [&](std::size_t at) {
      std::uint32_t value = 0;
      for (const unsigned char byte : file.substr(at, 4)) value = value * 256 + byte;
      return value;
    };
    std::string types;
    std::string packed;
    for (std::size_t at = 8; at < file.size(); at += 12 + number(at)) {
      const std::string body = file.substr(at + 4, 4 + number(at));
      EXPECT_EQ(crc32_z(0, bytes_of(body), body.size()), number(at + 4 + body.size()));
      types += body.substr(0, 4);
      if (body.starts_with("IDAT")) packed += body.substr(4);
    }
    EXPECT_EQ(types, "IHDRIDATIEND");
    width = number(16);
    height = number(20);
    EXPECT_EQ(file.at(24), 8);
    channels_ = file.at(25) == 2 ? 3 : 1;

    lines_.resize(height * (1 + width * channels_));
    uLongf size = lines_.size();
    EXPECT_EQ(uncompress(lines_.data(), &size, bytes_of(packed), packed.size()), Z_OK);
    EXPECT_EQ(size, lines_.size());
  }

  [[nodiscard]] std::vector<int> at(std::size_t y, std::size_t x) const {
    const Bytef* pixel = &lines_.at(y * (1 + width * channels_) + 1 + x * channels_);
    return {pixel, pixel + channels_};
  }

  std::size_t width;
  std::size_t height;

 private:
  static const Bytef* bytes_of(const std::string& text) {
    return reinterpret_cast<const Bytef*>(text.data());
  }

  std::size_t channels_;
  std::vector<Bytef> lines_;
};

using FarthestImages = Example;
using Heat = Example;
using TsdfFusion = Example;

TEST_F(FarthestImages, ReadsPlainAndGzipFilesAndDrawsThePair) {
  const std::string file =
      idx({4, 1, 2}, std::string{50, 50, 10, 100, 60, 60, static_cast<char>(210), 0});
  for (const std::string& bytes : {file, gzip(file)}) {
    save("images", bytes);
    ASSERT_EQ(run(farthest_images, "--idx images --out pair.png"), 0) << err;
    EXPECT_EQ(out, std::string("4 images of 1 x 2 on ") + Space::name +
                       ": 1 and 3 are farthest apart, at a squared distance of 50000\n");
    const Png picture(folder / "pair.png");
    ASSERT_EQ(picture.height, 112U);
    ASSERT_EQ(picture.width, 456U);
    EXPECT_THAT(picture.at(0, 0), ElementsAre(10));
    EXPECT_THAT(picture.at(111, 223), ElementsAre(100));
    EXPECT_THAT(picture.at(0, 232), ElementsAre(210));
    EXPECT_THAT(picture.at(111, 455), ElementsAre(0));
  }
}

TEST_F(FarthestImages, ThePictureOfGeneratedImagesShowsTheDistance) {
  ASSERT_EQ(run(farthest_images, "--count 300"), 0) << err;
  const Png picture(folder / "farthest.png");
  int distance = 0;
  for (std::size_t y = 0; y < 224; y += 8) {
    for (std::size_t x = 0; x < 224; x += 8) {
      const int difference = picture.at(y, x)[0] - picture.at(y, 232 + x)[0];
      distance += difference * difference;
    }
  }
  EXPECT_GT(distance, 0);
  EXPECT_THAT(out, testing::EndsWith(" of " + std::to_string(distance) + "\n"));
}

TEST_F(Heat, HalvingTheStepsInSpaceAndTimeQuartersTheError) {
  const auto error = [&](const std::string& size) {
    EXPECT_EQ(run(heat, "--cells " + size + " --steps " + size), 0) << err;
    return std::stod(out.substr(out.rfind(' ')));
  };
  EXPECT_NEAR(error("16") / error("32"), 4, 0.1);
}

TEST_F(TsdfFusion, ThePictureShowsTheRing) {
  ASSERT_EQ(run(tsdf_fusion, "--voxels 64 --views 16 --pixels 96"), 0) << err;
  const Png picture(folder / "slice.png");
  ASSERT_EQ(picture.height, 384U);
  ASSERT_EQ(picture.width, 768U);
  // The hole is at the centre, and the torus's outer skin 0.75 * 192 pixels to the left.
  EXPECT_THAT(picture.at(192, 180), ElementsAre(Lt(100), Lt(200), 255));
  EXPECT_THAT(picture.at(192, 57), ElementsAre(255, Lt(200), Lt(200)));
  EXPECT_THAT(picture.at(192, 384 + 180), Each(0));
  EXPECT_THAT(picture.at(192, 384 + 57), Each(Gt(250)));
}

TEST_F(Example, TheCantileverSagsAsBeamTheorySays) {
  ASSERT_EQ(run(elasticity, "--cells 6"), 0) << err;
  EXPECT_THAT(
      out,
      testing::ContainsRegex(
          "after [12]?[0-9] iterations the tip sags 5\\.[345]. mm, and in beam theory 5\\.50"));
}

TEST_F(Example, TheCantileverVibratesAsBeamTheorySays) {
  ASSERT_EQ(run(vibration, "--cells 6 --modes 3"), 0) << err;
  EXPECT_THAT(out, testing::ContainsRegex(
                       R"(are 8\.[345]. 8\.[345]. 5[01]\..., and the first in beam theory 8\.36)"));
  EXPECT_THAT(contents(folder / "modes.png"), testing::StartsWith("\x89PNG"));
}

}  // namespace
}  // namespace test
