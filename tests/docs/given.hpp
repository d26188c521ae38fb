// The names that the pages of docs/ take as given. They are only declared.
#pragma once

#include <cstdint>
#include <iostream>
#include <string>
#include <utility>
#include <vector>

#include <weft/weft.hpp>

namespace docs {

#ifdef __CUDACC__
using Space = weft::Cuda;
#else
using Space = weft::Serial;
#endif
using Indices = weft::Vector<std::int32_t, Space>;

extern Space space;
extern std::int64_t m, n, steps;
extern double alpha, beta;
extern weft::CsrMatrix<double, Space> A, B, P;
extern weft::Vector<double, Space> b, x, y, values;

namespace arrays {
extern std::int64_t depth, height, width, pitch;
extern double* pointer;
extern weft::DenseMatrix<double, Space> grid, next, C;
}  // namespace arrays

namespace dense {
extern std::int64_t count;
extern double* pointer;
extern weft::DenseMatrix<double, Space> reference;
}  // namespace dense

namespace device {
struct Force {
  float x, y, z;
};
extern Space cuda;
extern double* total;
extern int *counts, bin, cell, i;
extern weft::Complex<double>* field;
extern Force *forces, push;
}  // namespace device

namespace farthest_pair {
extern weft::DenseMatrix<std::uint8_t, weft::Serial> on_host;
}

namespace formats {
extern Indices interior, boundary;
void finish_exchange(weft::VectorView<double, Space> halo);
}  // namespace formats

namespace graphs {
extern weft::Vector<double, Space> banded_b, banded_x;
}

namespace matrix_market {
extern std::string path;
template <class Matrix>
void run(const Matrix& matrix);
}  // namespace matrix_market

namespace matrix_operations {
extern std::int64_t elements, unknowns;
extern Indices i, j, fixed_rows;
extern weft::Vector<double, Space> next_values, fixed_values;
}  // namespace matrix_operations

namespace mpi {
extern std::int64_t entries, elements;
extern std::vector<std::int64_t> offsets, columns, ghosts;
extern Indices fixed_rows;
extern weft::Vector<double, Space> fixed_values;
void work_on_the_interior();
void apply_stencil(weft::VectorView<const double, Space> own,
                   weft::VectorView<const double, Space> ghosts,
                   weft::VectorView<double, Space> out);
}  // namespace mpi

namespace solvers {
extern weft::Assembler<Space> assembler;
extern weft::CsrMatrix<double, Space> pressure_mass;
}  // namespace solvers

}  // namespace docs
