// No output costs the user a file, or the work that came before it.
#include "command/command.hpp"

namespace test {
namespace {

class Outputs : public Command {
 protected:
  Outputs() {
    save("a.mtx", matrix);
    save("b", "2\n8\n");
    save("x", "0\n0\n");
  }

  void expect_clash(const std::string& line) const {
    expect_refusal(line, "is the same file as");
    EXPECT_EQ(contents(folder / "a.mtx"), matrix) << line;
    EXPECT_EQ(contents(folder / "b"), "2\n8\n") << line;
    EXPECT_EQ(contents(folder / "x"), "0\n0\n") << line;
  }

  const std::string matrix = mm("coordinate real general / 2 2 2 / 1 1 2 / 2 2 4");
};

TEST_F(Outputs, MayNotBeAnInput) {
  expect_clash("weft solve a.mtx -o a.mtx");
  expect_clash("weft solve a.mtx --rhs b -o b");
  expect_clash("weft solve a.mtx --rhs b --x0 b -o b");
  expect_clash("weft spmv a.mtx --x x -o x");
  expect_clash("weft info a.mtx --spy a.mtx");
  expect_clash("weft convert a.mtx a.mtx");
  expect_clash("ln x x.csv; weft solve a.mtx --x0 x --history x.csv");
}

TEST_F(Outputs, MayNotBeAnInputByAnotherName) {
  ASSERT_EQ(run("mkdir d; ln -s a.mtx soft; ln a.mtx hard; ln -s .. d/up").status, 0);
  for (const std::string name :
       {"./a.mtx", "d/../a.mtx", "$PWD/a.mtx", "soft", "hard", "d/up/soft"}) {
    expect_clash("weft convert a.mtx " + name);
    expect_clash("weft convert " + name + " a.mtx");
  }
  expect_clash("weft convert - a.mtx <a.mtx");
  expect_clash("weft convert a.mtx - >>a.mtx");
  expect_clash("weft info a.mtx >>a.mtx");
}

TEST_F(Outputs, MayNotBeEachOther) {
  ASSERT_EQ(run("mkdir d; ln -s r.csv ahead").status, 0);
  for (const std::string name : {"r.csv", "d/../r.csv", "ahead"}) {
    expect_clash("weft solve a.mtx --history r.csv -o " + name);
    EXPECT_FALSE(std::filesystem::exists(folder / "r.csv"));
  }
  expect_clash("weft solve a.mtx --history r.csv -o - >r.csv");
  EXPECT_EQ(run("weft solve a.mtx --history d/new.csv -o new.csv").status, 0);
}

TEST_F(Outputs, AreCheckedBeforeAnInputIsRead) {
  ASSERT_EQ(run("mkdir d.csv; ln -s loop.csv loop.csv; ln -s missing/r far.csv").status, 0);
  const std::pair<std::string, const char*> paths[] = {
      {"missing/r.csv", "No such file"}, {"far.csv", "No such file"},
      {"d.csv", "Is a directory"},       {"b/r.csv", "Not a directory"},
      {"loop.csv", "Too many levels"},   {std::string(300, 'n') + ".csv", "File name too long"}};
  for (const std::string start :
       {"weft solve absent -o ", "weft solve absent --history ", "weft spmv absent -o ",
        "weft info absent --spy ", "weft convert absent "}) {
    for (const auto& [name, cause] : paths) {
      expect_refusal(start + name, name + ": can't write it: " + cause);
    }
  }
  expect_refusal("weft convert absent /dev/fd/7 7<b", "/dev/fd/7: can't write it");
}

TEST_F(Outputs, NeedPermission) {
  if (geteuid() == 0) GTEST_SKIP() << "root may write anywhere";
  ASSERT_EQ(run("mkdir -m 555 shut; chmod 444 b").status, 0);
  expect_refusal("weft solve absent -o shut/x", "shut/x: can't write it: Permission denied");
  expect_refusal("weft solve absent -o b", "b: can't write it: Permission denied");
}

TEST_F(Outputs, TheCheckLeavesNoTrace) {
  expect_refusal("weft solve absent -o x --history new.csv", "absent: can't open it");
  EXPECT_EQ(run("LC_ALL=C ls -A; cat x").out, ".err\n.out\na.mtx\nb\nx\n0\n0\n");
}

TEST_F(Outputs, MayReplaceTheFirstGuess) {
  EXPECT_EQ(run("weft solve a.mtx --rhs b --x0 x -o ./x").status, 0);
  EXPECT_THAT(saved("x"), ElementsAre(1, 2));
}

TEST_F(Outputs, MayBeDevicesAndPipes) {
  const std::string y = "%%MatrixMarket matrix array real general\n2 1\n2\n4\n";
  EXPECT_EQ(
      run("ln -s /dev/null h.csv; weft solve a.mtx -o /dev/null --history h.csv >/dev/null").status,
      0);
  EXPECT_EQ(run("cat a.mtx | weft spmv - -o - | cat").out, y);
  EXPECT_EQ(run("mkfifo pipe; cat pipe & weft spmv a.mtx -o pipe >/dev/null; wait").out, y);
  EXPECT_THAT(run("weft solve a.mtx --history r.csv >r.csv").err, HasSubstr("converged"));
}

TEST_F(Outputs, MayFailOnAFullDisk) {
  expect_refusal("weft spmv hpcg:2 -o /dev/full", "No space left");
  expect_refusal("weft info hpcg:2 >/dev/full", "can't write the report");
}

}  // namespace
}  // namespace test
