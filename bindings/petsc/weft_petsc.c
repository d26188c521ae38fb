/* The PETSc preconditioner "weft": weft's multigrid of each rank's diagonal block. PETSc loads it
 * by -dll_append, and then calls the function at the end. */
#include <petsc/private/pcimpl.h>
#include <weft/weft.h>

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
  *count = given > 0 && rows > 0 ? given + has_constant : 0;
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

/* Makes the preconditioner from a view of the block, or updates it. */
static PetscErrorCode take_matrix(PC pc, const weft_matrix* block, PetscInt rows,
                                  weft_status* status) {
  State* state = pc->data;
  if (state->M && pc->flag == SAME_NONZERO_PATTERN) {
    *status = weft_preconditioner_update_values(state->M, block);
    if (*status != WEFT_ERROR_STRUCTURE) return 0;
  }
  weft_hints hints = {0};
  PetscScalar* modes;
  PetscInt block_size;
  char options[sizeof state->options + 32] = "";
  PetscCall(gather_modes(pc->pmat, rows, &modes, &hints.near_null_count));
  hints.near_null_space = modes;
  PetscCall(MatGetBlockSize(pc->pmat, &block_size));
  if (block_size > 1)
    PetscCall(PetscSNPrintf(options, sizeof options, "block-size=%d ", (int)block_size));
  PetscCall(PetscStrlcat(options, state->options, sizeof options));
  weft_preconditioner_destroy(state->M);
  *status = weft_preconditioner_create(block, options, &hints, &state->M);
  return PetscFree(modes);
}

static PetscErrorCode set_up(PC pc) {
  const State* state = pc->data;
  Mat own, csr;
  PetscBool is_csr, is_done;
  PetscCall(MatGetDiagonalBlock(pc->pmat, &own));
  PetscCall(PetscObjectBaseTypeCompare((PetscObject)own, MATSEQAIJ, &is_csr));
  if (is_csr) {
    PetscCall(PetscObjectReference((PetscObject)(csr = own)));
  } else {
    PetscCall(MatConvert(own, MATSEQAIJ, MAT_INITIAL_MATRIX, &csr));
  }
  PetscInt rows;
  const PetscInt *offsets, *columns;
  const PetscScalar* values;
  PetscCall(MatGetRowIJ(csr, 0, PETSC_FALSE, PETSC_FALSE, &rows, &offsets, &columns, &is_done));
  PetscCall(MatSeqAIJGetArrayRead(csr, &values));

  const int bits = 8 * (int)sizeof(PetscInt);
  weft_space* space = NULL;
  weft_matrix* block = NULL;
  weft_status status = weft_space_create(state->space, &space);
  if (status == WEFT_SUCCESS) {
    status = weft_matrix_view_csr(space, rows, rows, offsets[rows], (weft_indices){offsets, bits},
                                  (weft_indices){columns, bits}, 0, scalar_type, values, &block);
  }
  if (status == WEFT_SUCCESS) PetscCall(take_matrix(pc, block, rows, &status));
  weft_matrix_destroy(block);
  weft_space_destroy(space);
  PetscCall(MatSeqAIJRestoreArrayRead(csr, &values));
  PetscCall(MatRestoreRowIJ(csr, 0, PETSC_FALSE, PETSC_FALSE, &rows, &offsets, &columns, &is_done));
  PetscCall(MatDestroy(&csr));

  /* A rank that failed alone would leave the others waiting in the solve. */
  int has_failed = status != WEFT_SUCCESS;
  PetscCallMPI(MPI_Allreduce(MPI_IN_PLACE, &has_failed, 1, MPI_INT, MPI_MAX,
                             PetscObjectComm((PetscObject)pc)));
  PetscCall(check(status));
  PetscCheck(!has_failed, PETSC_COMM_SELF, PETSC_ERR_LIB,
             "weft: the set-up has failed on another rank");
  return 0;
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
  PetscOptionsHeadEnd();
  return PetscStrncpy(state->space, has_threads ? "openmp" : "serial", sizeof state->space);
}

static PetscErrorCode view(PC pc, PetscViewer viewer) {
  const State* state = pc->data;
  PetscBool is_text;
  PetscCall(PetscObjectTypeCompare((PetscObject)viewer, PETSCVIEWERASCII, &is_text));
  if (!is_text) return 0;
  return PetscViewerASCIIPrintf(viewer, "  weft %s on %s, for each rank's diagonal block. %s\n",
                                weft_version(), state->space, state->options);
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
