#include <algorithm>
#include <cstdint>

#include "command.hpp"
#include "inputs.hpp"

namespace command {
namespace {

template <class Offset>
void add_row_lengths(Report& report, weft::VectorView<const Offset, weft::Serial> offsets) {
  const std::int64_t rows = offsets.size() - 1;
  const std::int64_t entries = offsets[rows];
  std::int64_t shortest = entries;
  std::int64_t longest = 0;
  std::int64_t empty = 0;
  for (std::int64_t row = 0; row < rows; ++row) {
    const std::int64_t length = offsets[row + 1] - offsets[row];
    shortest = std::min(shortest, length);
    longest = std::max(longest, length);
    empty += length == 0 ? 1 : 0;
  }
  report.add("row_min", shortest);
  report.add("row_mean", rows > 0 ? static_cast<double>(entries) / static_cast<double>(rows) : 0);
  report.add("row_max", longest);
  report.add("empty_rows", empty);
}

}  // namespace

Report info(const Request& request) {
  Inputs inputs(request);
  const AnyMatrix matrix = inputs.load_matrix(0);
  Report report = describe(request, matrix);
  report.add("field", to_string(inputs.header().field));
  report.add("symmetry", inputs.is_generated() ? "symmetric" : to_string(inputs.header().symmetry));
  std::visit(
      [&]<class T, class Index, class Offset>(const HostMatrix<T, Index, Offset>& A) {
        add_row_lengths(report, A.offsets());
        report.add("index_bits", std::int64_t{8 * sizeof(Index)});
        report.add("offset_bits", std::int64_t{8 * sizeof(Offset)});
        report.add("csr_bytes", csr_bytes(A));
      },
      matrix);
  return report;
}

}  // namespace command
