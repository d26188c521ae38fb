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

namespace {

constexpr int success = 0;
constexpr int not_converged = 1;
constexpr int bad_input = 2;

void complain(std::string_view cause) {
  std::fprintf(stderr, "weft: %s\n", command::one_line(cause).c_str());
}

int run(const command::Request& request) {
  command::check_outputs(request);
  command::set_memory_limit(request.limits.max_memory_bytes);
  // A vector on standard output is for another program to read, so the report goes to stderr.
  std::FILE* const out = command::takes_standard_output(request) ? stderr : stdout;
  const command::Report report = request.run(request);
  const std::string text = request.json ? report.json() : report.text();
  if (std::fputs(text.c_str(), out) == EOF || std::fflush(out) != 0) {
    throw std::system_error(errno, std::generic_category(), "can't write the report");
  }
  if (report.failure().empty()) return success;
  complain(report.failure());
  return not_converged;
}

}  // namespace

int main(int argc, char** argv) {
  // A file that passes `ulimit -f` then fails like one on a full disk, and is cleaned up.
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    const std::optional<command::Request> request = command::parse_arguments(argc, argv);
    return request ? run(*request) : success;
  } catch (const std::bad_alloc&) {
    complain(command::memory_refusal().value_or("out of host memory"));
  } catch (const weft::OutOfMemoryError& error) {
    complain(command::memory_refusal().value_or(error.what()));
  } catch (const weft::FileError& error) {
    complain(error.what());
  } catch (const std::exception& error) {
    complain(command::with_flags(error.what()));
  }
  return bad_input;
}
