// The library that against_scipy.py loads, so that weft and SciPy take turns in one process.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <vector>

#include "support/real_matrices.hpp"

namespace {

using bench::HostMatrix;

/// A matrix as the script sees it. For triplets, `offsets` has each one's row.
struct Arrays {
  std::int64_t rows;
  std::int64_t cols;
  std::int64_t entries;
  const int* offsets;
  const int* columns;
  const double* values;
};

/// The last result, which the script reads and then releases.
HostMatrix result;

Arrays arrays_of_result() {
  return {result.rows(),           result.cols(),           result.entries(),
          result.offsets().data(), result.columns().data(), result.values().data()};
}

const std::vector<bench::Family>& matrices() {
  static const auto all = [] {
    auto found = bench::product_families(2);
    std::ranges::copy(bench::real_matrices(1), std::back_inserter(found));
    return found;
  }();
  return all;
}

/// An owner of a copy, so that the timed calls validate no more than SciPy's do.
HostMatrix operands[2];

}  // namespace

extern "C" {

/// Null past the last matrix.
const char* matrix_name(std::size_t i) {
  return i < matrices().size() ? matrices()[i].name.c_str() : nullptr;
}

Arrays make_matrix(std::size_t i) {
  result = matrices()[i].make();
  return arrays_of_result();
}

void set_operand(int i, Arrays a, int threads) {
  operands[i] = weft::copy_to(
      bench::host_with(threads),
      weft::CsrView(weft::Serial{}, a.rows, a.cols, a.entries, a.offsets, a.columns, a.values));
}

Arrays spgemm() {
  result = weft::spgemm(operands[0], operands[1]);
  return arrays_of_result();
}

Arrays add() {
  result = weft::add(1, operands[0], 1, operands[1]);
  return arrays_of_result();
}

Arrays transpose() {
  result = weft::transpose(operands[0]);
  return arrays_of_result();
}

Arrays from_triplets(Arrays a) {
  const auto view = [&](auto* data) {
    return weft::VectorView(operands[0].space(), data, a.entries);
  };
  result =
      weft::csr_from_triplets(a.rows, a.cols, view(a.offsets), view(a.columns), view(a.values));
  return arrays_of_result();
}

Arrays rcm() {
  result = weft::permute(operands[0], weft::rcm(operands[0]));
  return arrays_of_result();
}

void release() { result = {}; }
}
