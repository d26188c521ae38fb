#include "command.hpp"
#include "memory_limit.hpp"
#include "output_check.hpp"

int main(int argc, char** argv) {
  using namespace command;
  const Program program{"weft", solve, info, spmv, eigs, bench, convert, devices};
  return conclude(program, argc, argv, true, [](const Request& request) {
    check_outputs(request);
    set_memory_limit(request.limits.max_memory_bytes);
    return request.run(request);
  });
}
