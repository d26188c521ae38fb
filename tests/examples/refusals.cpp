#include <algorithm>

#include "examples/example.hpp"

namespace test {
namespace {

class ExampleRefuses : public Example {
 protected:
  void expect_refusal(const char* program, const std::string& arguments, const std::string& cause) {
    EXPECT_EQ(run(program, arguments), 2) << cause;
    EXPECT_EQ(out, "") << cause;
    EXPECT_THAT(err, HasSubstr(cause));
    EXPECT_EQ(std::ranges::count(err, '\n'), 1) << err;
  }

  void expect_bad_file(const std::string& bytes, const std::string& cause) {
    save("images", bytes);
    expect_refusal(farthest_images, "--idx images", cause);
  }

  const std::string good = idx({3, 2, 2}, "abcdefghijkl");
};

TEST_F(ExampleRefuses, FilesThatHoldNoImages) {
  expect_refusal(farthest_images, "--idx absent", "absent: can't be opened: No such file");
  expect_refusal(farthest_images, "--idx .", "can't be read: Is a directory");
  expect_bad_file("", "images: not an IDX file");
  expect_bad_file("P5 28 28 255\n", "not an IDX file");
  expect_bad_file(std::string{0, 0, 13, 3}, "its elements have type 13");
  expect_bad_file(idx({3}, "abc"), "but it has 1, as a file of labels does");
  expect_bad_file(idx({3, 0, 2}, ""), "3 images of 0 x 2, which is no pixels");
  expect_bad_file(idx({1, 2, 2}, "abcd"), "a pair takes 2 rows");
}

TEST_F(ExampleRefuses, FilesThatBelieTheirHeader) {
  expect_bad_file(good.substr(0, 10), "it ends inside its header");
  expect_bad_file(good.substr(0, good.size() - 1), "3 images of 2 x 2, but it ends after 2");
  expect_bad_file(good + "m", "more bytes follow");
  expect_bad_file(idx({~0U, 1000, 1000}, "abc"), "but it ends after 0");
  expect_bad_file(idx({~0U, ~0U, ~0U}, "abc"), "which no file can hold");
}

TEST_F(ExampleRefuses, DamagedGzip) {
  std::string packed = gzip(good);
  expect_bad_file(packed.substr(0, 15), "the gzip data is cut short");
  expect_bad_file(packed.substr(0, packed.size() - 3), "the gzip data is cut short");
  packed[packed.size() - 8] ^= 1;  // the checksum
  expect_bad_file(packed, "the gzip data is damaged");
}

TEST_F(ExampleRefuses, AnOutputThatIsItsInputOrCannotBeWritten) {
  const std::string images = idx({2, 1, 1}, "ab");
  save("images", images);
  std::filesystem::create_symlink("images", folder / "link");
  expect_refusal(farthest_images, "--idx images --out link", "link: is the input too");
  EXPECT_EQ(contents(folder / "images"), images);
  // The output is refused before the input is looked at.
  expect_refusal(farthest_images, "--idx absent --out .", ".: can't be written: Is a directory");
  expect_refusal(tsdf_fusion, "--out absent/a.png", "absent/a.png: can't be written");
}

TEST_F(ExampleRefuses, BadOptions) {
  expect_refusal(farthest_images, "--count 1", "--count takes a whole number from 2 to");
  expect_refusal(farthest_images, "--count", "--count needs a value");
  expect_refusal(farthest_images, "--count 2 --out absent/a.png", "absent/a.png: can't be written");
  expect_refusal(tsdf_fusion, "--voxels 12x", "not '12x'");
  expect_refusal(tsdf_fusion, "--size 4", "unknown option '--size'; the options are --out");
  expect_refusal(tsdf_fusion, "--space abacus", "no space named 'abacus'");
}

}  // namespace
}  // namespace test
