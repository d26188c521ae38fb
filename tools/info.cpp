// `weft info`: a matrix's statistics, its size in each format, and its spy plot.
#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <limits>
#include <string>

#include <weft/io/output.hpp>

#include "command.hpp"
#include "inputs.hpp"
#include "memory_limit.hpp"
#include "outputs.hpp"
#include "spaces.hpp"
#include "spy.hpp"

namespace command {
namespace {

void add_distribution(Report& report, const std::string& of, const weft::Distribution& counts) {
  report.add(of + "_min", counts.min);
  report.add(of + "_mean", counts.mean);
  report.add(of + "_max", counts.max);
  report.add(of + "_deviation", counts.deviation);
}

void add_statistics(Report& report, const weft::MatrixStatistics& statistics) {
  add_distribution(report, "row", statistics.per_row);
  report.add("empty_rows", statistics.empty_rows);
  report.add("diagonals", statistics.diagonals);
  add_distribution(report, "diagonal", statistics.per_diagonal);
  report.add("lower_bandwidth", statistics.lower_bandwidth);
  report.add("upper_bandwidth", statistics.upper_bandwidth);
  report.add("symmetric_pattern", statistics.symmetric_pattern);
  report.add("symmetric", statistics.symmetric);
  report.add("hermitian", statistics.hermitian);
}

template <class Matrix>
void add_rcm_bandwidth(Report& report, const Matrix& A) try {
  if (A.rows() != A.cols() || A.rows() > std::numeric_limits<std::int32_t>::max()) return;
  const auto order = weft::rcm(A);
  weft::Vector<std::int64_t, weft::Serial> places({}, A.rows(), weft::uninitialized);
  for (std::int64_t i = 0; i < A.rows(); ++i) places[order[i]] = i;
  std::int64_t bandwidth = 0;
  for (std::int64_t row = 0; row < A.rows(); ++row) {
    for (auto k = A.offsets()[row]; k < A.offsets()[row + 1]; ++k)
      bandwidth = std::max(bandwidth, std::abs(places[row] - places[A.columns()[k]]));
  }
  report.add("rcm_bandwidth", bandwidth);
} catch (const weft::OutOfMemoryError&) {
  return;  // the rest of the report needs less memory, and is still of use
}

template <class Matrix>
void add_sizes(Report& report, const Matrix& A) {
  for (const weft::Format format : weft::all_formats) {
    try {
      report.add(to_string(format) + std::string("_bytes"), weft::storage_bytes(A, format));
    } catch (const weft::LimitError&) {
      continue;  // its indices can't hold A
    }
  }
}

}  // namespace

Report info(const Request& request) {
  Inputs inputs(request);
  // Each row has an offset and a length. A header may promise many rows in a tiny file.
  require_memory(static_cast<double>(inputs.header().rows) * (4 + 8),
                 request.matrix + ": the matrix and its statistics");
  const AnyMatrix matrix = inputs.load_matrix(0);
  Report report = describe(request, matrix);
  report.add("field", to_string(inputs.header().field));
  report.add("symmetry", inputs.is_generated() ? "symmetric" : to_string(inputs.header().symmetry));
  std::visit(
      [&]<class T, class Index, class Offset>(const HostMatrix<T, Index, Offset>& A) {
        const auto threaded = place(FastestHost{}, A);
        add_statistics(report, weft::statistics(threaded));
        add_rcm_bandwidth(report, threaded);
        report.add("index_bits", std::int64_t{8 * sizeof(Index)});
        report.add("offset_bits", std::int64_t{8 * sizeof(Offset)});
        add_sizes(report, threaded);
        if (!request.output.empty()) weft::write_file(request.output, Spy(A).svg(request.matrix));
      },
      matrix);
  return report;
}

}  // namespace command
