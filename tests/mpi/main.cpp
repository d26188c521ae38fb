#include "mpi/ranks.hpp"
#include "support/run.hpp"

// MPI's profiling interface lets a program stand in for a call. Each step of an all-reduce is one.
// NOLINTNEXTLINE(readability-*): the names are MPI's
extern "C" int MPI_Sendrecv(const void* sent, int sent_count, MPI_Datatype sent_type, int to,
                            int sent_tag, void* received, int count, MPI_Datatype type, int from,
                            int tag, MPI_Comm comm, MPI_Status* status) {
  ++test::swaps;
  return PMPI_Sendrecv(sent, sent_count, sent_type, to, sent_tag, received, count, type, from, tag,
                       comm, status);
}

// NOLINTNEXTLINE(readability-*)
extern "C" int MPI_Comm_dup(MPI_Comm comm, MPI_Comm* duplicate) {
  ++test::duplicates;
  return PMPI_Comm_dup(comm, duplicate);
}

// NOLINTNEXTLINE(readability-*)
extern "C" int MPI_Comm_free(MPI_Comm* comm) {
  ++test::frees;
  return PMPI_Comm_free(comm);
}

int main(int argc, char** argv) {
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  testing::InitGoogleMock(&argc, argv);
  int status = 0;
  {
#ifdef WEFT_TEST_KOKKOS
    const Kokkos::ScopeGuard kokkos(argc, argv);
#endif
    status = test::run_all_tests();
  }
  MPI_Finalize();
  return status;
}
