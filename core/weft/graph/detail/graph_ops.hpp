// The compiled graph algorithms. Each takes any square pattern whose rows 32 bits can number.
#pragma once

#include <cstdint>

#include <weft/graph/labels.hpp>
#include <weft/sparse/detail/owned_csr.hpp>
#include <weft/sparse/spmv.hpp>
#include <weft/sparse/structure.hpp>

namespace weft::detail {

template <class Space>
struct GraphOps {
  using Vertices = Vector<std::int32_t, Space>;

  static Vertices independent_set(const char* op, const AnyPattern<Space>& A, int distance);
  static Labels<Space> colouring(const char* op, const AnyPattern<Space>& A);
  static Labels<Space> components(const char* op, const AnyPattern<Space>& A);
  static Vertices rcm(const char* op, const AnyPattern<Space>& A);
};

/// Returns `algorithm(op, pattern, arguments...)` for the pattern of a matrix in any format.
template <class Algorithm, class Matrix, class... Arguments>
auto on_graph(const char* op, Algorithm algorithm, const Matrix& A, Arguments... arguments) {
  if (A.rows() != A.cols())
    fail<DimensionError>(op, ": A is ", A.rows(), " x ", A.cols(), ", but must be square");
  if (A.rows() > highest<std::int32_t>) {
    fail<LimitError>(op, ": A has ", A.rows(), " rows, but a graph has at most ",
                     highest<std::int32_t>, " vertices");
  }
  return on_csr(A, [&](const AnyCsrOf<Matrix>& csr) {
    if (!zeros_are_fill(A)) return algorithm(op, csr, arguments...);
    const auto nonzero = DropOps<ValueOf<Matrix>, SpaceOf<Matrix>>::above(op, csr, 0);
    return algorithm(op, nonzero.pattern.view(), arguments...);
  });
}

}  // namespace weft::detail
