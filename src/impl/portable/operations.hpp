// Every operation, for a portable space, which the library can't have compiled. The caller's file
// instantiates those that it uses, and still takes those of the library's spaces from the library.
#pragma once

#include <weft/impl/generic/batched/instances.hpp>
#include <weft/impl/generic/dense/instances.hpp>
#include <weft/impl/generic/distributed/instances.hpp>
#include <weft/impl/generic/eigen/instances.hpp>
#include <weft/impl/generic/formats/instances.hpp>
#include <weft/impl/generic/graph/instances.hpp>
#include <weft/impl/generic/krylov/instances.hpp>
#include <weft/impl/generic/multigrid/instances.hpp>
#include <weft/impl/generic/precond/instances.hpp>
#include <weft/impl/generic/solver/instances.hpp>
#include <weft/impl/generic/sparse/instances.hpp>
#include <weft/impl/generic/tuned/instances.hpp>
#include <weft/impl/portable/batched/kernels.hpp>
#include <weft/impl/portable/dense/kernels.hpp>
#include <weft/impl/portable/formats/kernels.hpp>
#include <weft/impl/portable/graph/kernels.hpp>
#include <weft/impl/portable/krylov/kernels.hpp>
#include <weft/impl/portable/multigrid/kernels.hpp>
#include <weft/impl/portable/precond/kernels.hpp>
#include <weft/impl/portable/sparse/kernels.hpp>
#include <weft/impl/portable/tuned/kernels.hpp>
