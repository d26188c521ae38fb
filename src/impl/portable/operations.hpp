// Every operation, for a portable space, which the library can't have compiled. The caller's file
// instantiates those that it uses, and still takes those of the library's spaces from the library.
#pragma once

#include <weft/config.hpp>
#include <weft/impl/portable/primitives/backend.hpp>
#include <weft/impl/portable/dense/index_primitives.hpp>
#include <weft/impl/portable/dense/kernels.hpp>
#include <weft/impl/portable/tuned/sliced_product.hpp>

// The definitions come after the kernels that they call.
#include <weft/impl/generic/dense/array_ops.hpp>
#include <weft/impl/generic/dense/convert.hpp>
#include <weft/impl/generic/sparse/csr.hpp>
#include <weft/impl/generic/sparse/csr_checks.hpp>
#include <weft/impl/generic/dense/product.hpp>
#include <weft/impl/generic/sparse/diagonal.hpp>
#include <weft/impl/generic/sparse/dirichlet.hpp>
#include <weft/impl/generic/sparse/drop.hpp>
#include <weft/impl/generic/dense/elementwise.hpp>
#include <weft/impl/generic/dense/farthest_pair.hpp>
#include <weft/impl/generic/formats/dense.hpp>
#include <weft/impl/generic/formats/dynamic.hpp>
#include <weft/impl/generic/formats/ops.hpp>
#include <weft/impl/generic/dense/gather.hpp>
#include <weft/impl/generic/dense/index_checks.hpp>
#include <weft/impl/generic/sparse/matrix_statistics.hpp>
#include <weft/impl/generic/dense/multi_dot.hpp>
#include <weft/impl/generic/sparse/patterns.hpp>
#include <weft/impl/generic/dense/reductions.hpp>
#include <weft/impl/generic/dense/region.hpp>
#include <weft/impl/generic/dense/scans.hpp>
#include <weft/impl/generic/precond/chebyshev.hpp>
#include <weft/impl/generic/precond/factors.hpp>
#include <weft/impl/generic/precond/jacobi.hpp>
#include <weft/impl/generic/krylov/solve.hpp>
#include <weft/impl/generic/dense/sort.hpp>
#include <weft/impl/generic/sparse/spgemm.hpp>
#include <weft/impl/generic/dense/statistics.hpp>
#include <weft/impl/generic/sparse/transpose.hpp>
#include <weft/impl/generic/sparse/triplets.hpp>
#include <weft/impl/generic/tuned/products.hpp>
#include <weft/impl/generic/tuned/tune.hpp>
#include <weft/impl/generic/units.hpp>

WEFT_ALL_UNITS(extern template, Serial)
#if WEFT_HAS_OPENMP
WEFT_ALL_UNITS(extern template, OpenMP)
#endif
#if WEFT_HAS_CUDA
WEFT_ALL_UNITS(extern template, Cuda)
#endif
