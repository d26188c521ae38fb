// Every operation, for a portable space, which the library can't have compiled. The caller's file
// instantiates those that it uses, and still takes those of the library's spaces from the library.
#pragma once

#include <weft/config.hpp>
#include <weft/impl/portable/backend.hpp>
#include <weft/impl/portable/index_primitives.hpp>
#include <weft/impl/portable/kernels.hpp>
#include <weft/impl/portable/sliced_product.hpp>

// The definitions come after the kernels that they call.
#include <weft/impl/generic/array_ops.hpp>
#include <weft/impl/generic/convert.hpp>
#include <weft/impl/generic/csr.hpp>
#include <weft/impl/generic/csr_checks.hpp>
#include <weft/impl/generic/dense_product.hpp>
#include <weft/impl/generic/diagonal.hpp>
#include <weft/impl/generic/dirichlet.hpp>
#include <weft/impl/generic/drop.hpp>
#include <weft/impl/generic/elementwise.hpp>
#include <weft/impl/generic/farthest_pair.hpp>
#include <weft/impl/generic/formats/dense.hpp>
#include <weft/impl/generic/formats/dynamic.hpp>
#include <weft/impl/generic/formats/ops.hpp>
#include <weft/impl/generic/gather.hpp>
#include <weft/impl/generic/index_checks.hpp>
#include <weft/impl/generic/matrix_statistics.hpp>
#include <weft/impl/generic/multi_dot.hpp>
#include <weft/impl/generic/patterns.hpp>
#include <weft/impl/generic/reductions.hpp>
#include <weft/impl/generic/region.hpp>
#include <weft/impl/generic/scans.hpp>
#include <weft/impl/generic/solvers/chebyshev.hpp>
#include <weft/impl/generic/solvers/factors.hpp>
#include <weft/impl/generic/solvers/jacobi.hpp>
#include <weft/impl/generic/solvers/restarts.hpp>
#include <weft/impl/generic/sort.hpp>
#include <weft/impl/generic/spgemm.hpp>
#include <weft/impl/generic/statistics.hpp>
#include <weft/impl/generic/transpose.hpp>
#include <weft/impl/generic/triplets.hpp>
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
