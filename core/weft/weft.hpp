// All of weft. Under a host compiler it includes no CUDA header.
#pragma once

#include <weft/complex.hpp>
#include <weft/config.hpp>
#include <weft/dense/array.hpp>
#include <weft/dense/array_ops.hpp>
#include <weft/dense/array_view.hpp>
#include <weft/dense/copy.hpp>
#include <weft/dense/elementwise.hpp>
#include <weft/dense/gather.hpp>
#include <weft/dense/moments.hpp>
#include <weft/dense/multi_dot.hpp>
#include <weft/dense/pinned_managed.hpp>
#include <weft/dense/products.hpp>
#include <weft/dense/reduce.hpp>
#include <weft/dense/reduce_groups.hpp>
#include <weft/dense/reducer_adaptors.hpp>
#include <weft/dense/reducers.hpp>
#include <weft/dense/reductions.hpp>
#include <weft/dense/scalar.hpp>
#include <weft/dense/scan.hpp>
#include <weft/dense/sequence.hpp>
#include <weft/dense/sort.hpp>
#include <weft/dense/statistics.hpp>
#include <weft/dense/transform.hpp>
#include <weft/dense/tuple.hpp>
#include <weft/dense/vector.hpp>
#include <weft/dense/vector_view.hpp>
#include <weft/error.hpp>
#include <weft/io/matrix_market.hpp>
#include <weft/macros.hpp>
#include <weft/solvers/cg.hpp>
#include <weft/solvers/jacobi.hpp>
#include <weft/solvers/solve.hpp>
#include <weft/space/atomics.hpp>
#include <weft/space/check.hpp>
#include <weft/space/cuda.hpp>
#include <weft/space/device.hpp>
#include <weft/space/for_each.hpp>
#include <weft/space/launch_size.hpp>
#include <weft/space/openmp.hpp>
#include <weft/space/release.hpp>
#include <weft/space/serial.hpp>
#include <weft/space/space.hpp>
#include <weft/space/stream.hpp>
#include <weft/sparse/csr_matrix.hpp>
#include <weft/sparse/csr_view.hpp>
#include <weft/sparse/cusparse_matrix.hpp>
#include <weft/sparse/spmv.hpp>
#include <weft/sparse/triplets.hpp>
#include <weft/value.hpp>

#if WEFT_HAS_CUDA && defined(__CUDACC__)
#include <weft/space/collectives.cuh>
#include <weft/space/grid_stride.cuh>
#include <weft/space/occupancy.cuh>
#endif
