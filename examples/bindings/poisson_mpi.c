/* poisson.c over MPI. It prints the same digits on any number of ranks. */
#include <stdio.h>
#include <stdlib.h>
#include <weft/weft_mpi.h>

enum { side = 160, n = side * side, middle = n / 2 + side / 2 };

int main(int argc, char** argv) {
  int provided, rank, ranks;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  const int32_t first = n * rank / ranks, rows = n * (rank + 1) / ranks - first;
  const size_t room = (size_t)rows + 1;
  int32_t *offsets = calloc(room, sizeof(int32_t)), *columns = calloc(5 * room, sizeof(int32_t));
  double *values = calloc(5 * room, sizeof(double)), *b = calloc(room, sizeof(double)),
         *x = calloc(room, sizeof(double));

  int32_t entries = 0;
  for (int32_t i = first; i < first + rows; ++i) {
    const int32_t steps[] = {-side, -1, 0, 1, side};
    const int is_there[] = {i >= side, i % side > 0, 1, i % side < side - 1, i < n - side};
    for (int k = 0; k < 5; ++k) {
      if (!is_there[k]) continue;
      columns[entries] = i + steps[k];
      values[entries++] = steps[k] == 0 ? 4 : -1;
    }
    offsets[i - first + 1] = entries;
    b[i - first] = 1;
  }

  weft_matrix *own = NULL, *A = NULL;
  weft_result result;
  /* If this fails on one rank, the next call fails on all. */
  weft_matrix_view_csr(NULL, rows, n, entries, (weft_indices){offsets, 32},
                       (weft_indices){columns, 32}, 0, WEFT_DOUBLE, values, &own);
  const int has_failed = weft_matrix_distribute(weft_ranks_of(MPI_COMM_WORLD), own, &A) ||
                         weft_solve(A, "rtol=1e-10", NULL, 1, b, x, &result);
  if (has_failed && rank == 0) fprintf(stderr, "%s\n", weft_last_error());
  if (!has_failed && middle >= first && middle < first + rows) {
    printf("%s with %s: %d iterations, and %.12f in the middle\n", result.solver, result.precond,
           (int)result.iterations, x[middle - first]);
  }
  weft_matrix_destroy(A);
  weft_matrix_destroy(own);
  free(offsets), free(columns), free(values), free(b), free(x);
  MPI_Finalize();
  return has_failed;
}
