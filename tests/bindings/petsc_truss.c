/* An elastic beam for PETSc's solvers: a lattice of bars, clamped at one end and under its own
 * weight. -no_modes keeps the rigid body modes from the preconditioner. With -after_a_step, the
 * solver has first served a short time step, whose matrix is diagonally dominant. */
#include <petscdmda.h>
#include <petscksp.h>

/* Adds the bar from a node to one of its neighbours to that node's rows. */
static PetscErrorCode add_bar(Mat A, MatStencil node, const PetscInt step[3]) {
  const MatStencil other = {node.k + step[2], node.j + step[1], node.i + step[0], 0};
  const PetscInt squared_length = step[0] * step[0] + step[1] * step[1] + step[2] * step[2];
  PetscScalar stiffness[9], coupling[9];
  for (int k = 0; k < 9; ++k) {
    const PetscInt product = step[k / 3] * step[k % 3];
    stiffness[k] = (PetscScalar)product / (PetscScalar)squared_length;
    coupling[k] = -stiffness[k];
  }
  PetscCall(MatSetValuesBlockedStencil(A, 1, &node, 1, &node, stiffness, ADD_VALUES));
  if (other.i < 0) return 0; /* the wall */
  return MatSetValuesBlockedStencil(A, 1, &node, 1, &other, coupling, ADD_VALUES);
}

static PetscErrorCode assemble(DM grid, Mat A) {
  DMDALocalInfo own;
  PetscCall(DMDAGetLocalInfo(grid, &own));
  for (PetscInt n = 0; n < own.xm * own.ym * own.zm; ++n) {
    const MatStencil node = {own.zs + n / own.xm / own.ym, own.ys + n / own.xm % own.ym,
                             own.xs + n % own.xm, 0};
    for (int s = 0; s < 27; ++s) {
      const PetscInt step[] = {s % 3 - 1, s / 3 % 3 - 1, s / 9 - 1};
      const PetscInt i = node.i + step[0], j = node.j + step[1], k = node.k + step[2];
      if (s != 13 && i < own.mx && j >= 0 && j < own.my && k >= 0 && k < own.mz)
        PetscCall(add_bar(A, node, step));
    }
  }
  PetscCall(MatAssemblyBegin(A, MAT_FINAL_ASSEMBLY));
  return MatAssemblyEnd(A, MAT_FINAL_ASSEMBLY);
}

static PetscErrorCode attach_modes(DM grid, Mat A) {
  DMDALocalInfo own;
  Vec coordinates;
  MatNullSpace modes;
  PetscCall(DMDAGetLocalInfo(grid, &own));
  PetscCall(DMDASetUniformCoordinates(grid, 1, own.mx, 1, own.my, 1, own.mz));
  PetscCall(DMGetCoordinates(grid, &coordinates));
  PetscCall(MatNullSpaceCreateRigidBody(coordinates, &modes));
  PetscCall(MatSetNearNullSpace(A, modes));
  return MatNullSpaceDestroy(&modes);
}

int main(int argc, char** argv) {
  DM grid;
  Mat A;
  Vec b, x;
  KSP solver;
  PetscBool has_no_modes, is_after_a_step;
  PetscCall(PetscInitialize(&argc, &argv, NULL, NULL));
  PetscCall(DMDACreate3d(PETSC_COMM_WORLD, DM_BOUNDARY_NONE, DM_BOUNDARY_NONE, DM_BOUNDARY_NONE,
                         DMDA_STENCIL_BOX, 40, 6, 6, PETSC_DECIDE, PETSC_DECIDE, PETSC_DECIDE, 3, 1,
                         NULL, NULL, NULL, &grid));
  PetscCall(DMSetFromOptions(grid));
  PetscCall(DMSetUp(grid));
  PetscCall(DMCreateMatrix(grid, &A));
  PetscCall(assemble(grid, A));
  PetscCall(PetscOptionsHasName(NULL, NULL, "-no_modes", &has_no_modes));
  if (!has_no_modes) PetscCall(attach_modes(grid, A));
  PetscCall(MatCreateVecs(A, &x, &b));
  PetscCall(VecStrideSet(b, 2, 1e-3));

  PetscCall(KSPCreate(PETSC_COMM_WORLD, &solver));
  PetscCall(KSPSetOperators(solver, A, A));
  PetscCall(KSPSetType(solver, KSPCG));
  PetscCall(KSPSetNormType(solver, KSP_NORM_UNPRECONDITIONED));
  PetscCall(KSPSetTolerances(solver, 1e-8, 0, 1e9, PETSC_DEFAULT));
  PetscCall(KSPSetErrorIfNotConverged(solver, PETSC_TRUE));
  PetscCall(KSPSetFromOptions(solver));
  PetscCall(PetscOptionsHasName(NULL, NULL, "-after_a_step", &is_after_a_step));
  if (is_after_a_step) {
    PetscCall(MatShift(A, 1024));
    PetscCall(KSPSolve(solver, b, x));
    PetscCall(MatShift(A, -1024));
  }
  PetscInt iterations;
  PetscReal sag;
  const double start = MPI_Wtime();
  PetscCall(KSPSolve(solver, b, x));
  PetscCall(KSPGetIterationNumber(solver, &iterations));
  PetscCall(VecMax(x, NULL, &sag));
  PetscCall(PetscPrintf(PETSC_COMM_WORLD, "%d iterations, a sag of %.4f, %.3f s\n", (int)iterations,
                        (double)sag, MPI_Wtime() - start));
  PetscCall(KSPDestroy(&solver));
  PetscCall(VecDestroy(&b));
  PetscCall(VecDestroy(&x));
  PetscCall(MatDestroy(&A));
  PetscCall(DMDestroy(&grid));
  return PetscFinalize();
}
