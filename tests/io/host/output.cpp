#include <filesystem>

#include "support/files.hpp"

namespace test {
namespace {

using OutputOfText = InFolder;

TEST_F(OutputOfText, GoesWhereALinkPointsAndTheCheckLeavesNoTrace) {
  std::filesystem::create_symlink("target.txt", folder / "link.txt");
  weft::check_writable(folder / "link.txt");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder), {}), 1);
  EXPECT_EQ(weft::output_target(folder / "link.txt"), folder / "target.txt");
  weft::write_file(folder / "link.txt", "two words\n");
  EXPECT_EQ(contents(folder / "target.txt"), "two words\n");
}

TEST_F(OutputOfText, APlaceThatCannotBeWrittenIsRefused) {
  EXPECT_ERROR(weft::check_writable(folder / "missing/a.txt"), FileError, "missing/a.txt");
  EXPECT_ERROR(weft::write_file(folder / "missing/a.txt", ""), FileError, "missing/a.txt");
  EXPECT_THROW(weft::check_writable(""), weft::FileError);
}

}  // namespace
}  // namespace test
