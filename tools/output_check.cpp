#include "output_check.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <weft/error.hpp>
#include <weft/io/output.hpp>

#include "problems.hpp"

namespace command {
namespace {

/// What all the names of a file share. One that doesn't exist yet is known by its folder and name.
struct Identity {
  dev_t device;
  ino_t inode;
  std::string new_name;

  friend bool operator==(const Identity&, const Identity&) = default;
};

struct File {
  std::string role;
  std::string path;
  std::optional<Identity> identity;

  [[nodiscard]] std::string description() const { return role + " '" + path + "'"; }
};

/// "-" stands for the descriptor `standard`.
std::optional<struct stat> status_of(const std::string& path, int standard) {
  struct stat status{};
  if ((path == "-" ? fstat(standard, &status) : stat(path.c_str(), &status)) != 0) return {};
  return status;
}

/// Nothing for a file that may safely be named twice: /dev/null, a terminal or a socket.
std::optional<Identity> identify(const std::string& path, int standard) {
  const auto status = status_of(path, standard);
  if (!status || S_ISCHR(status->st_mode) || S_ISSOCK(status->st_mode)) return {};
  return Identity{status->st_dev, status->st_ino, ""};
}

File input(const char* role, const std::string& path) {
  return {role, path, identify(path, STDIN_FILENO)};
}

File output(const char* role, const std::string& path) {
  if (path == "-" || std::filesystem::exists(path))
    return {role, path, identify(path, STDOUT_FILENO)};
  const std::filesystem::path target = weft::output_target(path);
  std::optional<Identity> identity = identify(target.parent_path() / ".", STDOUT_FILENO);
  if (identity) identity->new_name = target.filename();
  return {role, path, identity};
}

void refuse_same(const File& written, const File& other) {
  if (!written.identity || written.identity != other.identity) return;
  throw weft::ArgumentError(written.description() + " is the same file as " + other.description() +
                            ", which would be lost; write to another file");
}

bool is_standard_output(const std::string& path) {
  const auto named = status_of(path, STDOUT_FILENO);
  const auto out = status_of("-", STDOUT_FILENO);
  return path == "-" || (path != "/dev/null" && named && out && named->st_dev == out->st_dev &&
                         named->st_ino == out->st_ino);
}

}  // namespace

void check_outputs(const Request& request) {
  const bool is_generated = problems::Problem::parse(request.matrix).has_value();
  const File matrix = input("the matrix", is_generated ? "" : request.matrix);
  const File mass = input("--mass", request.mass);
  const File rhs = input("--rhs", request.rhs);
  const File coordinates = input("--coordinates", request.coordinates);
  const File null_space =
      input("--null-space", request.null_space == "constant" ? "" : request.null_space);
  const File x = input(request.subcommand == "solve" ? "--x0" : "--x", request.x);

  std::vector<File> outputs;
  const auto add = [&](const char* role, const std::string& path, bool may_replace_x) {
    if (path.empty()) return;
    weft::check_writable(path);
    const File file = output(role, path);
    for (const File* kept : {&matrix, &mass, &rhs, &coordinates, &null_space})
      refuse_same(file, *kept);
    if (!may_replace_x) refuse_same(file, x);
    for (const File& earlier : outputs) refuse_same(file, earlier);
    outputs.push_back(file);
  };
  add("the output", request.output, request.subcommand == "solve" && request.output != "-");
  add("--history", request.history, false);
  add("the permutation", request.permutation, false);
  if (!takes_standard_output(request)) add("the report's output", "-", false);
}

bool takes_standard_output(const Request& request) {
  return is_standard_output(request.output) || is_standard_output(request.history) ||
         is_standard_output(request.permutation);
}

}  // namespace command
