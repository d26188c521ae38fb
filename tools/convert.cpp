#include <cstdint>
#include <string>

#include <weft/io/output.hpp>

#include "command.hpp"
#include "inputs.hpp"
#include "spaces.hpp"

namespace command {
namespace {

template <class Matrix>
void write_reordered(const Request& request, const Matrix& host) {
  const auto A = place(FastestHost{}, host);
  const auto order = weft::rcm(A);
  const auto reordered = weft::permute(A, order);
  std::string text =
      "%%MatrixMarket matrix array integer general\n" + std::to_string(order.size()) + " 1\n";
  for (const std::int32_t row : order) text += std::to_string(row + 1) + '\n';
  // The permutation goes first, since the matrix is of no use without it.
  weft::write_file(request.permutation, text);
  weft::write_matrix_market(request.output, reordered);
}

}  // namespace

Report convert(const Request& request) {
  const AnyMatrix matrix = Inputs(request).load_matrix(0);
  std::visit(
      [&](const auto& A) {
        request.reorder.empty() ? weft::write_matrix_market(request.output, A)
                                : write_reordered(request, A);
      },
      matrix);
  Report report = describe(request, matrix);
  report.add("output", request.output);
  if (!request.reorder.empty()) report.add("permutation", request.permutation);
  return report;
}

}  // namespace command
