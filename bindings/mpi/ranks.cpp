// The one part of the C interface that needs MPI.
#include <weft/weft_mpi.h>

#include <exception>

#include <weft/mpi/detail/communicator.hpp>

const weft_ranks* weft_ranks_of(MPI_Comm comm) try {
  using namespace weft::detail::mpi;
  const Communicator& own = MpiCommunicator::of("weft_ranks_of", comm);
  return reinterpret_cast<const weft_ranks*>(&own);
} catch (const std::exception& error) {
  weft_set_error(WEFT_ERROR_ARGUMENT, error.what());
  return nullptr;
}

const weft_ranks* weft_ranks_of_fortran(MPI_Fint comm) {
  return weft_ranks_of(weft::detail::mpi::is_running() ? MPI_Comm_f2c(comm) : MPI_COMM_NULL);
}
