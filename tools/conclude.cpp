// How a program ends: with its report or the cause of an error, and an exit status.
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <exception>
#include <new>
#include <system_error>

#include <weft/error.hpp>

#include "command.hpp"
#include "memory_limit.hpp"
#include "output_check.hpp"

namespace command {
namespace {

constexpr int success = 0;
constexpr int not_converged = 1;
constexpr int bad_input = 2;

void print(const Request& request, const Report& report, std::FILE* out) {
  const std::string text = request.json ? report.json() : report.text();
  if (std::fputs(text.c_str(), out) == EOF || std::fflush(out) != 0)
    throw std::system_error(errno, std::generic_category(), "can't write the report");
}

}  // namespace

int conclude(const Program& program, int argc, const char* const* argv, bool prints,
             Program::Run run) {
  const auto complain = [&](std::string_view cause) {
    if (prints) std::fprintf(stderr, "%s: %s\n", program.name.c_str(), one_line(cause).c_str());
  };
  // A file that passes `ulimit -f` then fails like one on a full disk, and is cleaned up.
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    const std::optional<Request> request = parse_arguments(program, argc, argv);
    if (!request) return success;
    // A vector on standard output is for another program to read, so the report goes to stderr.
    std::FILE* const out = takes_standard_output(*request) ? stderr : stdout;
    const Report report = run(*request);
    if (prints) print(*request, report, out);
    if (report.failure().empty()) return success;
    complain(report.failure());
    return not_converged;
  } catch (const std::bad_alloc&) {
    complain(memory_refusal().value_or("out of host memory"));
  } catch (const weft::OutOfMemoryError& error) {
    complain(memory_refusal().value_or(error.what()));
  } catch (const weft::FileError& error) {
    complain(error.what());
  } catch (const std::exception& error) {
    complain(with_flags(error.what()));
  }
  return bad_input;
}

}  // namespace command
