#include "command.hpp"
#include "inputs.hpp"

namespace command {

Report convert(const Request& request) {
  const AnyMatrix matrix = Inputs(request).load_matrix(0);
  std::visit([&](const auto& A) { weft::write_matrix_market(request.output, A); }, matrix);
  Report report = describe(request, matrix);
  report.add("output", request.output);
  return report;
}

}  // namespace command
