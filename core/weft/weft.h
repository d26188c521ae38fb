/* weft for C99 and later. docs/c.md is its manual.
 *
 * A call returns WEFT_SUCCESS or the kind of its failure, which weft_last_error() then puts in
 * words. No exception leaves it. A handle serves one thread at a time, and destroying NULL does
 * nothing.
 *
 * Arrays are the caller's, and lie in the memory of the space unless a comment says "on the host".
 * Several vectors lie one after another, as Fortran's columns do. `base` is 0 or 1. */
#ifndef WEFT_WEFT_H
#define WEFT_WEFT_H

/* NOLINTBEGIN(modernize-*, performance-enum-size): this is C */
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum weft_status {
  WEFT_SUCCESS = 0,
  WEFT_NOT_CONVERGED = 1, /* The results are filled in, and x is the best that was found. */
  WEFT_ERROR_ARGUMENT = 2,
  WEFT_ERROR_DIMENSION = 3,
  WEFT_ERROR_STRUCTURE = 4,
  WEFT_ERROR_LIMIT = 5,
  WEFT_ERROR_MEMORY = 6,
  WEFT_ERROR_PIVOT = 7,
  WEFT_ERROR_NO_DEVICE = 8,
  WEFT_ERROR_CUDA = 9,
  WEFT_ERROR_OTHER = 10
} weft_status;

typedef enum weft_type {
  WEFT_FLOAT = 1,
  WEFT_DOUBLE = 2,
  WEFT_COMPLEX_FLOAT = 3,
  WEFT_COMPLEX_DOUBLE = 4
} weft_type;

typedef enum weft_layout { WEFT_ROW_MAJOR = 1, WEFT_COLUMN_MAJOR = 2 } weft_layout;

typedef struct weft_space weft_space;
typedef struct weft_ranks weft_ranks;
typedef struct weft_matrix weft_matrix;
typedef struct weft_assembler weft_assembler;
typedef struct weft_solver weft_solver;
typedef struct weft_preconditioner weft_preconditioner;

/* Why this thread's latest failed call failed. The text lasts until its next failure. */
const char* weft_last_error(void);
/* For a layer over this interface: sets that text, and returns `status`. */
weft_status weft_set_error(weft_status status, const char* text);
/* The same: returns `status`, or a failure if any of `ranks` gives one. It is collective unless
 * those are NULL. */
weft_status weft_agree(const weft_ranks* ranks, weft_status status);
const char* weft_version(void);

/* ---- Spaces. Wherever one is asked for, NULL stands for the fastest on the host. What is made on
 * a space may outlive its handle. */

/* "serial", "openmp", or "cuda" for the current device's default stream. */
weft_status weft_space_create(const char* name, weft_space** space);
/* `stream` is a cudaStream_t of that device, or NULL. It must outlive all that is made on it. */
weft_status weft_space_create_cuda(int device, void* stream, weft_space** space);
weft_status weft_space_fence(const weft_space* space);
void weft_space_destroy(weft_space* space);

/* Memory on a space, for a program that has no CUDA calls of its own. The copies wait. */
weft_status weft_allocate(const weft_space* space, int64_t bytes, void** data);
weft_status weft_copy_from_host(const weft_space* space, int64_t bytes, const void* host,
                                void* data);
weft_status weft_copy_to_host(const weft_space* space, int64_t bytes, const void* data, void* host);
void weft_free(const weft_space* space, void* data);

/* ---- Matrices */

/* 32-bit or 64-bit integers. */
typedef struct weft_indices {
  const void* data;
  int bits;
} weft_indices;

/* Validates CSR arrays, and views them: they must outlive the matrix, and the values may change.
 * The indices are copied if they are one-based, or the columns wider than the offsets. */
weft_status weft_matrix_view_csr(const weft_space* space, int64_t rows, int64_t cols,
                                 int64_t entries, weft_indices offsets, weft_indices columns,
                                 int base, weft_type type, const void* values, weft_matrix** A);
/* A snapshot of A in the layout that multiplies fastest, with the same bits. */
weft_status weft_matrix_tune(const weft_matrix* A, weft_matrix** tuned);
/* Collective. A square matrix over `ranks`, which come from <weft/weft_mpi.h>. It copies this
 * rank's `rows`, which have global columns, and follow those of the rank before. If they are NULL
 * on any rank, as after a failure, it fails on all. Every call with A or its solvers is then
 * collective, fails on all ranks or none, and takes this rank's rows of vectors and hints. */
weft_status weft_matrix_distribute(const weft_ranks* ranks, const weft_matrix* rows,
                                   weft_matrix** A);
/* Any of the outputs may be NULL. A distributed matrix gives the size of this rank's vectors. */
weft_status weft_matrix_shape(const weft_matrix* A, int64_t* rows, int64_t* cols, weft_type* type);
void weft_matrix_destroy(weft_matrix* A);

/* Y = alpha A X + beta Y for `count` vectors. alpha and beta are on the host, and NULL stands for 1
 * and 0. On a GPU it is queued, and doesn't wait unless A is distributed. */
weft_status weft_multiply(const void* alpha, const weft_matrix* A, int64_t count, const void* X,
                          const void* beta, void* Y);

/* ---- Assembly. Values at one place are added in their order, and an index below `base` is
 * skipped. */

weft_status weft_assembler_from_triplets(const weft_space* space, int64_t rows, int64_t cols,
                                         int64_t count, weft_indices row_indices,
                                         weft_indices column_indices, int base,
                                         weft_assembler** assembler);
/* `table` lists the `size` unknowns of each element in turn. `layout` is that of their matrices. */
weft_status weft_assembler_from_elements(const weft_space* space, int64_t unknowns,
                                         int64_t elements, int64_t size, weft_indices table,
                                         int base, weft_layout layout, weft_assembler** assembler);
/* `values` has one for each triplet, or each element's matrix in turn. If *A is NULL this makes it,
 * and otherwise overwrites its values. */
weft_status weft_assemble(const weft_assembler* assembler, int64_t count, weft_type type,
                          const void* values, weft_matrix** A);
/* Overwrites b with the sum of the elements' vectors. */
weft_status weft_assemble_vector(const weft_assembler* assembler, int64_t count, weft_type type,
                                 const void* values, void* b);
void weft_assembler_destroy(weft_assembler* assembler);

/* ---- Solves. `options` is text such as "precond=amg rtol=1e-10", or NULL. */

/* What text can't say. Zero all of it, and set what you need. A call takes NULL for none. The
 * arrays are read during that call alone. */
typedef struct weft_hints {
  /* For elasticity: the 2 or 3 coordinates of each node in turn. */
  int64_t axes;
  const double* coordinates;
  /* Or else the vectors that A nearly maps to zero, in A's type. */
  int64_t near_null_count;
  const void* near_null_space;
  /* A singular A's null vectors, in A's type; or a constant on each part that floats. */
  int64_t null_count;
  const void* null_space;
  int constant_null_space;
  /* Is called every `monitor_interval` iterations, where 0 counts as 1. It returns 0 to cancel. A
   * solver keeps it and its context, which must outlive that. */
  int (*monitor)(int64_t iterations, double residual, void* context);
  void* context;
  int64_t monitor_interval;
} weft_hints;

/* The members of weft::SolveResult. Text that is too long is cut. */
typedef struct weft_result {
  int converged;
  int64_t iterations;
  double residual;
  /* With a null space: the share of b that no x can match. If it matters, `advice` says so. */
  double inconsistency;
  char status[24];
  char solver[16];
  char precond[16];
  char reason[512];
  char advice[512];
} weft_result;

/* Solves A X = B for `count` vectors, from the first guess in X, and waits. `results` is on the
 * host, with room for `count`, or NULL. */
weft_status weft_solve(const weft_matrix* A, const char* options, const weft_hints* hints,
                       int64_t count, const void* B, void* X, weft_result* results);

/* The same with the set-up kept. A solver has a copy of A. */
weft_status weft_solver_create(const weft_matrix* A, const char* options, const weft_hints* hints,
                               weft_solver** solver);
weft_status weft_solver_solve(weft_solver* solver, int64_t count, const void* B, void* X,
                              weft_result* results);
/* A has the first matrix's type, space and pattern. */
weft_status weft_solver_update_values(weft_solver* solver, const weft_matrix* A);
void weft_solver_destroy(weft_solver* solver);

/* A preconditioner for your own method: multigrid, unless the options name another. */
weft_status weft_preconditioner_create(const weft_matrix* A, const char* options,
                                       const weft_hints* hints, weft_preconditioner** M);
/* z = M^-1 r. On a GPU it is queued, and doesn't wait unless it is distributed. */
weft_status weft_preconditioner_apply(weft_preconditioner* M, const void* r, void* z);
weft_status weft_preconditioner_update_values(weft_preconditioner* M, const weft_matrix* A);
void weft_preconditioner_destroy(weft_preconditioner* M);

/* ---- Eigenvalues */

/* The `count` smallest or `largest` eigenpairs of A x = value B x, where a NULL B is the identity.
 * The options are rtol and max-iters. X is the first guess, or zero, and gets the eigenvectors.
 * `values` is on the host, and ascends. Of the hints, the null space isn't used. Waits. */
weft_status weft_eigs(const weft_matrix* A, const weft_matrix* B, int largest, const char* options,
                      const weft_hints* hints, int64_t count, double* values, void* X,
                      weft_result* result);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*, performance-enum-size) */

#endif
