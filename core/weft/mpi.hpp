// Vectors and matrices whose rows are spread over the ranks of an MPI communicator. It is
// header-only, so one weft serves any MPI. Link the target `weft::mpi`.
//
// A call that says it is collective must be made by all the ranks, in the same order, from one
// thread at a time. docs/mpi.md says which results have the bits of one process.
#pragma once

#include <weft/mpi/assembler.hpp>
#include <weft/mpi/device.hpp>
#include <weft/mpi/dirichlet.hpp>
#include <weft/mpi/halo.hpp>
#include <weft/mpi/matrix.hpp>
#include <weft/mpi/matrix_market.hpp>
#include <weft/mpi/operator.hpp>
#include <weft/mpi/partition.hpp>
#include <weft/mpi/preconditioner.hpp>
#include <weft/mpi/products.hpp>
#include <weft/mpi/solve.hpp>
#include <weft/mpi/vector.hpp>
#include <weft/precond/schwarz.hpp>
#include <weft/weft.hpp>
