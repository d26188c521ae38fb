#include "command.hpp"
#include "memory_limit.hpp"
#include "output_check.hpp"

int main(int argc, char** argv) {
  using namespace command;
  const Program program{"weft", solve, info, spmv, eigs, bench, convert, devices};
  return conclude(program, true, [&]() -> std::optional<std::pair<Request, Report>> {
    const std::optional<Request> request = parse_arguments(program, argc, argv);
    if (!request) return {};
    check_outputs(*request);
    set_memory_limit(request->limits.max_memory_bytes);
    return std::pair{*request, request->run(*request)};
  });
}
