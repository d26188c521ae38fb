// Runs the command through the shell, in the test's own folder.
#pragma once

#include <sys/wait.h>

#include <algorithm>
#include <cstdlib>
#include <nlohmann/json.hpp>
#include <string>

#include "support/files.hpp"

namespace test {

struct Outcome {
  int status;
  std::string out;
  std::string err;

  /// Throws, which fails the test, unless the output is valid JSON.
  [[nodiscard]] nlohmann::json json() const { return nlohmann::json::parse(out); }
};

class Command : public InFolder {
 protected:
  /// In `line`, `weft` is the command under test.
  [[nodiscard]] Outcome run(const std::string& line) const {
    const std::string script = "weft() { '" WEFT_COMMAND "' \"$@\"; }; cd '" + folder.string() +
                               "' && (" + line + ") </dev/null >.out 2>.err";
    const int status = std::system(script.c_str());
    return {WEXITSTATUS(status), contents(folder / ".out"), contents(folder / ".err")};
  }

  /// The report of a line that must succeed in silence.
  [[nodiscard]] nlohmann::json report(const std::string& line) const {
    const Outcome outcome = run(line + " --json");
    EXPECT_EQ(outcome.status, 0) << line;
    EXPECT_EQ(outcome.err, "") << line;
    return outcome.json();
  }

  void expect_refusal(const std::string& line, const std::string& cause) const {
    const Outcome outcome = run(line);
    EXPECT_EQ(outcome.status, 2) << line;
    EXPECT_EQ(outcome.out, "") << line;
    EXPECT_THAT(outcome.err, HasSubstr(cause)) << line;
    EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 1) << outcome.err;
  }

  void save(const std::string& name, const std::string& bytes) const {
    std::ofstream(folder / name, std::ios::binary) << bytes;
  }

  template <class T = double>
  [[nodiscard]] std::vector<T> saved(const std::string& name) const {
    return to_host(weft::read_matrix_market_vector<T>(folder / name));
  }
};

}  // namespace test
