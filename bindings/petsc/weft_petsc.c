/* The PETSc preconditioner "weft": weft's multigrid, over all ranks. PETSc loads it
 * by -dll_append, and then calls the function at the end. */
#include <petsc/private/pcimpl.h>
#include <string.h>
#include <weft/weft_mpi.h>

#if defined(PETSC_USE_REAL_DOUBLE)
static const weft_type scalar_type = PetscDefined(USE_COMPLEX) ? WEFT_COMPLEX_DOUBLE : WEFT_DOUBLE;
#elif defined(PETSC_USE_REAL_SINGLE)
static const weft_type scalar_type = PetscDefined(USE_COMPLEX) ? WEFT_COMPLEX_FLOAT : WEFT_FLOAT;
#else
#error "weft needs a PETSc in single or double precision"
#endif

typedef struct {
  weft_preconditioner* M;
  char options[256];
  char space[16];
  PetscBool reuses_aggregates;
} State;

static PetscErrorCode check(weft_status status) {
  PetscCheck(status == WEFT_SUCCESS, PETSC_COMM_SELF, PETSC_ERR_LIB, "weft: %s", weft_last_error());
  return 0;
}

/* This rank's part of the near null space, with the vectors one after another. */
static PetscErrorCode gather_modes(Mat A, PetscInt rows, PetscScalar** modes, int64_t* count) {
  MatNullSpace space;
  PetscBool has_constant = PETSC_FALSE;
  PetscInt given = 0;
  const Vec* vectors = NULL;
  PetscCall(MatGetNearNullSpace(A, &space));
  if (space) PetscCall(MatNullSpaceGetVecs(space, &has_constant, &given, &vectors));
  /* The constant alone is what multigrid assumes. */
  *count = given > 0 ? given + has_constant : 0;
  PetscCall(PetscMalloc1(*count * rows, modes));
  for (int64_t k = 0; k < *count; ++k) {
    PetscScalar* mode = *modes + k * rows;
    const PetscScalar* values = NULL;
    if (k < given) PetscCall(VecGetArrayRead(vectors[k], &values));
    for (PetscInt i = 0; i < rows; ++i) mode[i] = values ? values[i] : 1;
    if (k < given) PetscCall(VecRestoreArrayRead(vectors[k], &values));
  }
  return 0;
}

/* Makes the preconditioner from A. It updates the old one only on request, since aggregates that no
 * longer suit A may cost ten times the iterations. */
static PetscErrorCode take_matrix(PC pc, const weft_matrix* A, PetscInt rows, weft_status* status) {
  State* state = pc->data;
  if (state->M && state->reuses_aggregates && pc->flag == SAME_NONZERO_PATTERN) {
    *status = weft_preconditioner_update_values(state->M, A);
    if (*status != WEFT_ERROR_STRUCTURE) return 0;
  }
  weft_hints hints = {0};
  PetscScalar* modes;
  PetscInt block_size;
  char options[sizeof state->options + 32] = "";
  PetscCall(gather_modes(pc->pmat, rows, &modes, &hints.near_null_count));
  hints.near_null_space = modes;
  const int is_multigrid =
      !strstr(state->options, "precond=") || strstr(state->options, "precond=amg");
  if (!is_multigrid) hints.near_null_count = 0;
  PetscCall(MatGetBlockSize(pc->pmat, &block_size));
  if (block_size > 1 && is_multigrid)
    PetscCall(PetscSNPrintf(options, sizeof options, "block-size=%d ", (int)block_size));
  PetscCall(PetscStrlcat(options, state->options, sizeof options));
  weft_preconditioner_destroy(state->M);
  *status = weft_preconditioner_create(A, options, &hints, &state->M);
  return PetscFree(modes);
}

/* This rank's rows as CSR, with global columns. */
static PetscErrorCode own_rows(Mat A, Mat* csr) {
  PetscBool is_whole, is_spread;
  PetscCall(PetscObjectBaseTypeCompare((PetscObject)A, MATSEQAIJ, &is_whole));
  PetscCall(PetscObjectBaseTypeCompare((PetscObject)A, MATMPIAIJ, &is_spread));
  if (is_whole) return PetscObjectReference((PetscObject)(*csr = A));
  if (is_spread) return MatMPIAIJGetLocalMat(A, MAT_INITIAL_MATRIX, csr);
  Mat converted;
  PetscCall(MatConvert(A, MATAIJ, MAT_INITIAL_MATRIX, &converted));
  PetscCall(own_rows(converted, csr));
  return MatDestroy(&converted);
}

static PetscErrorCode set_up(PC pc) {
  const State* state = pc->data;
  Mat csr;
  PetscBool is_done;
  PetscInt cols;
  PetscMPIInt ranks;
  PetscCallMPI(MPI_Comm_size(PetscObjectComm((PetscObject)pc), &ranks));
  PetscCall(MatGetSize(pc->pmat, NULL, &cols));
  PetscCall(own_rows(pc->pmat, &csr));
  PetscInt rows;
  const PetscInt *offsets, *columns;
  const PetscScalar* values;
  PetscCall(MatGetRowIJ(csr, 0, PETSC_FALSE, PETSC_FALSE, &rows, &offsets, &columns, &is_done));
  PetscCall(MatSeqAIJGetArrayRead(csr, &values));

  const int bits = 8 * (int)sizeof(PetscInt);
  weft_space* space = NULL;
  weft_matrix *own = NULL, *spread = NULL;
  weft_status status = weft_space_create(state->space, &space);
  if (status == WEFT_SUCCESS) {
    status = weft_matrix_view_csr(space, rows, cols, offsets[rows], (weft_indices){offsets, bits},
                                  (weft_indices){columns, bits}, 0, scalar_type, values, &own);
  }
  if (ranks > 1)
    status = weft_matrix_distribute(weft_ranks_of(PetscObjectComm((PetscObject)pc)), own, &spread);
  if (ranks == 1 && status == WEFT_SUCCESS) PetscCall(take_matrix(pc, own, rows, &status));
  weft_matrix_destroy(own);
  weft_space_destroy(space);
  PetscCall(MatSeqAIJRestoreArrayRead(csr, &values));
  PetscCall(MatRestoreRowIJ(csr, 0, PETSC_FALSE, PETSC_FALSE, &rows, &offsets, &columns, &is_done));
  PetscCall(MatDestroy(&csr));

  /* That is a copy, so the set-up can have the memory of the rows. */
  PetscCall(MatGetLocalSize(pc->pmat, &rows, NULL));
  if (spread) PetscCall(take_matrix(pc, spread, rows, &status));
  weft_matrix_destroy(spread);
  return check(status);
}

static PetscErrorCode apply(PC pc, Vec r, Vec z) {
  const PetscScalar* in;
  PetscScalar* out;
  PetscCall(VecGetArrayRead(r, &in));
  PetscCall(VecGetArrayWrite(z, &out));
  const weft_status status = weft_preconditioner_apply(((State*)pc->data)->M, in, out);
  PetscCall(VecRestoreArrayWrite(z, &out));
  PetscCall(VecRestoreArrayRead(r, &in));
  return check(status);
}

/* The type of the second parameter has changed between PETSc's versions. */
#if PETSC_VERSION_LT(3, 23, 0)
static PetscErrorCode set_from_options(PC pc, PetscOptionItems* PetscOptionsObject) {
#else
static PetscErrorCode set_from_options(PC pc, PetscOptionItems PetscOptionsObject) {
#endif
  State* state = pc->data;
  PetscBool has_threads = PETSC_FALSE;
  PetscOptionsHeadBegin(PetscOptionsObject, "weft");
  PetscCall(PetscOptionsString("-pc_weft_options", "Options of weft::solve, such as precond=ilu",
                               NULL, state->options, state->options, sizeof state->options, NULL));
  PetscCall(PetscOptionsBool("-pc_weft_openmp", "Run on OpenMP's threads", NULL, has_threads,
                             &has_threads, NULL));
  PetscCall(PetscOptionsBool("-pc_weft_reuse_aggregates",
                             "Keep the aggregates for new values on the same pattern", NULL,
                             state->reuses_aggregates, &state->reuses_aggregates, NULL));
  PetscOptionsHeadEnd();
  return PetscStrncpy(state->space, has_threads ? "openmp" : "serial", sizeof state->space);
}

static PetscErrorCode view(PC pc, PetscViewer viewer) {
  const State* state = pc->data;
  PetscBool is_text;
  PetscCall(PetscObjectTypeCompare((PetscObject)viewer, PETSCVIEWERASCII, &is_text));
  if (!is_text) return 0;
  return PetscViewerASCIIPrintf(viewer, "  weft %s on %s. %s\n", weft_version(), state->space,
                                state->options);
}

static PetscErrorCode reset(PC pc) {
  State* state = pc->data;
  weft_preconditioner_destroy(state->M);
  state->M = NULL;
  return 0;
}

static PetscErrorCode destroy(PC pc) {
  PetscCall(reset(pc));
  return PetscFree(pc->data);
}

static PetscErrorCode create(PC pc) {
  State* state;
  PetscCall(PetscNew(&state));
  pc->data = state;
  pc->ops->setup = set_up;
  pc->ops->apply = apply;
  pc->ops->setfromoptions = set_from_options;
  pc->ops->view = view;
  pc->ops->reset = reset;
  pc->ops->destroy = destroy;
  return PetscStrncpy(state->space, "serial", sizeof state->space);
}

PETSC_EXTERN PetscErrorCode PetscDLLibraryRegister_weft_petsc(void);

PetscErrorCode PetscDLLibraryRegister_weft_petsc(void) { return PCRegister("weft", create); }
