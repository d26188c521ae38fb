/* Solves a Poisson problem on a square grid from C. */
#include <stdio.h>
#include <weft/weft.h>

enum { side = 160, n = side * side };
static int32_t offsets[n + 1], columns[5 * n];
static double values[5 * n], b[n], x[n];

int main(void) {
  int32_t entries = 0;
  for (int32_t i = 0; i < n; ++i) {
    const int32_t steps[] = {-side, -1, 0, 1, side};
    const int is_there[] = {i >= side, i % side > 0, 1, i % side < side - 1, i < n - side};
    for (int k = 0; k < 5; ++k) {
      if (!is_there[k]) continue;
      columns[entries] = i + steps[k];
      values[entries++] = steps[k] == 0 ? 4 : -1;
    }
    offsets[i + 1] = entries;
    b[i] = 1;
  }

  weft_matrix* A = NULL;
  weft_result result;
  if (weft_matrix_view_csr(NULL, n, n, entries, (weft_indices){offsets, 32},
                           (weft_indices){columns, 32}, 0, WEFT_DOUBLE, values, &A) ||
      weft_solve(A, "rtol=1e-10", NULL, 1, b, x, &result)) {
    fprintf(stderr, "%s\n", weft_last_error());
    weft_matrix_destroy(A);
    return 1;
  }
  weft_matrix_destroy(A);
  printf("%s with %s: %d iterations, and %.12f in the middle\n", result.solver, result.precond,
         (int)result.iterations, x[n / 2 + side / 2]);
  return 0;
}
