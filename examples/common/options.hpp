// The command line of an example: `--name value` pairs, one of which picks the space.
#pragma once

#include <charconv>
#include <cstdio>
#include <exception>
#include <map>
#include <stdexcept>
#include <string>
#include <utility>

#include <weft/weft.hpp>

namespace example {

class Options {
 public:
  /// Takes the names in `defaults`, and throws for any other.
  Options(int argc, char** argv, std::map<std::string, std::string> defaults)
      : values_(std::move(defaults)) {
    for (int i = 1; i < argc; i += 2) {
      const std::string name = argv[i];
      if (!values_.contains(name)) throw unknown(name);
      if (i + 1 == argc) throw std::runtime_error(name + " needs a value");
      values_[name] = argv[i + 1];
    }
  }

  [[nodiscard]] const std::string& text(const std::string& name) const { return values_.at(name); }

  [[nodiscard]] int integer(const std::string& name, int least, int most) const {
    const std::string& word = text(name);
    int value = 0;
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
    if (error != std::errc() || end != word.data() + word.size() || value < least || value > most) {
      throw std::runtime_error(name + " takes a whole number from " + std::to_string(least) +
                               " to " + std::to_string(most) + ", not '" + word + "'");
    }
    return value;
  }

 private:
  [[nodiscard]] std::runtime_error unknown(const std::string& name) const {
    std::string message = "unknown option '" + name + "'; the options are";
    for (const auto& option : values_) message.append(" ").append(option.first);
    return std::runtime_error(message);
  }

  std::map<std::string, std::string> values_;
};

/// Calls `run(space)` with the space of that name, or for "" with the fastest that is present.
template <class Run>
void on_space(const std::string& name, const Run& run) {
#if WEFT_HAS_CUDA
  if (name == "cuda" || (name.empty() && weft::Cuda::available())) return run(weft::Cuda{});
#endif
#if WEFT_HAS_OPENMP
  if (name == "openmp" || name.empty()) return run(weft::OpenMP{});
#endif
  if (name == "serial" || name.empty()) return run(weft::Serial{});
  throw std::runtime_error("this build has no space named '" + name + "'");
}

/// Runs a program's body, and turns an exception into one line and the status 2.
template <class Body>
int guarded(const char* program, const Body& body) {
  try {
    body();
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s: %s\n", program, error.what());
    return 2;
  }
}

}  // namespace example
