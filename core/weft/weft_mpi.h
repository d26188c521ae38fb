/* MPI communicators for <weft/weft.h>. Link the library weft_mpi, which serves the MPI that it was
 * built with. */
#ifndef WEFT_WEFT_MPI_H
#define WEFT_WEFT_MPI_H

#include <mpi.h>
#include <weft/weft.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Collective. The processes of `comm`, or NULL with the cause in weft_last_error(). The handle
 * lasts until MPI_Finalize, even if `comm` is freed. */
const weft_ranks* weft_ranks_of(MPI_Comm comm);
/* The same for a Fortran handle. */
const weft_ranks* weft_ranks_of_fortran(MPI_Fint comm);

#ifdef __cplusplus
}
#endif

#endif
