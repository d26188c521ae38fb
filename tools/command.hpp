// What the user asked for, and the subcommands that do it. Each throws for bad input.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include <weft/formats/registry.hpp>
#include <weft/io/limits.hpp>
#include <weft/solver/options.hpp>

#include "report.hpp"

namespace command {

/// An option that wasn't given is empty, or has its default.
struct Request {
  Report (*run)(const Request&) = nullptr;
  std::string subcommand;
  bool json = false;

  std::string matrix;
  weft::ReadOptions limits;
  std::string space;
  std::string format;
  std::optional<std::int64_t> max_slots;
  std::string output;

  std::string x;  ///< what `spmv` multiplies, and where `solve` starts
  std::string op = "none";

  std::string reorder;
  std::string permutation;

  std::string rhs;
  std::string coordinates;
  std::string null_space;
  std::string history;
  weft::SolverOptions solve;

  std::optional<std::int64_t> pairs;
  std::string mass;
  bool largest = false;
  std::optional<double> eigen_rtol;
  std::int64_t eigen_iterations = 10'000;
};

/// An executable's name and subcommands. It has either all of them, or `solve` alone.
struct Program {
  using Run = Report (*)(const Request&);

  std::string name;
  Run solve;
  Run info = nullptr, spmv = nullptr, eigs = nullptr, bench = nullptr, convert = nullptr,
      devices = nullptr;
};

/// Nothing if the arguments asked for help or the version, which has then been printed.
[[nodiscard]] std::optional<Request> parse_arguments(const Program& program, int argc,
                                                     const char* const* argv);

/// Parses the arguments, has `run` serve the request, and returns the exit status. With `prints`,
/// it prints the report, or the cause of an error.
[[nodiscard]] int conclude(const Program& program, int argc, const char* const* argv, bool prints,
                           Program::Run run);

[[nodiscard]] Report info(const Request& request);
[[nodiscard]] Report spmv(const Request& request);
[[nodiscard]] Report solve(const Request& request);
[[nodiscard]] Report eigs(const Request& request);
[[nodiscard]] Report bench(const Request& request);
[[nodiscard]] Report convert(const Request& request);
[[nodiscard]] Report devices(const Request& request);

}  // namespace command
